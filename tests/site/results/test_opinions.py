"""The opinions of the whole pool: people's where they have spoken, and the model's for the rest."""

import csv
from collections import Counter

import pytest

from annotation_site.models import Item
from tests.support.api import demo_project
from tests.support.posts import FEELING, OTHER, REQUEST, demo_labels, jsonl

NEXT_YEAR = [
    {"id": f"new{number}", "text": f"{thing}を増やしてほしい", "created_at": "2027-01-04"}
    for number, thing in enumerate(["東口のベンチ", "深夜バスの本数", "売店で買える弁当の種類"])
]


@pytest.fixture
def project(client):
    project = demo_project(budget=100, block_sizes=[50, 50])
    project.model = f"models/{project.post('models').json()['id']}"
    project.progress()
    client.force_login(project.owner)
    return project


def apply(project):
    assert project.finished(project.post(f"{project.model}/apply"))["state"] == "done"
    return {row["text"]: row for row in project.export("opinions")}


def rule(project, text, **ruling):
    assert project.post(f"review/{Item.objects.get(post__text=text).pk}", **ruling).status_code == 204


def called_opinions(project):
    results = project.post(f"{project.model}/score", texts=list(demo_labels())).json()["results"]
    return {text for text, result in zip(demo_labels(), results, strict=True) if result["positive"]}


def page_of(client, project, query=""):
    return client.get(f"/projects/{project.id}/opinions/{query}").text


def test_the_model_speaks_only_for_the_posts_that_nobody_labelled(client, project):
    assert project.get("opinions")["count"] == 0
    apply(project)
    opinions = apply(project)
    labelled = {row["text"]: row for row in project.export("labels")}
    of_people = {text: row["labels"] for text, row in labelled.items() if row["rare"]}
    of_the_model = called_opinions(project) - set(labelled)
    assert {text: row["labels"] for text, row in opinions.items() if row["source"] == "person"} == of_people
    assert {text for text, row in opinions.items() if row["source"] == "model"} == of_the_model
    assert len(project.export("opinions")) == len(of_people) + len(of_the_model)
    assert f"{len(opinions)}件" in page_of(client, project).partition('id="total"')[2][:60]


def test_a_ruling_changes_the_results_at_once(project):
    apply(project)
    labelled = {row["text"]: row["labels"] for row in project.export("labels")}
    denied, left_out, relabelled, *_ = sorted(
        text for text in called_opinions(project) if labelled.get(text) == FEELING
    )
    missed = min(text for text in set(labelled) - called_opinions(project) if labelled[text] == OTHER)
    rule(project, denied, labels=OTHER)
    rule(project, left_out, exclude=True)
    rule(project, relabelled, labels=REQUEST)
    rule(project, missed, labels=REQUEST)
    ruled = [
        row for row in project.export("opinions") if row["text"] in (denied, left_out, relabelled, missed)
    ]
    assert {row["text"]: (row["labels"], row["source"]) for row in ruled} == {
        relabelled: (REQUEST, "ruling"),
        missed: (REQUEST, "ruling"),
    }

    content = "\n".join(["本文", denied, left_out, relabelled, NEXT_YEAR[0]["text"]]).encode()
    job = project.finished(project.send(content, "声.csv", f"{project.model}/files"))
    file = project.client.get(f"/api/jobs/{job['id']}/file/").getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(file.splitlines()))
    assert [(row["pssa_positive"], row["pssa_labels"], row["pssa_source"]) for row in rows] == [
        ("false", "", "ruling"),
        ("", "", "ruling"),
        ("true", "要望", "ruling"),
        ("true", "要望", "model"),
    ]


def test_labels_made_elsewhere_win_too(project):
    unlabelled = set(demo_labels()) - {row["text"] for row in project.export("labels")}
    denied, missed = min(unlabelled & called_opinions(project)), min(unlabelled - called_opinions(project))
    apply(project)
    project.upload(
        jsonl([{"text": denied, "labels": OTHER}, {"text": missed, "labels": REQUEST}]), use="seeds"
    )
    rows = [row for row in project.export("opinions") if row["text"] in (denied, missed)]
    assert [(row["text"], row["labels"], row["source"]) for row in rows] == [(missed, REQUEST, "imported")]


def test_the_search_the_counts_and_the_export_agree(project):
    rows = list(apply(project).values())
    for query, is_wanted in {
        "": lambda row: True,
        "label=要望&domain=ホテル": lambda row: "要望" in row["labels"] and row["domain"] == "ホテル",
        "q=ﾎﾃﾙ": lambda row: "ホテル" in row["text"],
        "since=2026-08-01&until=2026-08-10": lambda row: "2026-08-01" <= row["created_at"] < "2026-08-11",
        "score=0.9": lambda row: row["score"] >= 0.9,
    }.items():
        expected = list(filter(is_wanted, rows))
        page = project.client.get(f"{project.path}/opinions/?{query}").json()
        assert project.export("opinions", f"?{query}") == expected != []
        assert page["count"] == len(expected) == sum(count for _, count in page["volume"]["counts"])
        assert page["results"] == sorted(expected, key=lambda row: -row["score"])[:100]
    assert project.client.get(f"{project.path}/opinions/?since=昨日").status_code == 400


def test_the_results_follow_posts_that_are_added_or_erased(client, project):
    before = len(apply(project))
    project.upload(jsonl(NEXT_YEAR))
    results = project.client.get(f"{project.path}/opinions/?since=2027-01-01").json()
    assert (results["count"], results["unread"], results["volume"]["counts"]) == (3, 0, [["2027-01-04", 3]])
    assert f"423件中{before + 3}件" in page_of(client, project)

    of_a_person = project.export("opinions")[0]["id"]
    project.finished(project.post("removals", ids=["new0", of_a_person]))
    assert project.get("opinions")["count"] == before + 1
    assert f"421件中{before + 1}件" in page_of(client, project)


def test_posts_that_a_deleted_model_cannot_read_are_counted_as_unread(client, project):
    apply(project)
    project.client.delete(f"{project.path}/{project.model}/")
    project.upload(jsonl(NEXT_YEAR))
    assert project.get("opinions")["unread"] == 3
    assert 'id="unread"' in page_of(client, project)


def test_a_search_by_label_says_what_the_papers_svm_leaves_out(client, project):
    project.model = f"models/{project.post('models', kind='paper').json()['id']}"
    project.progress()
    sources = Counter(row["source"] for row in apply(project).values())
    results = project.client.get(f"{project.path}/opinions/?label=要望").json()
    assert results["without_label"] == sources["model"] > 0
    assert {row["source"] for row in results["results"]} == {"person"}
    assert 'id="without-label"' in page_of(client, project, "?label=要望")
    assert 'id="without-label"' not in page_of(client, project)

import re

import pytest

from annotation_site.demo import create_demo
from annotation_site.models import Assignment, Item, Project
from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER, demo_labels, jsonl

MARKUP = "<img src=x onerror=alert(1)>"
TABS = [
    "",
    "posts/",
    "annotators/",
    "review/",
    "export/",
    "settings/",
    "stages/new/",
    "plan/",
    "models/",
    "opinions/",
    "crowd/",
    "approval/",
    "quality/",
    "log/",
    "managers/",
    "delete/",
    "posts/browse/",
    "posts/check/",
    "dictionary/edit/",
]


@pytest.fixture
def project(client):
    project = ApiProject(block_sizes=[4, 4], template="paper")
    client.force_login(project.owner)
    project.page = f"/projects/{project.id}/"
    return project


@pytest.mark.parametrize("language", ["ja", "en"])
def test_users_text_is_never_markup_on_any_page(client, project, language):
    client.cookies["pssa_language"] = language
    labels = [{"name": MARKUP, "rare": True, "description": MARKUP, "examples": MARKUP}, {"name": "items"}]
    project.change(name=MARKUP, guideline=MARKUP, labels=labels)
    project.send("高い".encode(), f"{MARKUP}.txt", "dictionaries")
    project.upload(jsonl({"text": f"{MARKUP}{n % 5}", "domain": MARKUP} for n in range(6)), f"{MARKUP}.jsonl")
    first, second = project.start(posts=0).people(2)
    link = project.post("annotators", name=MARKUP).json()["link"]
    project.upload(f"{MARKUP}\n".encode(), f"{MARKUP}.csv")
    first.label_all([MARKUP])
    second.label_all(["items"])
    for item, labels in zip(Item.objects.all(), [[MARKUP], ["items"]], strict=False):
        project.post(f"review/{item.pk}", labels=labels)
    Item.objects.filter(state="open").update(state="set_aside")
    project.finished(project.post("preview"))
    project.change(notice=MARKUP, contact=MARKUP, quality_checks=True)
    project.post("checks", text=MARKUP, labels=[MARKUP], explanation=MARKUP)
    project.send(f"{MARKUP},text\n{MARKUP},{MARKUP}".encode(), f"{MARKUP}.csv", "staged")
    project.post("payments", codes=MARKUP)
    Assignment.objects.update(flag="unsure", comment=MARKUP)
    for path in ["/", link, *(project.page + tab for tab in TABS)]:
        page = client.get(path).text
        assert f'<html lang="{language}">' in page
        assert "&lt;img" in page
        assert "<img" not in page


def test_pages_are_japanese_whatever_the_browser_prefers(client, project):
    assert "ダッシュボード" in client.get(project.page, headers={"Accept-Language": "en-US"}).text
    client.post("/language/", {"language": "en"})
    for tab in ("", "annotators/", "review/", "export/"):
        text = re.sub("試験|日本語", "", client.get(project.page + tab).text)
        assert not re.search("[ぁ-ん一-龠]", text)


def test_the_dashboard_shows_the_ratio_the_decision_and_the_shortfall(client, project):
    project.upload(jsonl({"text": f"{n}番の店は駅前にある"} for n in range(9)))
    for person in project.start(posts=0).people(2):
        person.label_all(FEELING)
    page = " ".join(re.sub("<[^>]+>", " ", client.get(project.page).text).split())
    for text in (
        "100.0% 目標 50.0% · 4件中4件が意見",
        "目標達成 判定時 100.0%",
        "1 該当 3 0 3",
        "投稿全体に占める意見の割合ではありません",
    ):
        assert text in page


def test_the_audit_log_is_in_words(client, project):
    project.post("batches", size=2)
    project.change(votes=3, recheck=True)
    page = client.get(f"{project.page}log/").text
    assert all(
        part in page for part in ("サービス: クラウドワークス", "件数: 2", "1件あたりの回答人数: 3", "はい")
    )


def test_time_left_appears_once_there_is_a_pace(project):
    first, second = project.start().people(2)
    assert project.progress()["seconds_left"] is None
    first.label_all(OTHER)
    second.label_all(OTHER)
    assert project.progress()["seconds_left"] > 0


def test_a_new_link_replaces_the_old_one(client, project):
    [person] = project.people(1)
    page = client.post(project.page + "annotators/", {"renew": person.details["id"]}).text
    assert client.get(re.search(r"http://\S+/work/\w+/", page)[0]).status_code == 200
    assert client.get(person.details["link"]).status_code == 404


def test_the_demo_is_made_once_and_its_small_project_reaches_a_second_block(client, project):
    create_demo(project.owner)
    create_demo(project.owner)
    finished, small = Project.objects.filter(is_demo=True).order_by("id")
    assert (finished.state, finished.blocks.count(), small.state, small.votes) == (
        "finished",
        6,
        "running",
        1,
    )
    opinions = [demo_labels()[item.post.text] != OTHER for item in small.items.all()]
    assert len(opinions) == 10
    assert 1 < sum(opinions) < 4  # It continues even if the visitor sees one opinion more.
    assert "架空" in client.get(f"/projects/{finished.pk}/").text

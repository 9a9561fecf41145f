"""Changing the guideline, the labels, the stages and the domains of a project."""

import pytest

from annotation_site.models import Check, Project, Stage
from tests.support.api import ApiProject, Person
from tests.support.forms import OpenForm
from tests.support.posts import BOTH, FEELING, OTHER, REQUEST, jsonl
from tests.support.screening import builtin_answers

BUILT_IN = 68
PRACTICE_PROMISE = "短い練習"


@pytest.fixture
def project(client):
    project = ApiProject().start()
    project.page = f"/projects/{project.id}"
    client.force_login(project.owner)
    return project


def add_a_label(project):
    labels = project.client.get(f"{project.path}/").json()["labels"]
    assert project.change(labels=[{"name": "質問", "rare": True}, *labels]).status_code == 200


CHANGES = {
    "the guideline by the API": lambda client, project: project.change(guideline="値段の話だけが意見です"),
    "a label by the API": lambda client, project: add_a_label(project),
    "the guideline on the page": lambda client, project: settings(client, project, guideline="値段の話だけ"),
    "a definition on the page": lambda client, project: settings(
        client, project, **{"labels-0-description": "値段の話"}
    ),
}


def settings(client, project, **typed):
    assert OpenForm(client, f"{project.page}/settings/", "guideline").send(**typed).status_code == 302


@pytest.mark.parametrize("change", CHANGES)
def test_the_built_in_items_rest_after_a_change(client, project, change):
    person = Person(project, "作業者", see_checks=True)
    assert PRACTICE_PROMISE in client.get(person.details["link"]).text
    assert person.work()["items"][0]["practice"]
    CHANGES[change](client, project)
    assert (len(project.get("checks/resting")), project.get("checks")) == (BUILT_IN, [])
    assert "checks_resting" in project.problems()
    assert f"{project.page}/quality/resting/" in client.get(f"{project.page}/").text
    assert PRACTICE_PROMISE not in client.get(person.details["link"]).text
    texts = [item["text"] for item in person.work(want=200)["items"]]
    assert texts
    assert builtin_answers().keys().isdisjoint(texts)


def test_saving_the_settings_as_they_are_rests_nothing(client, project):
    before = Project.objects.get().guideline_version
    settings(client, project, name="別名")
    assert (project.get("checks/resting"), Project.objects.get().guideline_version) == ([], before)


def test_the_items_that_the_manager_keeps_are_used_again(client, project):
    project.change(guideline="値段の話だけが意見です")
    stale = OpenForm(client, f"{project.page}/quality/resting/", "keep")
    add_a_label(project)
    assert stale.send().status_code == 200
    assert len(project.get("checks/resting")) == BUILT_IN

    kept = stale.values["keep"][:3]
    assert stale.send(keep=kept).status_code == 302
    assert [str(each["id"]) for each in project.get("checks")] == kept
    assert Check.objects.filter(state="retired").count() == BUILT_IN - 3
    assert "checks_resting" not in project.problems()


def test_the_api_keeps_items_too_but_none_whose_answer_is_gone():
    project = ApiProject(labels=[{"name": "要望", "rare": True}, {"name": "その他", "alone": True}])
    resting = project.get("checks/resting")
    assert project.post("checks/resting", keep=[each["id"] for each in resting]).status_code == 204
    possible = [each["id"] for each in resting if each["labels"] in (REQUEST, OTHER)]
    assert [each["id"] for each in project.get("checks")] == possible
    assert 0 < len(possible) < len(resting) == BUILT_IN


def test_a_new_label_gets_a_new_key(project):
    [person] = project.people(1)
    before = person.work()["guideline_version"]
    add_a_label(project)
    assert Project.objects.get().choices == [FEELING, REQUEST, BOTH, OTHER, ["質問"]]
    assert person.work()["guideline_version"] != before


def test_a_dictionary_uploaded_after_the_last_stage_serves_the_next_one():
    project = ApiProject(template="paper", block_sizes=[4]).start()
    dictionary = project.send("駅前".encode(), "辞書.txt", "dictionaries").json()["id"]
    assert project.post("stages", size=4).json()["dictionary"] == dictionary


def test_a_stage_added_after_all_were_deleted_has_no_pattern(client):
    project = ApiProject(template="paper")
    for stage in Stage.objects.all():
        project.client.delete(f"{project.path}/stages/{stage.pk}/")
    client.force_login(project.owner)
    assert OpenForm(client, f"/projects/{project.id}/stages/new/", "size").send().status_code == 302
    assert Stage.objects.get().patterns == []


def test_a_post_has_the_same_domain_everywhere(client):
    expected = {"ﾎﾃﾙの駅": "宿", "駅のホテル": "宿", "ＪＲの駅": "鉄道", "雨が降った": ""}
    project = ApiProject(template="paper", evaluation_size=0)
    project.upload(jsonl({"text": text, "domain": "列の値"} for text in expected))
    project.start(posts=0).label_truly(dict.fromkeys(expected, FEELING))
    keywords = [{"name": "宿", "keywords": ["ホテル"]}, {"name": "鉄道", "keywords": ["jr", "駅"]}]
    project.change(domains_by="keywords", domain_keywords=keywords)
    for rows in (project.get("posts")["results"], project.export("posts"), project.export("labels")):
        assert {row["text"]: row["domain"] for row in rows} == expected
    assert {name: share["labelled"] for name, share in project.progress()["domains"].items()} == {
        "宿": 2,
        "鉄道": 1,
        "": 1,
    }
    assert project.client.get(f"{project.path}/posts/?q=宿").json()["count"] == 2


def test_a_form_encoded_call_leaves_the_settings_that_it_omits():
    project = ApiProject(template="paper")
    before = project.client.get(f"{project.path}/").json()
    changed = project.client.patch(f"{project.path}/", {"votes": 3}, format="multipart").json()
    assert changed == {**before, "votes": 3}
    assert before["quality_checks"]
    assert project.client.post("/api/projects/", {"name": "新規"}).json()["quality_checks"]
    stage = before["stages"][0]
    path = f"{project.path}/stages/{stage['id']}/"
    assert project.client.patch(path, {"size": 7}, format="multipart").json() == {**stage, "size": 7}

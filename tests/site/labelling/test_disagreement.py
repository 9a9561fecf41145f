import pytest
from django.contrib.auth.models import User

from annotation_site.models import Item
from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER, REQUEST


def disagree(**settings):
    project = ApiProject(block_sizes=[1], template="paper", **settings).start()
    first, second = project.people(2)
    [item] = first.take()
    second.take()
    first.answer(item, FEELING, revision=1)
    second.answer(item, OTHER, revision=1)
    return project, item, first, second


def test_the_papers_way_asks_again_and_keeps_the_first_answers():
    project, item, first, second = disagree(recheck=True, quality_checks=False)
    first.answer(item, FEELING, revision=1)
    assert first.work()["items"][0]["again"] is second.work()["items"][0]["again"] is True
    first.answer(item, None, revision=2)
    second.answer(item, FEELING, revision=2)
    assert [(row["first_labels"], row["labels"]) for row in project.export("answers")] == [
        (FEELING, FEELING),
        (OTHER, FEELING),
    ]
    assert (project.export("labels")[0]["labels"], project.get("agreement")[0]["rare"]) == (FEELING, 0)
    assert [row["answer_count"] for row in project.get("annotators")] == [1, 1]


def test_a_second_asking_does_not_wait_for_somebody_who_has_left():
    project, item, first, second = disagree(recheck=True)
    first.answer(item, FEELING, revision=2)
    second.fall_silent(minutes=1)
    assert first.work()["state"] == "finished"
    assert project.get("review")[0]["answers"] == [FEELING, OTHER]


def test_a_post_that_everybody_flags_goes_to_review_and_can_be_left_out():
    project = ApiProject(template="paper", block_sizes=[1]).start()
    for person in project.people(2):
        reply = person.work({"item": person.take()[0], "flag": "personal_data", "comment": "電話番号\0"})
    [row] = project.get("review")
    assert (reply["state"], row["flags"]) == (
        "finished",
        [{"flag": "personal_data", "comment": "電話番号"}] * 2,
    )
    project.post(f"review/{row['item']}", exclude=True)
    person.answer(project.shown(row["item"]), FEELING)
    assert (project.get("review"), project.export("labels")[0]["status"]) == ([], "set_aside")


def test_a_reviewer_can_rule_and_nothing_else(client):
    project, *_ = disagree()
    assert project.post("reviewers", name="owner").status_code == 400
    reviewer = project.post("reviewers", name="判定係").json()
    client.post(reviewer["link"])
    page = client.get("/", follow=True)
    assert (page.request["PATH_INFO"], '"tabs"' in page.text) == (f"/projects/{project.id}/review/", False)
    assert (
        client.post(f"{project.path}/review/{Item.objects.get().pk}/", {"labels": REQUEST}).status_code == 204
    )
    assert client.get(f"{project.path}/export/labels.csv").status_code == 404
    assert client.post("/api/projects/", {"name": "自分の"}).status_code == 403
    assert project.get("log")["results"][0]["actor"] == "判定係"
    project.client.delete(f"{project.path}/reviewers/{reviewer['id']}/")
    assert not User.objects.filter(username="判定係").exists()


def test_dawid_skene_gives_each_item_a_confidence_and_can_be_switched_off():
    project = ApiProject(
        votes=3, block_sizes=[30], consensus="dawid-skene", template="paper", evaluation_size=0
    ).start()
    *careful, careless = project.people(3)
    for person in careful:
        person.label(lambda text: FEELING if "高い" in text else OTHER, 30)
    careless.label_all(OTHER)
    rows = project.export("labels")
    assert all(row["rare"] == ("高い" in row["text"]) and row["confidence"] > 0.9 for row in rows)
    assert project.get("review") == []
    assert [row["agreement"] for row in project.get("annotators")] == pytest.approx([0.65, 0.65, 0.3])
    assert [row["block"] for row in project.get("agreement")] == [None, 1]
    project.change(consensus="majority")
    assert (len(project.get("review")), project.export("labels")[0]["confidence"]) == (21, None)


def test_two_different_opinion_labels_are_disputed_and_reach_review():
    project = ApiProject(template="paper", block_sizes=[1]).start()
    first, second = project.people(2)
    first.label_all(FEELING)
    second.label_all(REQUEST)
    [row] = project.export("labels")
    assert (row["rare"], row["disputed"], project.progress()["items"]["disputed"]) == (True, True, 1)
    assert [each["answers"] for each in project.get("review")] == [[FEELING, REQUEST]]
    assert [each["disputed"] for each in project.export("doccano")] == [True]


def test_a_post_that_got_fewer_answers_than_were_asked_for_says_so():
    project = ApiProject(template="paper", block_sizes=[1]).start()
    first, second = project.people(2)
    first.label_all(FEELING)
    second.label_all(None)
    [row] = project.export("labels")
    assert (row["labels"], row["disputed"], row["votes"], row["counted_answers"]) == (FEELING, True, 2, 1)
    assert [(each["votes"], each["answers"]) for each in project.get("review")] == [(2, [FEELING])]


@pytest.mark.parametrize("votes", [2, 3])
def test_lowering_the_people_per_post_hides_no_disagreement(votes):
    project = ApiProject(template="paper", block_sizes=[2], votes=votes, quality_checks=False).start()
    first, second, third = project.people(3)
    first.label_all(FEELING)
    second.answer(second.take(1)[0], OTHER)
    project.change(votes=1)
    assert [(row["labels"], row["votes"]) for row in project.export("labels")] == [(FEELING, 1)]
    third.label_all(OTHER)
    assert [row["answers"] for row in project.get("review")] == [[FEELING, OTHER, OTHER]]

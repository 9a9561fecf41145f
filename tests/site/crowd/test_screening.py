from collections import Counter

import pytest

from annotation_site.models import Annotator, Assignment, Check, Item
from tests.support.api import ApiProject, Person
from tests.support.posts import FEELING, OTHER, REQUEST


@pytest.fixture
def project():
    project = ApiProject(votes=1, block_sizes=[100], evaluation_size=0).start(posts=120)
    known = project.known_labels()
    project.truly = lambda text: known.get(text, OTHER)
    return project


def qualified(project):
    [person] = project.people(1, see_checks=True)
    assert person.label(project.truly, 8)["practice"] == "passed"
    return person


def test_the_template_ships_balanced_checks(project):
    checks = Counter((check["kind"], *check["labels"]) for check in project.get("checks"))
    assert [checks["check", *labels] for labels in (FEELING, REQUEST, OTHER)] == [20] * 3


def test_the_practice_explains_each_answer_and_allows_one_more_try(project):
    [person] = project.people(1, see_checks=True)
    [first] = person.work(want=1)["items"]
    for labels in (OTHER, FEELING):
        [feedback] = person.answer(first["item"], labels)["feedback"]
        assert (first["practice"], feedback["right"], feedback["labels"]) == (True, False, FEELING)
        assert feedback["explanation"]
    assert person.label(lambda text: OTHER, 7)["practice"] == "again"
    reply = person.label(lambda text: OTHER, 8)
    assert (reply["state"], reply["suspension"], project.export("answers")) == ("finished", "practice", [])


def test_checks_look_like_the_rest_and_stay_outside_the_ratio(project):
    person, known = qualified(project), project.known_labels()
    items = person.work(want=24)["items"]
    assert items == person.work(want=24)["items"]
    assert {tuple(item) for item in items} == {("item", "text")}
    assert sum(item["text"] in known for item in items) in (6, 7)
    assert min(abs(a["item"] - b["item"]) for a in items for b in items if a != b) > 1000
    person.label(project.truly, 24)
    [record] = project.get("annotators")
    checks = sum(item["text"] in known for item in items)
    assert (record["answer_count"], record["checks"], record["checks_right"]) == (24, checks, checks)
    assert (len(project.export("answers")), project.progress()["labelled"], project.progress()["ratio"]) == (
        24 - checks,
        24 - checks,
        0,
    )


def test_failing_checks_pauses_and_reinstating_forgives(project):
    person = qualified(project)
    reply = person.label(lambda text: FEELING + REQUEST, 40)
    assert (reply["state"], reply["reason"], reply["suspension"], reply["items"]) == (
        "finished",
        "suspended",
        "checks",
        [],
    )
    assert not Assignment.objects.filter(state="held").exists()
    project.post(f"annotators/{person.details['id']}/reinstate")
    assert person.label(project.truly, 30)["state"] == "open"
    log = [(entry["action"], entry["actor"]) for entry in project.get("log")["results"][:2]]
    assert log == [("reinstated", "owner"), ("suspended", "")]


def answer_next(person, choose, count):
    """`choose` returns the answer's fields. Returns the last reply."""
    for _ in range(count):
        [item] = person.work(want=1)["items"]
        reply = person.work({"item": item["item"], **choose(item["text"])}, want=0)
    return reply


def test_a_skipped_or_flagged_check_is_not_wrong_and_its_flag_reaches_review(client, project):
    person, known = qualified(project), project.known_labels()
    flag = {"flag": "unsure", "comment": "どちらとも取れる"}
    for _ in range(3):
        answer_next(person, lambda text: flag if text in known else {"labels": OTHER}, 3)
        answer_next(person, lambda text: {"labels": project.truly(text)}, 2)
    [record] = project.get("annotators")
    flagged = project.get("review/checks")
    assert len(flagged) >= 3
    assert (record["checks"], record["suspension"]) == (record["checks_right"], "")
    assert [each["flags"] for each in flagged] == [[flag]] * len(flagged)
    client.force_login(project.owner)
    assert "どちらとも取れる" in client.get(f"/projects/{project.id}/review/").text
    project.post(f"review/checks/{flagged[0]['id']}", keep=True)
    client.post(f"/projects/{project.id}/review/checks/{flagged[1]['id']}/", {"withdraw": ""})
    assert project.get("review/checks") == flagged[2:]
    assert [each["text"] in project.known_labels() for each in flagged[:2]] == [True, False]


def test_too_much_skipping_is_warned_of_and_then_pauses(project):
    person = qualified(project)

    def skip(count):
        reply = answer_next(person, lambda text: {"skip": True}, count)
        return reply.get("warning"), reply.get("suspension")

    assert [skip(7), skip(1)] == [(None, None), ("skipping", None)]
    assert "warning" not in person.label(project.truly, 1)
    assert [skip(12), skip(1)] == [("skipping", None), ("skipping", "skipping")]


def test_a_check_that_most_people_fail_is_pointed_out_and_counts_against_nobody(client, project):
    Check.objects.filter(kind="check").delete()
    project.post("checks", text="正解が誤っている問題", labels=REQUEST)
    people = [qualified(project) for _ in range(6)]
    for person in people:
        person.label(lambda text: OTHER, 3)
    suspicions = list(Annotator.objects.values_list("suspicion", flat=True))
    assert suspicions == sorted(suspicions, reverse=True)
    assert (suspicions[0] > 1, suspicions[-1]) == (True, 0)
    [check] = project.get("review/checks")
    assert (check["right"], check["answers"]) == (0, 6)
    client.force_login(project.owner)
    for page in ("", "quality/", "review/"):
        assert "過半数が間違えて" in client.get(f"/projects/{project.id}/{page}").text


def test_a_finished_project_says_what_a_discard_reopened_and_who_can_do_it(client):
    project = ApiProject(votes=1, block_sizes=[4], evaluation_size=0).start()
    [careless] = project.people(1)
    careless.label_all(FEELING)
    client.force_login(project.owner)
    dashboard = f"/projects/{project.id}/"
    ended = "notice success"
    told = client.post(f"{dashboard}annotators/", {"discard": careless.details["id"]}, follow=True).text
    for page in (told, client.get(dashboard).text):
        assert "4件の投稿に、もう一度回答が必要です。 回答できる作業者が残っていません" in page
    helper = Person(project, "助っ人")
    page = client.get(dashboard).text
    assert "今のリンクのまま回答できます：助っ人" in page
    assert ended not in page
    assert "0件中0件が意見" not in page
    helper.label_all(OTHER)
    assert ended in client.get(dashboard).text


@pytest.mark.parametrize(("seconds", "suspension"), [(0.2, "speed"), (4, None), (None, None)])
def test_speed_is_the_devices_and_not_that_of_arrival(project, seconds, suspension):
    person = qualified(project)
    answers = [
        {"item": each["item"], "labels": project.truly(each["text"]), "seconds": seconds}
        for each in person.work(want=20)["items"]
    ]
    assert person.work(*answers).get("suspension") == suspension


def test_a_settled_post_checks_only_those_who_have_not_seen_it():
    labels = [{"name": "a", "rare": True}, {"name": "b"}]
    project = ApiProject(votes=1, block_sizes=[40], labels=labels, quality_checks=False).start()
    first, second = project.people(2, see_checks=True)
    first.label(lambda text: ["a"], 1)
    first.work(release=True)
    text = project.post(f"review/{Item.objects.get(state='settled').pk}/promote").json()["text"]
    project.change(quality_checks=True)
    assert [
        text in [each["text"] for each in person.work(want=6)["items"]] for person in (first, second)
    ] == [False, True]


def test_discarding_reopens_closed_blocks_and_can_be_undone():
    project = ApiProject(votes=1, block_sizes=[4], evaluation_size=0).start()
    careless, careful = project.people(2)
    careless.label_all(FEELING)
    path = f"annotators/{careless.details['id']}"
    project.post(f"{path}/discard")
    assert (project.progress()["ratio"], project.post(f"{path}/reinstate").status_code) == (None, 400)
    careful.label_all(OTHER)
    careless.answer(project.shown(Item.objects.first().pk), REQUEST)
    [block] = project.progress()["blocks"]
    assert (block["ratio"], block["decision_ratio"]) == (0, 1)
    assert Counter((row["discarded"], row["counted"]) for row in project.export("answers")) == {
        (True, False): 4,
        (False, True): 4,
    }
    project.post(f"{path}/restore")
    assert project.progress()["ratio"] == 1


def test_a_pilot_pauses_once():
    project = ApiProject(
        votes=1, block_sizes=[40], pilot_size=5, evaluation_size=0, quality_checks=False
    ).start()
    [person] = project.people(1, see_checks=True)
    assert person.label(lambda text: OTHER, 10)["reason"] == "paused"
    assert project.progress()["labelled"] in (5, 6)  # One more post was already on the screen.
    project.post("resume")
    assert person.label(lambda text: OTHER, 10)["state"] == "open"


def test_a_rehearsal_shows_the_whole_job_and_counts_for_nothing(project):
    person = Person(project, details=project.post("rehearsal").json(), see_checks=True)
    assert person.label(project.truly, 20)["link"] == {"done": 5, "quota": 5, "code": "SAMPLE"}
    assert project.export("answers") == project.get("annotators") == project.get("links") == []

from collections import Counter

import pytest

from annotation_site.models import Assignment, Item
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
    assert sum(item["text"] in known for item in items) == 5
    assert min(abs(a["item"] - b["item"]) for a in items for b in items if a != b) > 1000
    person.label(project.truly, 24)
    [record] = project.get("annotators")
    assert (record["answer_count"], record["checks"], record["checks_right"]) == (24, 5, 5)
    assert (len(project.export("answers")), project.progress()["labelled"], project.progress()["ratio"]) == (
        19,
        19,
        0,
    )


def test_failing_checks_pauses_and_reinstating_forgives(project):
    person = qualified(project)
    reply = person.label(lambda text: FEELING + REQUEST, 30)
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

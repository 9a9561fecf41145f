import pytest

from annotation_site.actions.labelling.references import Reference
from annotation_site.api.labelling import disguise
from annotation_site.models import Item
from tests.support.api import ApiProject
from tests.support.posts import BOTH, FEELING, OTHER, REQUEST


def one_item(people, **settings):
    project = ApiProject(template="paper", block_sizes=[1], **settings).start()
    return project, project.shown(Item.objects.get().pk), project.people(people)


def outcome(project):
    return [(row["status"], row["labels"], row["disputed"]) for row in project.export("labels")]


def counted(project):
    return [row["counted"] for row in project.export("answers")]


def test_an_item_is_leased_only_as_often_as_it_needs():
    _, item, (first, second, third) = one_item(3)
    assert [first.take(), first.take(), second.take(), third.take()] == [[item], [item], [item], []]
    assert (third.work()["state"], third.work()["reason"]) == ("wait", "others")
    assert set(first.work()["items"][0]) == {"item", "text"}


def test_earlier_leases_come_first_and_prefetch_shrinks_near_the_end():
    first, second, third = (
        ApiProject(votes=1, block_sizes=[12], evaluation_size=0, quality_checks=False).start().people(3)
    )
    held = first.take(2)
    assert first.take(3)[:2] == held
    third.work(want=0)
    assert len(second.take(10)) == 4


def test_a_revoked_annotator_gets_no_share_of_the_last_items():
    project = ApiProject(votes=1, block_sizes=[8], evaluation_size=0, quality_checks=False).start()
    gone, staying = project.people(2)
    gone.take(1)
    project.client.delete(f"{project.path}/annotators/{gone.details['id']}/")
    assert len(staying.take(10)) == 8


def test_disagreement_brings_more_answers_until_one_side_leads_by_two():
    project, item, people = one_item(5)
    for person, labels in zip(people, [FEELING, OTHER, BOTH, FEELING], strict=False):
        assert person.take() == [item]
        person.answer(item, labels)
    assert people[4].work()["state"] == "finished"
    assert outcome(project) == [("settled", FEELING, False)]


def test_a_tie_that_nobody_can_break_is_set_aside_for_a_ruling():
    project, item, (first, second) = one_item(2)
    first.label_all(FEELING)
    second.label_all(OTHER)
    assert outcome(project) == [("set_aside", [], True)]
    assert (project.progress()["state"], project.progress()["ratio"]) == ("finished", None)
    assert project.get("review")[0]["answers"] == [FEELING, OTHER]
    ruling = f"review/{project.get('review')[0]['item']}"
    assert project.post(ruling, labels=REQUEST + OTHER).status_code == 400
    project.post(ruling, labels=REQUEST)
    first.answer(item, OTHER)
    assert (outcome(project), project.progress()["ratio"]) == ([("ruled", REQUEST, False)], 1)
    assert project.get("review") == []


def test_a_tie_waits_for_somebody_who_is_around_but_not_for_ever():
    project, _, (first, second, absent) = one_item(3)
    first.label_all(FEELING)
    second.label_all(OTHER)
    assert first.work()["state"] == "wait"
    absent.fall_silent(minutes=6)
    assert first.work()["state"] == "finished"
    assert outcome(project) == [("set_aside", [], True)]


def test_too_few_annotators_never_settle_an_item_on_fewer_answers():
    project, _, [person] = one_item(1)
    person.label_all(FEELING)
    assert (person.work()["state"], project.problems()) == ("wait", ["too_few_annotators"])
    project.change(votes=1)
    assert (person.work()["state"], project.problems()) == ("finished", [])


@pytest.mark.parametrize(
    ("answers", "expected"), [([], ("set_aside", [], False)), ([OTHER], ("settled", OTHER, True))]
)
def test_three_skips_end_an_item(answers, expected):
    project, _, people = one_item(6)
    for person, labels in zip(people, [*answers, None, None, None], strict=False):
        assert outcome(project) == []
        person.label_all(labels)
    assert outcome(project) == [expected]


def test_a_silent_annotator_keeps_leases_until_somebody_needs_them():
    project = ApiProject(votes=1, block_sizes=[4], evaluation_size=0, quality_checks=False).start()
    silent, busy = project.people(2)
    [held] = silent.take(1)
    silent.fall_silent(minutes=20)
    others = busy.take(3)
    assert held not in others
    busy.work(*({"item": item, "labels": OTHER} for item in others), want=0)
    assert busy.take() == [held]
    busy.answer(held, OTHER)

    assert silent.answer(held, FEELING)["rejected"] == []
    assert (counted(project), project.progress()["ratio"]) == ([False, True, True, True, True], 0)
    busy.answer(held, None)
    assert (counted(project), project.progress()["ratio"]) == ([True] * 4, 0.25)


@pytest.mark.parametrize("how", ["release", "revoke"])
def test_leaving_frees_leases_at_once(how):
    project, item, (first, second) = one_item(2, votes=1)
    first.take()
    if how == "release":
        first.work(release=True)
    else:
        project.client.delete(f"{project.path}/annotators/{first.details['id']}/")
        assert first.client.post(first.path).status_code == 401
    assert second.take() == [item]


def test_a_repeat_is_harmless_and_an_old_revision_loses():
    project, item, [person] = one_item(1, votes=1, quality_checks=False)  # Checks count as answered too.
    person.take()
    for labels, revision in [(OTHER, 1), (OTHER, 1), (BOTH[::-1], 3), (REQUEST, 2)]:
        person.answer(item, labels, revision=revision)
    assert [row["labels"] for row in project.export("answers")] == [BOTH]
    assert person.work(progress=True)["answered"] == 1


def test_a_correction_reopens_an_item_in_a_finished_project_and_the_decision_stands():
    project, item, (first, second, third, fourth) = one_item(4)
    first.label_all(FEELING)
    second.label_all(FEELING)
    second.answer(item, OTHER)
    assert third.work()["state"] == "open"
    third.label_all(OTHER)
    fourth.label_all(OTHER)
    [block] = project.progress()["blocks"]
    assert (block["ratio"], block["decision_ratio"], block["decision"]) == (0, 1, "target_reached")


def test_a_bad_answer_never_rejects_its_batch():
    project = ApiProject(votes=1, block_sizes=[4]).start()
    person, other = project.people(2)
    good, bad = person.take(2)
    [foreign] = other.take(1)
    reply = person.work(
        "text",
        {"item": 2**70, "labels": OTHER},
        {"item": bad, "labels": [["a"]]},
        {"item": bad, "labels": FEELING + OTHER},
        {"item": foreign, "labels": OTHER},
        {"item": good, "labels": OTHER},
    )
    reasons = ["malformed", "malformed", "invalid_labels", "invalid_labels", "not_yours"]
    assert [rejection["reason"] for rejection in reply["rejected"]] == reasons
    assert (counted(project), reply["items"][0]["item"]) == ([True], bad)


@pytest.mark.parametrize("body", [[], {"answers": {}}, {"want": -1}, {"want": "3"}, {"answers": [{}] * 1001}])
def test_a_bad_request_is_refused(body):
    [person] = ApiProject().people(1)
    assert person.client.post(person.path, body, format="json").status_code == 400


def test_a_large_crowd_is_asked_to_call_less_often_while_it_waits():
    people = ApiProject().people(70)
    assert [person.work().get("pause") for person in people][-2:] == [None, 1]


def test_item_numbers_are_those_that_browsers_already_hold():
    key = 123456789012
    numbers = {Reference(7): 8212433416669167, Reference(7, is_check=True): 8152579191179978}
    for reference, number in numbers.items():
        assert disguise.shown(key, reference) == number
        assert disguise.reference(key, number) == reference

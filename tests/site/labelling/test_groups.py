"""Annotators who are served in one transaction."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation_site.actions.labelling.answering import Answer
from annotation_site.actions.labelling.work import Visit, work_together
from annotation_site.models import Assignment, Item, Link
from annotation_site.queries.accounts.token_holders import annotator_with
from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER


def started(block_size):
    return ApiProject(votes=1, block_sizes=[block_size], evaluation_size=0, quality_checks=False).start()


def first_visits(people):
    visits = [Visit(annotator_with(person.details["token"]), [], want=1) for person in people]
    work_together(visits)
    return visits


def item_of(visit):
    [lease] = visit.result.items
    return lease.item


def test_a_larger_group_takes_no_more_statements():
    project = started(20)

    def statements_for(count):
        visits = [
            Visit(visit.annotator, [Answer(item_of(visit), OTHER)], want=1)
            for visit in first_visits(project.hire(count))
        ]
        with CaptureQueriesContext(connection) as statements:
            work_together(visits)
        return len(statements)

    assert statements_for(5) == statements_for(2)


def test_each_keeps_their_own_answer_and_count():
    first, second, third = first_visits(started(20).hire(3))
    corrected = [
        Answer(item_of(first), OTHER, 1, seconds=2),
        Answer(item_of(first), FEELING, 2**62, seconds=9),
    ]
    skipped = [Answer(item_of(second), None, flag="unsure", comment="100%s")]
    answered = [Answer(item_of(third), OTHER, 5, seconds=0.5)]
    work_together(
        [
            Visit(first.annotator, corrected, want=0),
            Visit(second.annotator, skipped, want=0),
            Visit(third.annotator, answered, want=0),
        ]
    )
    stored = Assignment.objects.order_by("id").values_list(
        "state", "labels", "revision", "seconds", "comment"
    )
    assert list(stored) == [
        ("answered", FEELING, 2**62, 2, ""),
        ("skipped", [], None, None, "100%s"),
        ("answered", OTHER, 5, 0.5, ""),
    ]
    assert list(Link.objects.order_by("id").values_list("done", flat=True)) == [1, 0, 1]


def test_somebody_who_is_ahead_gets_the_next_item_that_is_new_to_them():
    project = ApiProject(votes=2, block_sizes=[8], evaluation_size=0, quality_checks=False).start()
    [ahead] = project.people(1)
    ahead.work(*({"item": item, "labels": OTHER} for item in ahead.take(5)), want=0)
    in_turn = list(Item.objects.order_by("turn", "id").values_list("id", flat=True))
    visits = first_visits([ahead, *project.people(2)])
    assert [item_of(visit).id for visit in visits] == [in_turn[5], in_turn[0], in_turn[1]]


def test_all_who_wait_share_what_a_silent_annotator_held():
    project = started(2)
    silent, *waiting = project.people(3)
    assert len(silent.take()) == 2
    silent.fall_silent(minutes=1)
    assert len({item_of(visit) for visit in first_visits(waiting)}) == 2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.screening import paused_share
from pssa_core.crowd import screening
from pssa_core.crowd.screening import MOST_SUSPICION, Result, Tally, suspicion


def results(pattern, others=None):
    """A wrong answer is never the same twice, so none is a habit."""
    return [Result(number, mark == "o", others or Tally()) for number, mark in enumerate(pattern)]


def test_checks_come_often_at_first_and_more_often_in_doubt():
    def count(positions, doubt):
        return sum(screening.is_check_turn("secret", position, doubt) for position in positions)

    assert count(range(18), 0) == 6
    assert [count(range(24, 144), doubt) for doubt in (0, 1)] == [10, 80]


def test_a_few_slips_are_not_enough_and_a_good_start_is_no_shelter():
    assert suspicion(results("x" * 5)) < MOST_SUSPICION <= suspicion(results("x" * 6))
    assert suspicion(results("oxoo" * 15)) < MOST_SUSPICION <= suspicion(results("o" * 50 + "x" * 7))


def test_one_answer_for_everything_is_seen_even_where_it_is_right_half_of_the_time():
    assert suspicion(results("ox" * 6)) < MOST_SUSPICION
    assert suspicion([each._replace(answer="その他") for each in results("ox" * 6)]) >= MOST_SUSPICION


def test_a_mistake_weighs_less_where_others_make_it_too():
    easy, hard, broken = (suspicion(results("x" * 6, Tally(right, 20))) for right in (20, 11, 9))
    assert easy == suspicion(results("x" * 6)) >= MOST_SUSPICION > hard > broken == 0


@pytest.mark.parametrize(
    ("worker", "lowest", "highest"), [("right 75%", 0, 0.02), ("random", 0.9, 1), ("always その他", 0.9, 1)]
)
def test_the_careless_are_paused_and_the_honest_are_not(worker, lowest, highest):
    share, _ = paused_share(worker, runs=400, seed=0, others=2, others_accuracy=0.9)
    assert lowest <= share <= highest


def test_fast_answers_must_outnumber_the_others():
    assert screening.fast_answers_after(0, [0.2, 3] * 100) < screening.MOST_FAST_ANSWERS
    assert screening.fast_answers_after(0, [0.2] * 12 + [3]) == screening.MOST_FAST_ANSWERS


@given(st.integers(0, screening.SKIPS_TO_WARN - 1), st.lists(st.booleans(), max_size=60))
def test_skips_that_arrive_together_never_pause_somebody_who_was_not_warned(before, skips):
    assert screening.skipping_after(before, [*skips, *[True] * 40]) == screening.SKIPS_TO_WARN

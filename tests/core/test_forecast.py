from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from pssa_core.estimation import Share
from pssa_core.forecast import Standing, forecast


def standing(found, labelled, to_come, pool, prevalence):
    blocks = [Share(found, labelled)]
    return Standing(blocks, blocks, 0, [to_come], pool, prevalence, target=0.5, adaptive=True)


def test_a_good_start_is_no_promise_when_the_rare_posts_will_run_out():
    nearly_used_up = standing(150, 200, 800, 5000, (0.04, 0.06))
    assert forecast(nearly_used_up).reachable == "unlikely"
    assert forecast(replace(nearly_used_up, pool=500_000)).reachable == "likely"


def test_there_is_none_while_it_is_too_early_or_when_nothing_is_left():
    assert forecast(standing(49, 49, 800, 5000, (0.3, 0.4))) is None
    assert forecast(standing(120, 200, 0, 5000, (0.3, 0.4))) is None


@given(st.data(), st.integers(50, 2000), st.integers(1, 2000), st.integers(0, 10**6), st.booleans())
def test_it_stays_within_what_can_still_happen(data, labelled, to_come, spare, adaptive):
    found = data.draw(st.integers(0, labelled))
    prevalence = sorted(data.draw(st.tuples(st.floats(0, 1), st.floats(0, 1))))
    given_so = standing(found, labelled, to_come, labelled + to_come + spare, prevalence)
    (value, low, high), reachable = forecast(replace(given_so, adaptive=adaptive))
    least = found / (labelled + to_come)
    most = (found + to_come) / (labelled + to_come)
    assert least - 1e-9 <= low <= value <= high <= most + 1e-9
    assert (reachable == "unlikely") == (high < 0.5)

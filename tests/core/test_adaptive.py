from collections import Counter
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pssa_core.adaptive.picking import Picker
from pssa_core.estimation import pool_weights, share
from pssa_core.plans.budget import block_sizes
from pssa_core.pool import Pool
from pssa_core.sampling import Stratum
from pssa_core.simulation import Simulation
from pssa_core.stopping import Decision, budget_stopping_check
from tests.support.posts import OTHER, invented_posts


def drawn(texts, labels, rare, budget, domains=None, dictionary=("高い",), **options):
    simulation = Simulation(Pool.of(texts, domains), labels, rare, dictionary, budget, seed=0, **options)
    return list(simulation.blocks("adaptive"))


def count(blocks, labels, label):
    return sum(label in labels[pick.position] for pick in chain(*blocks))


def test_it_finds_a_class_that_no_cue_knows_and_steers_to_the_target():
    texts, labels = invented_posts(4000, {"苦情": ("返金", 0.07)})
    blocks = drawn(texts, labels, ["苦情"], 300, domains=["東", "東", "西", "南"] * 1000)
    picks = list(chain(*blocks))
    assert len({pick.position for pick in picks}) == len(picks) == 300
    assert 0.5 <= count(blocks, labels, "苦情") / 300 < 0.62
    assert Stratum.UNSURE in {pick.stratum for pick in picks}
    assert all(
        any(pick.stratum == Stratum.MISS and pick.probability < 1 for pick in block) for block in blocks
    )


@pytest.mark.parametrize("small_ones_have_any", [True, False])
def test_many_small_domains_cost_few_finds(small_ones_have_any):
    texts, labels = invented_posts(4000, {"苦情": ("返金", 0.05)})
    is_small = [at % 5 == 0 and (small_ones_have_any or own == OTHER) for at, own in enumerate(labels)]
    domains = [f"小{at // 5 % 195}" if small else f"大{at % 7}" for at, small in enumerate(is_small)]
    plain, blocks = (
        drawn(texts, labels, ["苦情"], 150, each, seed_words=["返金"], target=1) for each in (None, domains)
    )
    assert count(blocks, labels, "苦情") >= 0.9 * count(plain, labels, "苦情")
    assert sum(pick.domain.startswith("大") for pick in chain(*blocks)) > 100


def test_a_domain_with_nothing_to_find_is_still_heard():
    texts, labels = invented_posts(4000, {"苦情": ("返金", 0.1)})
    domains = ["静" if at < 100 and own == OTHER else "賑" for at, own in enumerate(labels)]
    picks = chain(*drawn(texts, labels, ["苦情"], 200, domains, target=1))
    assert 10 <= Counter(pick.domain for pick in picks)["静"] <= 14


def test_seed_words_lead_the_first_block():
    texts, labels = invented_posts(2000, {"苦情": ("返金", 0.01)})
    assert count(drawn(texts, labels, ["苦情"], 20, seed_words=["返金"]), labels, "苦情") >= 15


def test_the_scarcer_label_is_not_starved():
    texts, labels = invented_posts(4000, {"感想": ("満足", 0.3), "要望": ("改善してほしい", 0.015)})
    assert count(drawn(texts, labels, ["感想", "要望"], 200, target=1), labels, "要望") >= 40


def test_labels_of_undrawn_posts_change_nothing():
    texts, labels = invented_posts(600, {"苦情": ("返金", 0.1)})
    blocks = drawn(texts, labels, ["苦情"], 80)
    revealed = {pick.position for pick in chain(*blocks)}
    hidden = [own if at in revealed else ["苦情"] for at, own in enumerate(labels)]
    assert drawn(texts, hidden, ["苦情"], 80) == blocks


def test_near_identical_posts_do_not_share_a_block():
    texts, labels = invented_posts(200, {})
    texts += [f"値段が高いセールは本日{number}時から開催しています" for number in range(100)]
    for block in drawn(texts, labels + [OTHER] * 100, ["苦情"], 60):
        assert sum(pick.position >= 200 for pick in block) <= 1


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(["", "高い", "駅", "直してほしい"]), st.booleans(), st.sampled_from("ab")),
        min_size=1,
        max_size=50,
    ),
    st.integers(1, 60),
)
def test_the_budget_is_spent_on_any_pool(posts, budget):
    texts, rare, domains = zip(*posts, strict=True)
    picks = list(chain(*drawn(texts, [["x"] if each else [] for each in rare], ["x"], budget, domains)))
    assert len({pick.position for pick in picks}) == len(picks) == min(budget, len(posts))
    assert all(0 < pick.probability <= 1 for pick in picks)


@given(st.integers(1, 100_000), st.integers(0, 1000), st.lists(st.integers(1, 500), max_size=3))
def test_block_sizes_add_up_to_what_is_left(budget, labelled, fixed):
    sizes = block_sizes(budget, labelled, fixed)
    assert sum(sizes) == max(0, budget - labelled)
    assert all(sizes)


def test_recorded_probabilities_give_an_unbiased_count():
    texts, _ = invented_posts(300, {})
    pool, rare, totals = (
        Pool.of(texts, ["東"] * 250 + ["西"] * 50),
        np.arange(300) % 10 < np.arange(300) // 60,
        [],
    )
    for seed in range(300):
        generator, left, blocks = np.random.default_rng(seed), np.ones(300, bool), []
        for number in range(2):
            picker = Picker(pool, left, np.flatnonzero(~left), 20)
            picker.take_best(rare + generator.random(300), 10, Stratum.HIT)
            picker.take_random(10, generator)
            blocks += [(number, pick.probability, pick.position) for pick in picker.draw(20, generator).picks]
            left[[position for *_, position in blocks]] = False
        numbers, probabilities, positions = zip(*blocks, strict=True)
        totals.append(pool_weights(numbers, probabilities) @ rare[list(positions)])
    assert np.mean(totals) == pytest.approx(rare.sum(), rel=0.06)


@pytest.mark.parametrize("prevalence", [0.003, 0.05, 0.33])
def test_the_interval_covers_the_truth(prevalence):
    samples = np.random.default_rng(0).random((200, 100)) < prevalence
    assert (
        np.mean(
            [low <= prevalence <= high for _, low, high in (share(each, np.ones(100)) for each in samples)]
        )
        >= 0.91
    )


def test_reaching_the_ratio_does_not_end_the_plan_early():
    decisions = [
        budget_stopping_check(*counts, target=0.5, budget=100, posts_left=9)
        for counts in ((60, 80), (60, 100), (40, 100))
    ]
    assert decisions == [Decision.CONTINUE, Decision.TARGET_REACHED, Decision.BUDGET_SPENT]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pssa_core.consensus import Consensus, consensus
from pssa_core.labels import Label, LabelSet

LABELS = LabelSet([*(Label(name, rare=True) for name in "abc"), *(Label(name, alone=True) for name in "xy")])


@pytest.mark.parametrize(
    ("votes", "answers", "expected"),
    [
        (2, "", Consensus(0, 2)),
        (1, "a x", Consensus(1, 0, True, ["a"])),
        (2, "x x a", Consensus(2, 0, False, ["x"])),
        (2, "a b", Consensus(2, 1, True, ["a", "b"], disputed=True)),
        (2, "a ab", Consensus(2, 1, True, ["a", "b"], disputed=True)),
        (3, "ab bc ac", Consensus(3, 0, True, ["a", "b", "c"], disputed=True)),
        (2, "a b a b", Consensus(3, 0, True, ["a"])),
        (2, "a x", Consensus(2, 2, disputed=True)),
        (2, "a x a", Consensus(3, 1, True, ["a"], disputed=True)),
        (2, "a x ab a x", Consensus(4, 0, True, ["a"])),
        (2, "a x a x", Consensus(4, 1, disputed=True)),
        (2, "a x a x x a", Consensus(5, 0, False, ["x"], disputed=True)),
        (3, "a a", Consensus(2, 1, True, ["a"])),
        (3, "a a x", Consensus(3, 1, True, ["a"], disputed=True)),
        (3, "a b c", Consensus(3, 0, True, ["a", "b", "c"], disputed=True)),
        (2, "x y", Consensus(2, 1, False, ["x", "y"], disputed=True)),
        (6, "a a a x x x a", Consensus(6, 0, disputed=True)),
    ],
)
def test_known_cases(votes, answers, expected):
    assert consensus([list(answer) for answer in answers.split()], votes, LABELS) == expected


@given(st.lists(st.sampled_from([["a"], ["b"], ["a", "c"], ["x"], ["y"]]), max_size=9), st.integers(1, 7))
def test_every_answer_asked_for_is_counted_and_no_other(answers, votes):
    for given_so_far in range(len(answers)):
        before, after = (consensus(answers[: given_so_far + more], votes, LABELS) for more in (0, 1))
        assert votes <= before.counted + before.missing <= after.counted + after.missing <= max(votes, 5)
        assert after.counted == before.counted + 1 if before.missing else after == before
        assert after.disputed or (LABELS.allows(after.labels) and LABELS.is_rare(after.labels) == after.rare)
        assert after.disputed or after.labels in answers


@pytest.mark.parametrize(
    ("names", "allowed"), [("a", True), ("ab", True), ("x", True), ("ax", False), ("", False), ("q", False)]
)
def test_allowed_answers(names, allowed):
    assert LABELS.allows(list(names)) == allowed

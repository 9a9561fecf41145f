"""A released model file of each kind loads, and gives the scores that the release gave.

The kind `bert` is in `tests/bert/test_bert.py`, to share the 8-bit encoder that is slow to make.
"""

import pytest

from tests.released.scoring import assert_scores_as_released


@pytest.mark.parametrize("kind", ["fast", "paper", "future", "future-svm"])
def test_a_model_scores_as_it_did(kind, tmp_path):
    assert_scores_as_released(kind, tmp_path, tolerance=1e-6)

"""Compare what a released model file predicts with what the release recorded."""

import json

import pytest
from django.core.management import call_command

from tests.released import FIXTURES

MODELS = FIXTURES / "models"


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def assert_scores_as_released(kind, folder, tolerance):
    out = folder / "scores.jsonl"
    call_command("predict", MODELS / f"{kind}.npz", MODELS / "posts.jsonl", "--out", out)
    for row, released in zip(rows(out), rows(MODELS / f"{kind}.jsonl"), strict=True):
        assert row["id"] == released["id"]
        assert row["score"] == pytest.approx(released["score"], abs=tolerance)
        assert row["label_scores"] == pytest.approx(released["label_scores"], abs=tolerance)
        scores = [released["score"], *released["label_scores"].values()]
        if all(abs(score - 0.5) > tolerance for score in scores):
            assert (row["positive"], row["labels"]) == (released["positive"], released["labels"])

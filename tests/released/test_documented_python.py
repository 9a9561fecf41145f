"""The Python of the released docs runs. What it imports is the public part of `pssa_core`."""

import runpy
import shutil
from pathlib import Path

import ipadic

from pssa_core.learning.model import load_model
from pssa_core.morphology import Analyzer
from tests.released import FIXTURES

EXAMPLES = Path(__file__).with_name("examples")
MODEL = FIXTURES / "models/fast.npz"


def test_the_library_example_prints_what_it_did(capsys):
    runpy.run_path(EXAMPLES / "library.py")
    assert capsys.readouterr().out.splitlines() == [
        "[('駅に着いた', <Stratum.MISS: 'miss'>), ('店員が親切', <Stratum.HIT: 'hit'>), "
        "('値段が高い', <Stratum.HIT: 'hit'>)]",
        "stages_used_up",
    ]


def test_the_model_example_prints_predictions_and_the_record(tmp_path, monkeypatch, capsys):
    shutil.copy(MODEL, tmp_path / "model.npz")
    monkeypatch.chdir(tmp_path)
    record = runpy.run_path(EXAMPLES / "saved_model.py")["model"].record
    request, plain, _ = capsys.readouterr().out.splitlines()
    assert request.endswith(" True ['要望']")
    assert plain.endswith(" False []")
    assert record.keys() >= {"kind", "labels", "seed", "posts", "data_sha256", "versions"}


def test_a_model_takes_an_analyzer_of_a_dictionary_folder():
    texts = ["ベンチを増やしてほしい"]
    with_folder = load_model(MODEL, Analyzer(ipadic.DICDIR))
    assert list(with_folder.predict(texts)) == list(load_model(MODEL).predict(texts))

"""The command lines of the released docs. `test_site.py` runs those that need a site."""

import csv
import json
import shlex

import pytest
from celery.app.utils import find_app
from django.core.management import call_command, get_commands, load_command_class

from tests.support.posts import demo_file

TARGET = "--target 感情・批評,要望"
FUTURE_TARGET = "--target 予定,予想,願望,心情,呼掛,疑問,伝聞,記号"
SIMULATE = f"simulate pool.jsonl --budget 900 --seed 1 {TARGET} --out drawn.jsonl"
TRAIN = f"train drawn.jsonl {TARGET} --out model.npz"
EXPERIMENT = f"experiment pool.jsonl {TARGET} --out report.html"
LINES = [
    "serve --demo --open",
    "serve --host 0.0.0.0 --port 8000 --no-workers",
    "link admin",
    "token admin",
    "backup",
    "backup site.zip",
    "restore site.zip",
    "restore /backup.zip --replace",
    "check --deploy",
    "import 1 posts.csv --text-column a --id-column b --domain-column c --date-column -",
    "import 1 posts.csv --drop repost,near_duplicate --keyword-cap 5 --keywords a,b",
    "import 1 posts.csv --sentences true --use seeds",
    "aggregate ANSWERS.csv --out OUT.csv --method majority --confidence",
    *(f"{SIMULATE} --plan {plan}" for plan in ("random", "paper", "adaptive", "bert", "adaptive-bert")),
    f"{SIMULATE} --dictionary words.txt --seed-words 値段 --cues future --all-stages",
    f"{SIMULATE} --encoder folder --text-column a",
    *(f"{TRAIN} --model {kind}" for kind in ("fast", "paper", "bert", "future", "future-svm")),
    *(f"{TRAIN} --model paper --form {form}" for form in ("cost-sensitive", "normal", "under-sampled")),
    f"{TRAIN} --pool pool.jsonl --seed 1 --encoder folder --text-column a",
    f"train labelled.jsonl --model future {FUTURE_TARGET} --out model.npz --no-carry",
    "predict model.npz sentences.jsonl --out scores.xlsx --text-column a",
    EXPERIMENT,
    f"{EXPERIMENT} --dictionary words.txt --budget 900 --seeds 5 --seed 1 --language ja",
    f"{EXPERIMENT} --bert --encoder folder --text-column a",
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pssa(line):
    call_command(*shlex.split(line))


def first_row(path):
    return json.loads(path.read_bytes().splitlines()[0])


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.parametrize("line", LINES)
def test_a_command_line_parses(line):
    name, *arguments = shlex.split(line)
    parser = load_command_class(get_commands()[name], name).create_parser("pssa", name)
    _, unknown = parser.parse_known_args(arguments)
    assert unknown == []


def test_celery_finds_the_app_and_its_queues():
    assert set(find_app("annotation_site").amqp.queues) >= {"loop", "bulk", "models", "bert"}


def test_simulate_train_and_predict_write_the_documented_fields(folder):
    (folder / "pool.jsonl").write_bytes(demo_file())
    (folder / "posts.csv").write_text("text,note\nベンチを増やしてほしい,kept\n", encoding="utf-8")

    pssa(f"simulate pool.jsonl --plan adaptive --budget 40 --seed 1 {TARGET} --out drawn.jsonl")
    drawn = first_row(folder / "drawn.jsonl")
    assert drawn.keys() >= {"id", "text", "labels", "block", "stratum", "probability"}

    pssa(f"train drawn.jsonl --model fast {TARGET} --pool pool.jsonl --out model.npz")
    pssa("predict model.npz posts.csv --out scores.jsonl")
    scored = first_row(folder / "scores.jsonl")
    assert scored.keys() >= {"id", "score", "positive", "labels", "label_scores"}
    assert scored["id"] == "line2"

    pssa("predict model.npz posts.csv --out scores.csv")
    [row] = table(folder / "scores.csv")
    assert list(row)[:5] == ["text", "note", "pssa_positive", "pssa_labels", "pssa_score"]


def test_aggregate_settles_a_file_of_answers(folder):
    (folder / "ANSWERS.csv").write_text("task,worker,label\n1,A,yes\n1,B,yes\n1,C,no\n2,A,no\n2,B,no\n")
    pssa("aggregate ANSWERS.csv --out OUT.csv")
    assert table(folder / "OUT.csv") == [{"task": "1", "label": "yes"}, {"task": "2", "label": "no"}]

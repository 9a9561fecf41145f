"""The commands on files. These tests have no database, so a query would fail them."""

import csv
import json
from datetime import datetime

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from pssa_core.dates import JAPAN, parse_date
from tests.support.posts import OTHER, demo_file, jsonl

TARGET = ("--target", "感情・批評,要望")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pool.jsonl").write_bytes(demo_file())
    return tmp_path


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def simulate(plan, out="drawn.jsonl", seed=1, more=()):
    call_command(
        "simulate",
        "pool.jsonl",
        "--plan",
        plan,
        "--budget",
        "100",
        "--seed",
        str(seed),
        *TARGET,
        *more,
        "--out",
        out,
    )


def test_simulate_draws_an_evaluation_sample_on_top_of_the_budget(folder, capsys):
    simulate("paper", more=["--check", "42", "--all-stages"])
    drawn = rows(folder / "drawn.jsonl")
    sample = [row for row in drawn if row["stratum"] == "evaluation"]
    assert len({row["id"] for row in drawn}) == 142
    assert [(row["block"], row["probability"]) for row in sample] == [(None, 0.1)] * 42
    found = sum(row["labels"] != OTHER for row in drawn if row["block"])
    assert f"{found} of 100 drawn" in capsys.readouterr().out

    call_command("train", "drawn.jsonl", *TARGET, "--out", "model")
    assert "On the evaluation sample's 42 posts" in capsys.readouterr().out


def test_simulate_train_and_predict(folder, capsys):
    ratios, pool = {}, {row["id"]: row for row in rows(folder / "pool.jsonl")}
    for plan in ("random", "paper", "adaptive"):
        simulate(plan)
        drawn = rows(folder / "drawn.jsonl")
        assert len({row["id"] for row in drawn}) == 100
        assert all(row.items() > pool[row["id"]].items() and 0 < row["probability"] <= 1 for row in drawn)
        ratios[plan] = sum(row["labels"] != OTHER for row in drawn) / 100
        assert f"ratio {ratios[plan]:.4f}" in capsys.readouterr().out
    assert ratios["random"] < 0.5 <= ratios["adaptive"]
    simulate("adaptive", "again.jsonl")
    assert rows(folder / "again.jsonl") == drawn

    call_command(
        "train", "drawn.jsonl", "--model", "fast", *TARGET, "--pool", "pool.jsonl", "--out", "new/model"
    )
    call_command("predict", "new/model", "pool.jsonl", "--out", "out.jsonl")
    predictions = rows(folder / "out.jsonl")
    assert [row["id"] for row in predictions] == list(pool)
    assert all(row["positive"] == (row["score"] >= 0.5) for row in predictions)
    assert sum(row["positive"] == (pool[row["id"]]["labels"] != OTHER) for row in predictions) > 0.8 * len(
        pool
    )


def test_train_tests_on_an_exports_evaluation_sample(folder, capsys):
    marked = [
        {**row, "stratum": "hit" if at % 3 else "evaluation"}
        for at, row in enumerate(rows(folder / "pool.jsonl"))
    ]
    (folder / "export.jsonl").write_bytes(
        jsonl([*marked, {"text": "保留", "labels": [], "status": "set_aside"}])
    )
    call_command(
        "train", "export.jsonl", "--model", "paper", "--form", "under-sampled", *TARGET, "--out", "model"
    )
    output = capsys.readouterr().out
    assert "paper: 280 posts" in output
    assert "sample's 140 posts" in output


def test_a_workbook_comes_back_whole_with_no_formula(folder):
    book = openpyxl.Workbook()
    for row in (
        ["11月分"],
        ["本文", "番号", "日付"],
        ["ベンチを増やしてほしい", "001", datetime(2026, 11, 3)],
        ["=1+1", 5],
    ):
        book.active.append(row)
    book.active["A4"].data_type = "s"
    book.save("next.xlsx")
    call_command("train", "pool.jsonl", *TARGET, "--out", "model")
    for out in ("out.xlsx", "out.csv"):
        call_command("predict", "model", "next.xlsx", "--out", out)
    header, first, second = openpyxl.load_workbook("out.xlsx").active.rows
    assert [cell.value for cell in header] == [
        "本文",
        "番号",
        "日付",
        "pssa_positive",
        "pssa_labels",
        "pssa_score",
        "pssa_source",
    ]
    assert [cell.value for cell in first[:5]] == [
        "ベンチを増やしてほしい",
        "001",
        datetime(2026, 11, 3),
        True,
        "要望",
    ]
    assert (second[0].value, second[0].data_type, second[1].value) == ("=1+1", "s", 5)
    assert list(csv.reader((folder / "out.csv").read_text("utf-8-sig").splitlines()))[2][0] == "'=1+1"

    (folder / "ragged.csv").write_text("text,number\na,1\nb,2,,\n")
    call_command("predict", "model", "ragged.csv", "--out", "out.csv")
    labelled = csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["number"], row["pssa_source"]) for row in labelled] == [("1", "model"), ("2", "model")]


def test_the_experiments_report_is_one_file(folder, capsys):
    simulate("adaptive")
    (folder / "drawn.jsonl").rename(folder / "<b>.jsonl")
    for name in ("pool.jsonl", "<b>.jsonl"):
        call_command("experiment", name, *TARGET, "--seeds", "2", "--out", "report.html")
        report = (folder / "report.html").read_text("utf-8")
        assert all(f'id="experiment-{number}"' in report for number in ("1", "2-1", "2-2", "3-1", "3-2"))
        assert all(text in report for text in ("Adaptive plan", "k-means, k = 5", "<svg"))
        assert not any(text in report for text in ("src=", "href=", "<script", "<b>.jsonl"))
        assert report.count('class="untested"') == report.count(" / 2</td>")  # Two seeds give no verdict.
        assert all(text in report for text in ("Filter 3 is filter 2", "as many opinions as other posts"))
        assert ("The blocks really drawn" in report) == (name != "pool.jsonl")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "absent.jsonl", *TARGET], "absent.jsonl: No such file"),
        (["train", "pool.jsonl", "--target", "感情"], "No row has the label “感情”"),
        (["train", "bad.jsonl", *TARGET], "bad.jsonl: Line 2 has no column “labels”"),
        (["train", "old.jsonl", *TARGET], "also an input"),
        (["predict", "pool.jsonl", "pool.jsonl"], "not a PSSA model"),
        (["simulate", "pool.jsonl", "--budget", "0", *TARGET], "must be from 1"),
    ],
)
def test_a_fault_gets_a_message_and_leaves_the_old_output(folder, arguments, message):
    (folder / "bad.jsonl").write_bytes(jsonl([{"text": "あ", "labels": []}, {"text": "い"}]))
    (folder / "old.jsonl").write_text("old")
    with pytest.raises(CommandError, match=message):
        call_command(*arguments, "--out", "old.jsonl")
    assert (folder / "old.jsonl").read_text() == "old"


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-03 09:05",
        "2026/4/3 9:05",
        "２０２６年４月３日(金) ９時５分",
        "2026-04-03T00:05:00.000Z",
        "Fri Apr 03 00:05:00 +0000 2026",
        "1775174700",
        "46115.378472",
    ],
)
def test_dates_as_files_write_them(text):
    assert parse_date(text) == datetime(2026, 4, 3, 9, 5, tzinfo=JAPAN)


@pytest.mark.parametrize("text", ["03/04/2026", "4月3日", "昨日", "12", "2026-13-01", "April 2026"])
def test_an_uncertain_date_is_not_guessed(text):
    assert parse_date(text) is None


def test_aggregate_keeps_ids_and_labels_as_written(folder):
    (folder / "a.csv").write_bytes(
        "worker,task,label\n甲,007,要望\n乙,007,要望\n丙,007,-1\n甲,8,-1\n".encode("cp932")
    )
    call_command("aggregate", "a.csv", "--out", "out.csv")
    assert (folder / "out.csv").read_text("utf-8") == "task,label\n007,要望\n8,-1\n"

import io
import json
from datetime import date

import numpy as np
import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from pssa_core.corpus import Context, Corpus, Page
from pssa_core.documents import contexts_of
from pssa_core.future.dates import date_counts
from pssa_core.future.features import FutureFeatures
from pssa_core.learning.evaluation import evaluate
from pssa_core.learning.examples import Example
from pssa_core.learning.model import train_model
from pssa_core.learning.training import Task
from pssa_core.readers import read_rows
from tests.support.posts import diaries, jsonl

FEATURES = FutureFeatures.builtin()
POSTED = date(2008, 6, 6)
TOMORROW = FEATURES.times.expressions.index("明日")


def document(*sentences, title="", posted=None):
    page = Page("a", title, posted, sentences)
    return Corpus(sentences, contexts=[Context(page, at) for at in range(len(sentences))])


@pytest.mark.parametrize("text", ["2007年6月13日の日記", "2007/6/13", "2007-06-13", "平成19年六月十三日"])
def test_the_papers_example_of_a_date_is_past_now_and_future(text):
    assert date_counts(text, POSTED)[:9].tolist() == [1, 0, 0, 0, 1, 0, 0, 0, 1]


def test_dates_are_counted_and_lengths_of_time_are_not_dates():
    assert date_counts("7月と8月、6/1(日)と火曜。3日間、10年ぶり、一日中", POSTED).tolist() == [
        0,
        0,
        0,
        0,
        1,
        2,
        1,
        0,
        0,
        0,
        1,
        0,
        0,
        0,
        0,
        1,
    ]
    assert date_counts("7月7日の月曜", None).sum() == 1


@given(st.text("0129〇一十年月日/.-元平成"), st.none() | st.dates())
def test_any_text_gives_counts(text, posted):
    assert date_counts(text, posted).min() >= 0


def test_time_expressions_carry_forward_at_a_half():
    corpus = document(
        "晴れた。", "明日は運動会だ。", "どうか晴れますように。", "明日こそ、明日の話。", "寝る。"
    )
    groups = FEATURES.groups(corpus)
    assert (groups["times"] + groups["carried"]).toarray()[:, TOMORROW].tolist() == [0, 1, 0.5, 1.25, 0.625]
    assert FutureFeatures.builtin(False).groups(corpus)["carried"].sum() == 0


def test_titles_endings_cues_and_marks():
    long = "だろうと" + "駅と店と山と海と川と森へ行く。"
    groups = FEATURES.groups(
        document(
            "◎ホシクジラ ○アサナギ ○ユウナギ",
            "きっと勝つだろう!!",
            long,
            title="明日の予想 6/7",
            posted=POSTED,
        )
    )
    rows = {name: matrix.toarray() for name, matrix in groups.items()}
    assert (rows["marks"][:2].tolist(), rows["document marks"][1].tolist()) == (
        [[1, 2, 0, 0, 0], [0] * 5],
        [1, 2, 0, 0, 0],
    )
    assert rows["endings"][:, FEATURES.endings.expressions.index("だろう")].tolist() == [0, 1, 0]
    assert rows["cues"][:, FEATURES.cues.expressions.index("きっと")].tolist() == [0, 1, 0]
    assert (rows["title times"][0, TOMORROW], np.flatnonzero(rows["title dates"][0]).tolist()) == (1, [4, 8])
    assert rows["posted"][0, 3:].tolist() == [0, 0, 0, 0, 1, 0, 0]


def test_rows_find_their_document_in_any_order():
    rows = [
        {"text": text, "document": name, "position": at}
        for text, name, at in (("三", "a", 3), ("別", "b", 1), ("一", "a", 1))
    ]
    third, _, first = contexts_of(list(read_rows(io.BytesIO(jsonl(rows)), "a.jsonl")))
    assert (first.page.sentences, first.position, third.position) == (("一", "", "三"), 0, 2)


@pytest.mark.parametrize("kind", ["future", "future-svm"])
def test_the_same_words_are_past_or_future_by_the_posting_date(kind, tmp_path):
    for name, rows in (("train", diaries(60)), ("test", diaries(20, seed=1))):
        (tmp_path / f"{name}.jsonl").write_bytes(jsonl(rows))
    call_command(
        "train", tmp_path / "train.jsonl", "--model", kind, "--target", "予定", "--out", tmp_path / "model"
    )
    call_command("predict", tmp_path / "model", tmp_path / "test.jsonl", "--out", tmp_path / "out")
    called = [json.loads(line)["positive"] for line in (tmp_path / "out").read_text().splitlines()]
    assert np.mean([own == (row["labels"] == ["予定"]) for own, row in zip(called, rows, strict=True)]) > 0.95


@pytest.mark.parametrize("on_sample", [True, False])
def test_training_and_test_never_share_a_document(on_sample):
    rows = diaries(40)
    contexts = contexts_of(list(read_rows(io.BytesIO(jsonl(rows)), "a.jsonl")))
    examples = [
        Example(row["text"], row["labels"], context=own) for row, own in zip(rows, contexts, strict=True)
    ]
    sample = examples[::4] if on_sample else []
    task, tested = Task([each for each in examples if each not in sample], ["予定"]), []

    class Watched:
        def __init__(self, own):
            self.documents = {each.document for each in own.examples}

        def scores(self, corpus):
            tested.extend(corpus)
            assert self.documents.isdisjoint(context.page.name for context in corpus.contexts)
            return np.zeros(len(corpus))

    evaluate(train_model(task), task, sample, Watched)
    assert len(tested) == len(sample or examples)

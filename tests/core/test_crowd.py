import io
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pssa_core.crowd.aggregation import METHODS, aggregate
from pssa_core.crowd.agreement import agreement_with_others, alpha
from pssa_core.crowd.codes import code_in, likely_code, new_codes, pasted_codes, read_result_file
from pssa_core.crowd.costs import needs
from pssa_core.crowd.task_files import TaskFile
from pssa_core.errors import InputError

KNOWN = {"ACDF3467", "HJKM9XYA"}


def test_the_estimate_allows_for_disagreement_and_checks():
    assert needs(1000, 1, 50, 150, checks=False) == (1000, 20, 3000)
    assert needs(1000, 2, 50, 150, checks=True) == (3064, 62, 9300)


def test_dawid_skene_sees_through_two_careless_workers():
    chance, truth = random.Random(0), {task: task % 3 for task in range(300)}
    skills = [0.95, 0.9, 0, 0, 0.6]
    answers = [
        (task, worker, label if chance.random() < skill else chance.randrange(3))
        for task, label in truth.items()
        for worker, skill in enumerate(skills)
    ]
    weighted, plain = (
        np.mean([label == truth[task] for task, (label, _) in aggregate(answers, each).items()])
        for each in METHODS
    )
    assert weighted > 0.95 > plain


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3), st.sampled_from("abc"))),
    st.sampled_from(METHODS),
)
def test_every_task_gets_a_label_that_somebody_used(answers, method):
    results = aggregate(answers, method)
    assert set(results) == {task for task, _, _ in answers}
    assert all(
        (task, label) in {each[::2] for each in answers} and 0 < sure <= 1
        for task, (label, sure) in results.items()
    )


def test_alpha_and_agreement_on_a_case_worked_by_hand():
    items, chosen = np.repeat(np.arange(4), 2), np.array([1, 1, 0, 0, 0, 0, 1, 0])
    assert alpha(items, chosen == 1) == pytest.approx(1 - 7 * 1 / (3 * 5))
    assert agreement_with_others(items, np.array([7, 8] * 4), chosen) == {7: 0.75, 8: 0.75}
    assert (
        alpha(items, chosen == 2)
        is alpha(np.arange(8), chosen == 1)
        is alpha(items[:0], chosen[:0] == 1)
        is None
    )


def test_alpha_of_krippendorffs_binary_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): two observers and ten units."""
    first = [0, 1, 0, 0, 0, 0, 0, 0, 1, 0]
    second = [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]
    assert alpha(np.tile(np.arange(10), 2), np.array(first + second) == 1) == pytest.approx(0.095, abs=5e-4)


def test_alpha_of_krippendorffs_example_with_missing_answers():
    """The same paper's four observers. Nominal alpha is a weighted mean of each value's yes-or-no alpha."""
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    items = np.repeat(np.arange(len(units)), [len(unit) for unit in units])
    values = np.array(list("".join(units)))
    paired = "".join(unit for unit in units if len(unit) > 1)
    alphas = [alpha(items, values == value) for value in "12345"]
    weights = [paired.count(value) * (len(paired) - paired.count(value)) for value in "12345"]
    assert np.average(alphas, weights=weights) == pytest.approx(0.743, abs=5e-4)


@pytest.mark.parametrize(
    "typed", ["ACDF3467", "ａｃｄｆ３４６７", " acdf-3467\u3000", "完了コード：ACDF ー 3467です"]
)
def test_a_code_matches_however_it_is_typed(typed):
    assert code_in(typed, KNOWN) == "ACDF3467"


@pytest.mark.parametrize(
    ("typed", "likely"),
    [
        *(
            (typo, "ACDF3467")
            for typo in ("ACDF3461", "CADF3467", "acdf346", "コードはＡＣＤＦＦ３４６７です", "A0DF3487")
        ),
        *((other, "") for other in ("ACDF", "AAAAAAAA", "A0D03487", "")),
    ],
)
def test_a_typo_or_two_leads_to_the_likely_code(typed, likely):
    assert likely_code(typed, KNOWN) == likely


def test_new_codes_match_only_themselves():
    codes = new_codes(500, KNOWN)
    assert [code_in(code.lower(), {*codes}) for code in codes] == codes
    assert [claim.code for claim in pasted_codes("ACDF3467、hjkm9xya\r\n\nACDF 3467\nわからない", KNOWN)] == [
        "ACDF3467",
        "HJKM9XYA",
        "ACDF3467",
        "",
    ]


@pytest.mark.parametrize(
    ("content", "workers"),
    [
        (
            "作業ID,作業者,作業者ページURL,承認日時,1. 完了コード\r\n"
            "1,髙橋,u/1,,acdf3467\r\n2,佐藤,u/2,,なし\r\n",
            ["u/1", "u/2"],
        ),
        ("結果一覧\nコメント\t回答\t作業者\nよい\tACDF3467\t甲\n\t???\t乙\n", ["甲", "乙"]),
        ("ACDF3467\nZZZZ\n", ["", ""]),
    ],
)
def test_result_files_need_no_particular_columns(content, workers):
    claims = read_result_file(io.BytesIO(content.encode("cp932")), "結果.csv", KNOWN)
    assert [(claim.code, claim.worker) for claim in claims] == list(
        zip(["ACDF3467", ""], workers, strict=True)
    )


def test_the_wrong_result_file_rejects_nobody():
    with pytest.raises(InputError, match="right file"):
        read_result_file(io.BytesIO(b"worker,code\na,QQQQ\n"), "a.csv", KNOWN)


def test_a_template_keeps_its_encoding_delimiter_and_other_columns():
    header = "設問ID(半角英数字20文字以内)\tチェック設問有無(0:無 1:有)\tリンク\t説明\r\n"
    layout = TaskFile.read(f"{header}x\t1\t\tリンク先で作業してください\r\n".encode("cp932"))
    filled = layout.filled(layout.column("リンク"), [("b1n1", "https://example.com/a")])
    assert filled.decode("cp932") == f"{header}b1n1\t0\thttps://example.com/a\tリンク先で作業してください\r\n"
    assert (
        TaskFile.usual("lancers").filled(0, [("b1n1", "https://example.com/a")])
        == b"url\r\nhttps://example.com/a\r\n"
    )
    with pytest.raises(InputError):
        TaskFile.read(b"\n")

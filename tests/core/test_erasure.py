import pytest
from hypothesis import given
from hypothesis import strategies as st

from pssa_core.erasure import Erased, Unit, barred_id_mark, body_of, needle, own_mark, text_marks
from pssa_core.post_ids import meant_ids, possible_ids
from pssa_core.text import normalize

LONG = "".join(f"第{number}の理由は待ち時間です。" for number in range(12))


@pytest.mark.parametrize(
    ("erased", "other", "is_copy"),
    [
        ("値段が高すぎる https://t.co/a", "値段が高すぎる https://t.co/b", True),
        ("値段が高すぎる https://t.co/a", "値段が 高すぎる", True),
        ("ＵＳＪは高い", "RT @a_b: usjは高い", True),
        ("最高", "RT @a: 最高", True),
        ("最高", "わかる QT @a: RT @b 最高", True),
        ("最高", "RT @a: 最高 https://t.c…", True),
        (LONG, f"RT @somebody: {LONG}"[:139] + "…", True),
        (LONG, f"RT @a: {LONG}"[:137] + "...", True),
        (LONG[:100] + " https://t.co/abc", f"RT @a: {LONG[:100]} htt…", True),
        ("最高", "今日は最高", False),
        ("最高", "RT @a: 最高ではない", False),
        ("RT @a: 最高", "最高", False),
        (LONG, LONG[:60] + "…", False),
        (LONG, f"RT @a: {LONG[:60]}{LONG[::-1]}"[:139] + "…", False),
        ("https://t.co/a", "https://t.co/b", False),
    ],
)
def test_what_is_a_copy(erased, other, is_copy):
    assert Erased(text_marks(normalize(erased))).covers("9", normalize(other)) == is_copy
    assert not is_copy or needle(normalize(erased)) in body_of(normalize(other))


@given(st.integers(1, 15), st.integers(0, 20), st.randoms())
def test_a_repost_is_recognised_wherever_it_is_cut(handle_length, extra, chance):
    text = "".join(chance.sample([chr(0x4E00 + number) for number in range(500)], 140 - extra))
    repost = f"RT @{'abcdefghijklmno'[:handle_length]}: {text}"
    cut = repost if len(repost) <= 140 else repost[:139] + "…"
    assert Erased(text_marks(normalize(text))).covers("9", normalize(cut))


def test_a_short_sentence_of_another_document_is_no_copy():
    assert not Erased(text_marks("最高。")).covers("9#1", "最高。", Unit.SENTENCE)


def test_a_barred_id_takes_the_copies_that_follow_it():
    erased = Erased([barred_id_mark("1")])
    assert [erased.covers(*row) for row in (("1", "高い"), ("2", "高い"), ("3", "安い"))] == [
        True,
        True,
        False,
    ]


def test_stored_marks_never_change():
    assert (barred_id_mark("1"), own_mark("upload3-line2", "高い"), text_marks("高い")) == (
        -8391467409224992980,
        759802027322833811,
        {-1003849530758852270},
    )


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a b", ["a b"]),
        ("5 6", ["5 6"]),
        ("7,8", ["7,8"]),
        ("１２ 34", ["12", "34"]),
        ("５ ６", ["5 6"]),
        ("5 6、9", ["5 6", "9"]),
        ('["12", "34"]', ["12", "34"]),
        ("\u200b12", ["12"]),
        ("12.0", ["12"]),
        ("ＩＤ： 12", ["12"]),
        ("'12", ["12"]),
        ('="12"', ["12"]),
        ("「12」", ["12"]),
        ("x.com/a/status/56", ["56"]),
        ("https://X.com/i/web/status/56/photo/1?s=20", ["56"]),
        ("mobile.twitter.com/a/statuses/56 x.com/b/status/57", ["56", "57"]),
        ("https://box.com/a/status/56", ["https://box.com/a/status/56"]),
        ("https://x.com/kept/status/1", ["https://x.com/kept/status/1"]),
        ("at://a/b", ["at://a/b"]),
        ('""', []),
    ],
)
def test_ids_as_people_write_them(written, meant):
    known = {"5 6", "7,8", "5", "6", "https://x.com/kept/status/1"}
    assert meant_ids(written, known, split=True) == meant
    assert set(meant) <= set(possible_ids(written, split=True))

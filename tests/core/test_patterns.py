import pytest
from hypothesis import given
from hypothesis import strategies as st

from pssa_core.corpus import Corpus
from pssa_core.errors import InputError
from pssa_core.learning.examples import having
from pssa_core.patterns import Pattern, typed_patterns
from pssa_core.plan import Combine, Filter, Stage
from pssa_core.prefilters import hits
from pssa_core.prefilters.patterns import PatternFilter, builtin_patterns
from pssa_core.prefilters.stage import StageFilter
from pssa_core.preview import sample_report, verdicts
from tests.support.posts import REQUEST, demo_examples


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("〜てほしい", "早く直してほしかった", "新しい傘がほしい"),
        ("～てほしい", "早く直してほしい", "ほしくじらを見て"),
        ("[動詞] べき", "列を分けるべきだ", "べき乗を習った"),
        ("［形容詞］　ので", "高いので買わない", "雨なので帰る"),
        ("ほう | 方 が いい", "休む方がいい", "あの方が来た"),
        ("値段〜高い", "値段がとても高かった", "高い値段"),
        ("楽", "楽に着いた", "音楽を聴く"),
        ("[命令] [文末]", "早く起きろ!", "起きろと言った"),
        ("ＵＳＪ", "usjに行く", "usに行く"),
    ],
)
def test_a_pattern_matches_words_and_their_forms(pattern, hit, miss):
    assert hits(PatternFilter([pattern]), [hit, miss, ""]).tolist() == [True, False, False]


@pytest.mark.parametrize("pattern", ["", "〜", "[どうし]", "[動詞", "a||b", "あ" * 201])
def test_an_unreadable_pattern_is_refused(pattern):
    with pytest.raises(InputError):
        Pattern(pattern)


def test_words_may_be_typed_with_commas():
    assert typed_patterns("改善、 要望\r\n\nため に|、\n改善") == ["改善", "要望", "ため に|、"]


@given(st.lists(st.text("直してほしい高ので。 ", max_size=12), min_size=1, max_size=6))
def test_a_match_depends_on_its_own_text_alone(texts):
    prefilter = PatternFilter(["て ほしい", "高い〜ので", "[文末] [動詞]", "て [文末]"])
    assert hits(prefilter, texts).tolist() == [hits(prefilter, [text])[0] for text in texts]
    assert {match.text for match in prefilter.matches(texts)} == set(hits(prefilter, texts).nonzero()[0])


def test_the_request_patterns_find_most_requests():
    passed = hits(PatternFilter(builtin_patterns("requests")), [example.text for example in demo_examples()])
    requests = having(demo_examples(), REQUEST)
    assert passed[requests].mean() > 0.7 > 0.15 > passed[~requests].mean()


def test_filters_combine():
    texts = ["高いので直してほしい", "直してほしい", "高いので帰る", "駅に着いた"]
    for combine, expected in ((Combine.ANY, [1, 1, 1, 0]), (Combine.ALL, [1, 0, 0, 0])):
        stage = Stage(1, 1, 0, filters=(Filter.REQUESTS, Filter.REASONS), combine=combine)
        assert StageFilter(stage, []).scores(texts).tolist() == expected


def test_the_preview_highlights_matches_and_tells_useful_entries_from_noise():
    prefilter = StageFilter(Stage(1, 1, 0, patterns=("てほしい",)), ["楽"])
    corpus = Corpus([*["直してほしかった"] * 6, *["音楽を聴く"] * 5, "駅"])
    report = sample_report(prefilter, corpus)
    assert report.hits[0] == [("直し", False), ("てほしかっ", True), ("た", False)]
    assert (report.misses, report.entries) == ([[("駅", False)]], [("てほしい", 6 / 12), ("楽", 5 / 12)])
    useful, noisy = vars(verdicts([prefilter], corpus, hits(PatternFilter(["直す"]), corpus))).values()
    assert [(each.entry, each.positives, each.labelled) for each in useful + noisy] == [
        ("てほしい", 6, 6),
        ("楽", 0, 5),
    ]


def test_a_pattern_is_no_regular_expression_and_never_backtracks():
    texts = ["a" * 9999 + "!", "猫と犬、" * 2500]
    patterns = ["(a+)+$", "〜".join(["[名詞]"] * 38 + ["鳥"]), "〜".join(["[名詞]"] * 38 + ["犬"])]
    assert PatternFilter(patterns).each(texts).tolist() == [[False, False, False], [False, False, True]]

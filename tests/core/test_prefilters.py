from concurrent.futures import ThreadPoolExecutor

import ipadic
import pytest

from pssa_core.domains import KeywordDomains
from pssa_core.errors import InputError
from pssa_core.morphology import Analyzer
from pssa_core.plan import PAPER_STAGES, Matching, Stage
from pssa_core.prefilters import hits
from pssa_core.prefilters.dictionary import DictionaryFilter
from pssa_core.prefilters.stage import StageFilter
from pssa_core.readers.dictionary import builtin_dictionary
from pssa_core.text import normalize
from tests.support.posts import demo_labels


@pytest.mark.parametrize(
    ("entry", "text", "by_substring", "by_base_form"),
    [
        ("高い", "値段が高い", True, True),
        ("高い", "値段が高かった", False, True),
        ("楽", "音楽を聴く", True, False),
        ("楽", "移動が楽だ", True, True),
        ("気 に 入る", "とても気に入った", False, True),
        ("気 に 入る", "気に入ると思う", True, True),
        ("便利 だ", "便利な機能", False, True),
        ("ＧＯＯＤ", "これはGood", True, True),
        ("高い", "駅に着いた", False, False),
    ],
)
def test_matching(entry, text, by_substring, by_base_form):
    results = [hits(DictionaryFilter([entry], matching=way), [normalize(text)])[0] for way in Matching]
    assert results == [by_substring, by_base_form]


def test_the_papers_stages_narrow_the_dictionary():
    entries = ["高い", "親切", "呆れる", "呆れ た"]
    kept = [
        DictionaryFilter(entries, parts_of_speech=stage.parts_of_speech).entries for stage in PAPER_STAGES
    ]
    assert kept == [entries, ["高い", "親切", "呆れ た"], ["高い", "呆れ た"]]


def test_minimum_length_is_inclusive():
    texts = ["高い".ljust(length, "0") for length in (70, 71)]
    assert hits(StageFilter(Stage(1, 1, 0, min_length=71), ["高い"]), texts).tolist() == [False, True]


@pytest.mark.parametrize("matching", Matching)
def test_blank_entries_match_nothing(matching):
    assert not hits(DictionaryFilter(["", " ", "〜"], matching=matching), ["高い", ""]).any()


def test_the_builtin_dictionary_is_large_and_its_hits_hold_more_opinions():
    entries = builtin_dictionary()
    assert len(set(map(normalize, entries))) == len(entries) >= 1500
    passed = hits(DictionaryFilter(entries), [normalize(text) for text in demo_labels()])
    opinions = [labels != ["その他"] for labels in demo_labels().values()]
    assert passed[opinions].mean() > 1.5 * passed.mean()


def test_an_analyzer_can_be_shared_by_threads():
    analyzer, texts = Analyzer(), list(demo_labels())
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(analyzer.morphemes, texts)) == list(map(analyzer.morphemes, texts))


def test_analysis_goes_on_past_nul_and_commas():
    assert [morpheme.base for morpheme in Analyzer().morphemes("駅\0高かった,")][-3:] == ["高い", "た", ","]


def test_a_mecab_dictionary_is_a_folder(tmp_path):
    (tmp_path / "my dictionary").symlink_to(ipadic.DICDIR)
    assert Analyzer(tmp_path / "my dictionary").morphemes("高かった")[0].base == "高い"
    with pytest.raises(InputError, match=r"sys\.dic"):
        Analyzer(tmp_path).morphemes("高い")


def test_the_first_listed_domain_wins():
    domains = KeywordDomains({"宿": ["ホテル", "ＳＰＡ"], "食": ["ホテルのカレー", "カレー"]})
    texts = ["カレーとホテル", "ホテルのカレー", "Spaに行く", "カレー", "観覧車"]
    assert [domains.domain(normalize(text)) for text in texts] == ["宿", "宿", "宿", "食", ""]

"""Patterns for a sentence's mood.

Japanese has no future tense. It marks the past, and leaves the future to mood and to the kind of verb.
"""

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.prefilters.patterns import PatternFilter

# What may stand between a sentence's predicate and its end.
_END = "[文末]|[助詞-終助詞]|[記号]|のだ|んだ|のです|んです|のである|けど|が[助詞-接続助詞]"
MOODS = {
    "past": [f"た[助動詞]|たっけ {_END}", "た です|の|ん|もの|こと 〜 [文末]"],
    "state": [
        f"て|で いる|います|いない|いません|ある|あります {_END}",
        f"てる|ある|あります|ない[形容詞] {_END}",
    ],
    "description": [f"[形容詞]|[名詞] だ|です|である {_END}", f"[形容詞] {_END}"],
    "action": [f"[動詞-自立] ます {_END}", f"する|行く|なる|来る|始まる|始める|やる|帰る|出る|買う {_END}"],
    "will": [
        "[未然] う|よう と 思う|考える|決める|誓う",
        f"[未然] う|よう {_END}|っと",
        "つもり|予定",
        "こと に する",
    ],
    "wish": [
        f"[動詞] たい {_END}|です|もの|と",
        "ます ように",
        "たら|ば|と いい|良い な|なあ|なぁ|です|と",
        "楽しみ",
    ],
    "trying": ["て|で みる|いく|行く|おく たい|う|よう|ます|ください", "頑張る|がんばる|目指す"],
    "guess": [
        "[動詞] だろう|でしょう|はず|かも|に違いない|のでは|んじゃ",
        "[連用] そう だ|です|[文末]",
        "こと だろう|でしょう",
    ],
    "change": [
        "て|で いく|行く|ゆく|くる|しまう だろう|でしょう|の|ん|かも|と|はず",
        "なる だろう|でしょう|かも|の|ん|はず|そう",
        "日|時代 が|は|も 来る|くる|近い",
    ],
    "call": ["ましょう|ませんか", "て|で ください|下さい|ほしい|欲しい", "て は どう|いかが"],
    "duty": ["なければ|なきゃ|なくちゃ|なくては|ねば", "ないと いけない|[文末]|な"],
    "condition": ["[仮定]", "たら|なら"],
    "quoted past": [
        "たい|う|よう と 思う|考える た|て|ました",
        "たかった|つもりだった|予定だった|はずだった",
    ],
    "narration": ["た[助動詞]"],
}


def moods(corpus: Corpus, patterns: dict[str, list[str]]) -> NDArray[np.bool_]:
    """Return the hits, with a row for each text and a column for each group of patterns."""
    hits = PatternFilter(pattern for group in patterns.values() for pattern in group).each(corpus)
    group_starts = np.cumsum([0, *map(len, patterns.values())])[:-1]
    return np.logical_or.reduceat(hits, group_starts, axis=1)

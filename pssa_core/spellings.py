"""The ways in which one word can be typed: at either width, and in either case."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_TILDES = "~～〜"
_WIDE_AND_NARROW = [chr(code) for code in range(0xFF01, 0xFFA0)]
_VOICING_MARKS = "ﾞﾟ"


def folded(word: str) -> str:
    """Return the word in one width and one case. Unlike `normalize`, this loses no character."""
    usual = re.sub(r"[\uff01-\uff9f]+", lambda run: unicodedata.normalize("NFKC", run[0]), word)
    return unicodedata.normalize("NFC", usual).lower().replace("〜", "~")


def any_spelling(word: str) -> str:
    """Return a regular expression for every spelling of the word, which Python and PostgreSQL read alike."""
    return "".join(map(_any_form, folded(word)))


def _any_form(character: str) -> str:
    forms = {character, character.upper(), *_other_widths().get(character, ())}
    alternatives = "|".join(map(re.escape, sorted(forms)))
    return f"(?:{alternatives})"


@cache
def _other_widths() -> dict[str, list[str]]:
    voiced = [kana + mark for kana in _WIDE_AND_NARROW for mark in _VOICING_MARKS]
    spellings = defaultdict(list)
    for spelling in (*_TILDES, *_WIDE_AND_NARROW, *voiced):
        spellings[folded(spelling)].append(spelling)
    return spellings

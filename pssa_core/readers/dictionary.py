"""Dictionaries: one entry a line, in the published layouts."""

import re
import unicodedata
from importlib.resources import files
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.lines import read_lines
from pssa_core.text import normalize, storable

MAX_ENTRY_LENGTH = 100

_POLARITY = re.compile(r"(ポジ|ネガ)[（(].*")  # first column of Tohoku University's 用言編
_HEADING = re.compile(
    r"単?語句?|見出し語?|(評価)?表現|キーワード|極性|.*辞書.*|(key)?words?|entry|entries|terms?",
    re.IGNORECASE,
)
_PART_OF_SPEECH = re.compile(r"\+(名|動|形容|副|助|助動|連体|接続|接頭|感動)詞\S*|\+記号\S*")


def read_dictionary(file: IO[bytes]) -> list[str]:
    """Distinct entries, with any spaces between morphemes kept. Lines that start with "# " are comments."""
    entries: list[str] = []
    has_list = False
    for number, line in enumerate(read_lines(file), 1):
        line = unicodedata.normalize("NFC", storable(line))
        cells = (cell.strip().strip('"') for cell in re.split("[\t,;]", line))
        entry = next((cell for cell in cells if not _POLARITY.fullmatch(cell)), "")
        entry = " ".join(_PART_OF_SPEECH.sub("", entry).split())
        if line.startswith("# ") or (not entries and _HEADING.fullmatch(entry)) or not normalize(entry):
            continue
        has_list |= bool(re.search(r"[,;、，]\s*\w", line))
        if len(entry) > MAX_ENTRY_LENGTH:
            raise InputError(
                gettext_noop("Line %(line)s is too long for a dictionary entry. Write one entry a line."),
                line=number,
            )
        entries.append(entry)
    if not entries:
        raise InputError(gettext_noop("The dictionary has no entries. Write one entry a line."))
    if len(entries) == 1 and has_list:
        raise InputError(gettext_noop("The dictionary is a list on one line. Write one entry a line."))
    return list(dict.fromkeys(entries))


def builtin_dictionary() -> list[str]:
    """The general evaluative dictionary that ships with PSSA."""
    with files("pssa_core").joinpath("data/evaluative.txt").open("rb") as file:
        return read_dictionary(file)

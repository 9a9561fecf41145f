"""Read dictionaries that have one entry a line, in the published layouts."""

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
_LIST = re.compile(r"[,;、，]\s*\w")


def read_dictionary(file: IO[bytes]) -> list[str]:
    """Return the distinct entries, with any spaces between morphemes. A comment starts with "# "."""
    entries: list[str] = []
    has_list = False
    for number, line in enumerate(read_lines(file), 1):
        line = unicodedata.normalize("NFC", storable(line))
        entry = _entry_in(line)
        is_heading = not entries and _HEADING.fullmatch(entry)
        if line.startswith("# ") or is_heading or not normalize(entry):
            continue
        if _LIST.search(line):
            has_list = True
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
    """Return the general evaluative dictionary that ships with PSSA."""
    with files("pssa_core").joinpath("data/evaluative.txt").open("rb") as file:
        return read_dictionary(file)


def _entry_in(line: str) -> str:
    """Return the first cell that is not a polarity, without its parts of speech."""
    cells = (cell.strip().strip('"') for cell in re.split("[\t,;]", line))
    entry = next((cell for cell in cells if not _POLARITY.fullmatch(cell)), "")
    return " ".join(_PART_OF_SPEECH.sub("", entry).split())

"""Completion codes, and the lists in which workers hand them in."""

import io
import re
import secrets
import unicodedata
from collections.abc import Callable, Collection
from itertools import islice
from typing import IO, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, Row, read_rows
from pssa_core.text import storable

LENGTH = 8
MOST_CLAIMS = 20_000
_MOST_TYPOS = 2  # A made-up code comes this close to one of 5,000 real ones about once in 500 tries.
_LETTERS = "ACDFHJKMNPRTUVWXY"  # none that is taken for a digit
_DIGITS = "34679"  # none that is taken for a letter
_MAX_LENGTH_SEARCHED = 500
_MAX_LENGTH_KEPT = 200
_MAX_STATUS_LENGTH = 20
_SEPARATORS = re.compile(r"[\s\-‐-―−ー_\u200b]")
# In order of preference.
_WORKER = (
    "作業者ページURL",
    "Participant id",
    "作業者ID",
    "ワーカーID",
    "ユーザーID",
    "ランサーID",
    "worker_id",
)
_WORKER_NAME = (
    *("作業者", "作業者名", "ワーカー", "ワーカー名", "ランサー", "ランサー名", "ユーザー名"),
    *("氏名", "名前", "ニックネーム", "worker", "name"),
)
_TASK = ("作業ID", "Submission id", "回答ID", "task_id")
_Each = TypeVar("_Each")


class HandedIn(NamedTuple):
    """This is one row of a result file, or one pasted code."""

    line: int
    typed: str
    code: str  # the known one that it holds, or ""
    worker: str = ""  # as the platform knows them
    task: str = ""
    given_link: str = ""  # the name of the link that the platform gave them
    name: str = ""  # the worker's, where the file has it beside their id
    status: str = ""  # of the submission on Prolific


def new_codes(count: int, taken: Collection[str]) -> list[str]:
    """Each starts with a letter, so that no spreadsheet takes it for a number."""
    codes: set[str] = set()
    while len(codes) < count:
        rest = [secrets.choice(_LETTERS + _DIGITS) for _ in range(LENGTH - 1)]
        code = secrets.choice(_LETTERS) + "".join(rest)
        if code not in taken:
            codes.add(code)
    return list(codes)


def code_in(text: str, known: Collection[str]) -> str:
    """Return the known code in the text, whatever its width, case and spacing, and whatever came with it."""
    plain = _plain(text)
    windows = (plain[start : start + LENGTH] for start in range(len(plain)))
    return next((code for code in (plain, *windows) if code in known), "")


def likely_code(text: str, known: Collection[str]) -> str:
    """Return the known code that the text misses by a typo or two, or ""."""
    words = [word for word in re.findall("[0-9A-Z]+", _plain(text)) if abs(len(word) - LENGTH) <= _MOST_TYPOS]
    near = [
        (typos, code)
        for word in words
        for code, typos, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=_MOST_TYPOS)
    ]
    _, nearest = min(near, default=(0, ""))
    return nearest


def pasted_codes(text: str, known: Collection[str]) -> list[HandedIn]:
    """Read one code a line, or several with commas or spaces between."""
    rows = []
    for number, line in enumerate(_limited(list(io.StringIO(text, newline=None))), 1):
        for typed in _typed_codes(line, known):
            rows.append(HandedIn(number, storable(typed[:_MAX_LENGTH_KEPT]), code_in(typed, known)))
    return _limited(rows)


def read_result_file(
    file: IO[bytes], name: str, known: Collection[str], link_in: Callable[[str], str] = lambda cell: ""
) -> list[HandedIn]:
    """Read a platform's result file. Its columns vary, so the codes and links are found by their values.

    `link_in` returns the name of the link that a cell holds, or "".
    """
    rows = _result_rows(file, name, known)
    width = len(rows[0].header) if rows else 0
    columns = [[_text_at(row, place) for row in rows] for place in range(width)]
    typed = _column_with_most(columns, lambda cell: code_in(cell, known))
    typed = typed or _column_with_most(columns, lambda cell: likely_code(cell, known))
    if not typed:
        raise InputError(
            gettext_noop(
                "No column holds a completion code of this project. Check that it is the right file."
            )
        )
    links = _column_with_most([each for each in columns if each is not typed], link_in) or [""] * len(rows)
    return [
        HandedIn(
            line=row.post.line,
            typed=text[:_MAX_LENGTH_KEPT],
            code=code_in(text, known),
            worker=_cell(row, _WORKER) or _cell(row, _WORKER_NAME),
            task=_cell(row, _TASK),
            given_link=link_in(link),
            name=_cell(row, _WORKER_NAME) if _cell(row, _WORKER) else "",
            status=_cell(row, ("Status",)).upper()[:_MAX_STATUS_LENGTH] if row.has("Participant id") else "",
        )
        for row, text, link in zip(rows, typed, links, strict=True)
    ]


def _typed_codes(line: str, known: Collection[str]) -> list[str]:
    """Split a line only if it holds several codes, since one code may be typed with spaces."""
    parts = [part for part in re.split(r"[\s,，、;]+", line) if part]
    if len(parts) > 1:
        codes = [part for part in parts if code_in(part, known) or likely_code(part, known)]
        if len(codes) > 1:
            return parts
    return [line.strip()] if line.strip() else []


def _result_rows(file: IO[bytes], name: str, known: Collection[str]) -> list[Row]:
    all_rows = read_rows(file, name, Columns(optional=True))
    rows = _limited(list(islice(all_rows, MOST_CLAIMS + 1)))
    if rows and any(code_in(cell, known) for cell in rows[0].header):
        # The file has no header, so its first row was taken for one.
        post, header, _ = rows[0]
        rows.insert(0, Row(post._replace(line=1), header, cells=header))
    return rows


def _plain(text: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", text[:_MAX_LENGTH_SEARCHED])).upper()


def _text_at(row: Row, place: int) -> str:
    return storable(str(row.cells[place] or "")) if place < len(row.cells) else ""


def _column_with_most(columns: list[list[str]], find: Callable[[str], str]) -> list[str] | None:
    counts = [len(list(filter(find, column))) for column in columns]
    return columns[counts.index(max(counts))] if any(counts) else None


def _cell(row: Row, names: tuple[str, ...]) -> str:
    return storable(str(row.get(*names) or "").strip()[:_MAX_LENGTH_KEPT])


def _limited(rows: list[_Each]) -> list[_Each]:
    if len(rows) > MOST_CLAIMS:
        raise InputError(gettext_noop("Check at most %(limit)s codes at a time."), limit=MOST_CLAIMS)
    return rows

"""Completion codes, and the claims that workers make with them."""

import io
import re
import secrets
import unicodedata
from collections.abc import Collection
from itertools import islice
from typing import IO, NamedTuple, TypeVar

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, Row, read_rows

LENGTH = 8
MOST_CLAIMS = 20_000
_LETTERS = "ACDFHJKMNPRTUVWXY"  # none that is taken for a digit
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
_WORKER_NAME = ("作業者", "作業者名", "ワーカー", "ランサー", "ユーザー名", "worker")
_TASK = ("作業ID", "Submission id", "回答ID", "task_id")
_Each = TypeVar("_Each")


class Claim(NamedTuple):
    line: int
    typed: str
    code: str  # the known one that it holds, or ""
    worker: str  # as the platform knows them, or ""
    task: str


def new_codes(count: int, taken: Collection[str]) -> list[str]:
    """Each starts with a letter, so that no spreadsheet takes it for a number."""
    codes: set[str] = set()
    while len(codes) < count:
        code = secrets.choice(_LETTERS) + "".join(
            secrets.choice(_LETTERS + "34679") for _ in range(LENGTH - 1)
        )
        if code not in taken:
            codes.add(code)
    return list(codes)


def code_in(text: str, known: Collection[str]) -> str:
    """Whatever its width, case and spacing, and whatever was pasted with it."""
    plain = _SEPARATORS.sub("", unicodedata.normalize("NFKC", text[:500])).upper()
    windows = (plain[start : start + LENGTH] for start in range(len(plain)))
    return next((code for code in (plain, *windows) if code in known), "")


def pasted_claims(text: str, known: Collection[str]) -> list[Claim]:
    """One a line, or several with commas or spaces between."""
    claims = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        parts = [part for part in re.split(r"[\s,，、;]+", line) if part]
        for typed in parts if sum(bool(code_in(part, known)) for part in parts) > 1 else [line.strip()]:
            claims += [Claim(number, typed[:200], code_in(typed, known), "", "")] if typed else []
    return _limited(claims)


def read_claims(file: IO[bytes], name: str, known: Collection[str]) -> list[Claim]:
    """A platform's result file. Its columns vary, so the codes are in whichever holds the most known ones."""
    rows = _limited(list(islice(read_rows(file, name, Columns(optional=True)), MOST_CLAIMS + 1)))
    if rows and any(code_in(cell, known) for cell in rows[0].header):  # The file has no header.
        rows.insert(0, rows[0]._replace(post=rows[0].post._replace(line=1), cells=rows[0].header))
    width = len(rows[0].header) if rows else 0
    cells = [[str(cell or "") for cell in (*row.cells, *[""] * width)][:width] for row in rows]
    codes = [[code_in(cell, known) for cell in own] for own in cells]
    found = [sum(map(bool, column)) for column in zip(*codes, strict=True)]
    if not any(found):
        raise InputError(
            gettext_noop(
                "No column holds a completion code of this project. Check that it is the right file."
            )
        )
    at = found.index(max(found))
    return [
        Claim(
            row.post.line,
            own[at][:200],
            code[at],
            _cell(row, _WORKER) or _cell(row, _WORKER_NAME),
            _cell(row, _TASK),
        )
        for row, own, code in zip(rows, cells, codes, strict=True)
    ]


def _cell(row: Row, names: tuple[str, ...]) -> str:
    return str(row.get(*names) or "").strip()[:200]


def _limited(claims: list[_Each]) -> list[_Each]:
    if len(claims) > MOST_CLAIMS:
        raise InputError(gettext_noop("Check at most %(limit)s codes at a time."), limit=MOST_CLAIMS)
    return claims

"""Read JSON objects that come one a line, in an array, or one after another."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import Columns, Row
from pssa_core.readers.lines import read_pieces
from pssa_core.readers.services import Record, flattened

MAX_OBJECT_LENGTH = 64_000_000
# Numbers stay as written: a 19-digit id must never pass through a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_START = re.compile(r"\s*(?:window\.[\w.]+\s*=)?")  # X's archive is a script.
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_NEAR_THE_END = 10  # of what has been read, where a fault may only be a token cut in two


def read_json(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    @lru_cache(maxsize=100)  # Most objects of a file have the same keys.
    def locate(keys: tuple[str, ...]) -> list[int | None]:
        return columns.locate(keys, line)

    for line, value in json_objects(file):
        try:
            records = list(flattened(value))
        except (AttributeError, LookupError, TypeError, RecursionError):
            raise InputError(
                gettext_noop("Line %(line)s looks like a service's export, but lacks the usual fields."),
                line=line,
            ) from None
        for record, kind in records:
            keys = tuple(record)
            values = ["" if at is None else _value(record, keys[at], line) for at in locate(keys)]
            yield Row(columns.post(line, values, kind), keys, list(record.values()))


def json_objects(file: IO[bytes]) -> Iterator[tuple[int, Record]]:
    """Yield each object with the line on which it starts. Only one is in memory at a time."""
    pieces = read_pieces(file)
    text = next(pieces, "")  # the part of the file that is in memory
    at = _end_of(_START, text, 0)
    line = 1
    counted_to = 0  # the place in `text` that `line` is the line of
    in_array = False
    file_has_ended = False
    while (at := _end_of(_BETWEEN, text, at)) < len(text) or not file_has_ended:
        line += text.count("\n", counted_to, at)
        counted_to = at
        if text.startswith("]" if in_array else "[", at):
            in_array = not in_array
            at += 1
            continue
        try:
            value, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            if file_has_ended or not _may_be_cut_short(error):
                raise _invalid(_line_of_fault(error, at, line)) from None
            text, file_has_ended = _read_further(text[at:], pieces, line)
            at = counted_to = 0
            continue
        except RecursionError:
            raise _invalid(line) from None
        if not isinstance(value, dict):
            raise _invalid(line)
        yield line, value
    if in_array:
        raise _invalid(line)


def _may_be_cut_short(error: json.JSONDecodeError) -> bool:
    return error.pos > len(error.doc) - _NEAR_THE_END or error.msg.startswith("Unterminated")


def _line_of_fault(error: json.JSONDecodeError, start: int, first_line: int) -> int:
    """Return the fault's own line, or the object's first line if the object is never finished."""
    if not error.doc[error.pos :].strip():
        return first_line
    return first_line + error.doc.count("\n", start, error.pos)


def _read_further(text: str, pieces: Iterator[str], line: int) -> tuple[str, bool]:
    """Return the text made twice as long, so that a large object is seldom parsed again.

    The second value says whether the file has ended.
    """
    if len(text) > MAX_OBJECT_LENGTH:
        raise InputError(
            gettext_noop("Line %(line)s starts a JSON object that is too large. Write one post a line."),
            line=line,
        )
    parts = [text]
    added = 0
    for piece in pieces:
        parts.append(piece)
        added += len(piece)
        if added > len(text):
            return "".join(parts), False
    return "".join(parts).removesuffix("\0"), True  # A NUL at the very end does no harm.


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _invalid(line: int) -> InputError:
    return InputError(gettext_noop("Line %(line)s is not valid JSON, or not an object in braces."), line=line)


def _value(record: dict[str, Any], key: str, line: int) -> str:
    value = record[key]
    if not isinstance(value, str | None):
        raise InputError(
            gettext_noop("Line %(line)s: “%(column)s” must be a string or a number."), line=line, column=key
        )
    return value or ""

"""JSON objects: one a line, in an array, or one after another."""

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
    locate = lru_cache(maxsize=100)(lambda keys: columns.locate(keys, line))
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
    """Each with the line on which it starts. Only one is in memory at a time."""
    pieces = read_pieces(file)
    text, line, in_array, ended = next(pieces, ""), 1, False, False
    at, counted = _end_of(_START, text, 0), 0
    while (at := _end_of(_BETWEEN, text, at)) < len(text) or not ended:
        line, counted = line + text.count("\n", counted, at), at
        if text[at : at + 1] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        try:
            value, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            cut_short = error.pos > len(text) - _NEAR_THE_END or error.msg.startswith("Unterminated")
            if ended or not cut_short:
                unfinished = not text[error.pos :].strip()
                raise _invalid(line if unfinished else line + text.count("\n", at, error.pos)) from None
            text, at, counted = _longer(text[at:], pieces, line), 0, 0
            ended = text.endswith("\0")
            text = text.removesuffix("\0")
            continue
        except RecursionError:
            raise _invalid(line) from None
        if not isinstance(value, dict):
            raise _invalid(line)
        yield line, value
    if in_array:
        raise _invalid(line)


def _longer(text: str, pieces: Iterator[str], line: int) -> str:
    """Twice as long, so that a large object is not parsed too often. NUL marks the file's end."""
    if len(text) > MAX_OBJECT_LENGTH:
        raise InputError(
            gettext_noop("Line %(line)s starts a JSON object that is too large. Write one post a line."),
            line=line,
        )
    parts, size = [text], 0
    while size <= len(text) and parts[-1] != "\0":
        parts.append(next(pieces, "\0"))
        size += len(parts[-1])
    return "".join(parts)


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

"""One JSON object a line."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import Columns, Row, raw_post
from pssa_core.readers.lines import read_lines

# Numbers stay as written: a 19-digit id must never pass through a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def read_jsonl(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    locate = lru_cache(maxsize=100)(lambda keys: columns.locate(keys, number))
    for number, line in enumerate(read_lines(file), 1):
        if line.strip():
            record = _record(line, number)
            keys = tuple(record)
            values = ["" if at is None else _value(record, keys[at], number) for at in locate(keys)]
            yield Row(raw_post(number, *values), keys, list(record.values()))


def _record(line: str, number: int) -> dict[str, Any]:
    try:
        record = _DECODER.decode(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError(
            gettext_noop("Line %(line)s is not valid JSONL: each line must be one whole JSON object."),
            line=number,
        )
    return record


def _value(record: dict[str, Any], key: str, number: int) -> str:
    value = record[key]
    if not isinstance(value, str | None):
        raise InputError(
            gettext_noop("Line %(line)s: “%(column)s” must be a string or a number."), line=number, column=key
        )
    return value or ""

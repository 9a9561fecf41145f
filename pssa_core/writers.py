"""Write batches of rows as JSONL or CSV, one piece of text a batch."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence

Batches = Iterable[Sequence[Sequence[object]]]

_FORMULA_STARTS = (*"=+-@", *"＝＋－＠")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_jsonl(columns: Sequence[str], batches: Batches) -> Iterator[str]:
    for batch in batches:
        text = "".join([_encode(dict(zip(columns, row, strict=True))) + "\n" for row in batch])
        # JSON allows these raw, but many readers take them for line breaks.
        yield text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")


def write_csv(columns: Sequence[str], batches: Batches) -> Iterator[str]:
    """Starts with the byte order mark that makes Japanese Excel read UTF-8."""
    yield "\ufeff" + _csv([columns])
    yield from map(_csv, batches)


def _csv(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = ",".join(value)
    if isinstance(value, str):
        # The apostrophe keeps a spreadsheet from running the text as a formula.
        return "'" + value if value.lstrip().startswith(_FORMULA_STARTS) else value
    return str(value).lower() if isinstance(value, bool) else value

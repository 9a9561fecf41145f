"""Read posts from the files that users bring."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import Columns, RawPost
from pssa_core.readers.delimited import read_delimited
from pssa_core.readers.jsonl import read_jsonl
from pssa_core.readers.lines import read_lines

__all__ = ["READERS", "Columns", "RawPost", "read_posts"]

READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,  # Excel's "Unicode text"
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
}


def read_posts(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[RawPost]:
    """Stream a file's posts. A fault raises InputError, naming the line and the cause."""
    reader = READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise InputError(
            gettext_noop("%(name)s is not a CSV or JSONL file. In Excel, save it as “CSV UTF-8”."), name=name
        )
    return reader(read_lines(file), columns or Columns())

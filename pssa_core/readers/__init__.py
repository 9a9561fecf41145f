"""Read posts from the files that users bring."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO, cast

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import MAX_UNPACKED_BYTES, Columns, RawPost, Row, too_large
from pssa_core.readers.delimited import read_delimited
from pssa_core.readers.excel import read_excel
from pssa_core.readers.jsonl import read_jsonl

__all__ = ["READERS", "Columns", "RawPost", "Row", "read_posts", "read_rows"]

READERS: dict[str, Callable[[IO[bytes], Columns], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,  # Excel's "Unicode text"
    ".xlsx": read_excel,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
}


def read_rows(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[Row]:
    """Stream a file's rows. A fault raises InputError, naming the line and the cause."""
    path = PurePath(name.lower())
    if path.suffix == ".gz":
        return _read_gzip(file, path.stem, columns)
    if path.suffix not in READERS:
        raise InputError(
            gettext_noop("%(name)s is not a CSV, Excel (.xlsx) or JSONL file. Save it as one of those."),
            name=name,
        )
    return READERS[path.suffix](file, columns or Columns())


def read_posts(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[RawPost]:
    return (row.post for row in read_rows(file, name, columns))


def _read_gzip(file: IO[bytes], name: str, columns: Columns | None) -> Iterator[Row]:
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as unpacked:
            if unpacked.seek(MAX_UNPACKED_BYTES) == MAX_UNPACKED_BYTES:
                raise too_large()
            unpacked.seek(0)
            yield from read_rows(cast(IO[bytes], unpacked), name, columns)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(
            gettext_noop("The compressed file is damaged or cut short. Make it again.")
        ) from None

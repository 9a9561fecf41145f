"""Read posts from the files that users bring."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.archives import read_gzip, read_zip
from pssa_core.readers.columns import Columns, RawPost, Row
from pssa_core.readers.delimited import read_delimited, read_text
from pssa_core.readers.excel import read_excel
from pssa_core.readers.json_records import read_json

__all__ = ["ENDINGS", "Columns", "RawPost", "Row", "read_posts", "read_rows"]

_READERS: dict[str, Callable[[IO[bytes], Columns], Iterator[Row]]] = {
    **dict.fromkeys([".csv", ".tsv"], read_delimited),
    **dict.fromkeys([".json", ".jsonl", ".ndjson", ".js"], read_json),
    ".txt": read_text,
    ".xlsx": read_excel,
}
MOST_ROWS = 10_000_000
ENDINGS = [*_READERS, ".gz", ".zip"]


def read_rows(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[Row]:
    """Stream a file's rows. A fault raises InputError, naming the line and the cause."""
    path, read = PurePath(name.lower()), partial(_read_unpacked, columns=columns or Columns())
    if path.suffix == ".zip":
        rows = read_zip(file, _READERS, read)
    else:
        rows = read_gzip(file, path.stem, read) if path.suffix == ".gz" else read(file, name)
    yield from islice(rows, MOST_ROWS)
    if next(rows, None):
        raise InputError(
            gettext_noop("The file has over %(limit)s rows. Split it into several files."), limit=MOST_ROWS
        )


def read_posts(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[RawPost]:
    return (row.post for row in read_rows(file, name, columns))


def _read_unpacked(file: IO[bytes], name: str, columns: Columns) -> Iterator[Row]:
    if (ending := PurePath(name.lower()).suffix) not in _READERS:
        raise InputError(
            gettext_noop("%(name)s is not a CSV, Excel (.xlsx), JSON or text file. Save it as one of those."),
            name=name,
        )
    return _READERS[ending](file, columns)

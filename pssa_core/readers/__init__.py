"""Read posts from the files that users bring. A new reader is a file here, and a line in `READERS`."""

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

Reader = Callable[[IO[bytes], Columns], Iterator[Row]]

# Each ending is also read inside a .gz or a .zip file.
READERS: dict[str, Reader] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".js": read_json,
    ".txt": read_text,
    ".xlsx": read_excel,
}
ENDINGS = [*READERS, ".gz", ".zip"]
MOST_ROWS = 10_000_000


def read_rows(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[Row]:
    """Stream a file's rows. A fault raises InputError, naming the line and the cause."""
    path = PurePath(name.lower())
    read = partial(_read_unpacked, columns=columns or Columns())
    if path.suffix == ".zip":
        rows = read_zip(file, READERS, read)
    elif path.suffix == ".gz":
        rows = read_gzip(file, path.stem, read)
    else:
        rows = read(file, name)
    yield from islice(rows, MOST_ROWS)
    if next(rows, None):
        raise InputError(
            gettext_noop("The file has over %(limit)s rows. Split it into several files."), limit=MOST_ROWS
        )


def read_posts(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[RawPost]:
    return (row.post for row in read_rows(file, name, columns))


def _read_unpacked(file: IO[bytes], name: str, columns: Columns) -> Iterator[Row]:
    ending = PurePath(name.lower()).suffix
    if ending not in READERS:
        raise InputError(
            gettext_noop("%(name)s is not a CSV, Excel (.xlsx), JSON or text file. Save it as one of those."),
            name=name,
        )
    return READERS[ending](file, columns)

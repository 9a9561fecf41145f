"""Read CSV with commas, tabs or semicolons, and text files with one post a line."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import LINES_BEFORE_HEADER, Columns, Row
from pssa_core.readers.lines import read_lines
from pssa_core.readers.services import unescaped
from pssa_core.text import DropReason
from pssa_core.writers import unguarded

_DELIMITERS = ",\t;"
# In twarc's CSV, these columns are filled for a repost and for a reply.
_TWARC_COLUMNS = {
    DropReason.REPOST: "referenced_tweets.retweeted.id",
    DropReason.REPLY: "referenced_tweets.replied_to.id",
}


def read_delimited(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    lines = read_lines(file)
    head = list(islice(lines, LINES_BEFORE_HEADER))
    if not "".join(head).strip():
        return
    skipped, delimiter = _find_header(head, columns)
    # A space that starts a cell belongs to the text, unless the header is typed that way too.
    spaced = f"{delimiter} " in head[skipped]
    rows = _rows(chain(head[skipped:], lines), delimiter, spaced, skipped)
    line, header = next(rows, (1, []))
    positions = columns.locate(header, line)
    text_position = positions[0] or 0
    references = {kind.value: header.index(name) for kind, name in _TWARC_COLUMNS.items() if name in header}
    for line, row in rows:
        # Surplus cells mean that a delimiter has cut a text, and missing ones that a line break has.
        if any(row[len(header) :]) or len(row) <= text_position:
            raise _wrong_width(line, len(row), len(header))
        values = [unguarded(row[at]) if at is not None and at < len(row) else "" for at in positions]
        kind = ""
        if references:
            values[0] = unescaped(values[0].replace("\\n", "\n"))
            kind = next((kind for kind, at in references.items() if at < len(row) and row[at]), "")
        yield Row(columns.post(line, values, kind), header, row)


def read_text(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    """Read one post a line, unless the file is a table, as Excel's "Unicode text" is."""
    lines = read_lines(file)
    head = [line for line in islice(lines, LINES_BEFORE_HEADER) if line.strip()]
    lines.close()
    file.seek(0)
    if head and _is_a_table(head, columns):
        yield from read_delimited(file, columns)
    else:
        yield from _one_post_a_line(file, columns, has_header=columns.names_text(head[:1]))


def _is_a_table(head: list[str], columns: Columns) -> bool:
    index, delimiter = _find_header(head, columns)
    header = _cells(head[index], delimiter)
    if columns.names_text(header) and len(header) > 1:
        return True
    return all("\t" in line.strip() for line in head)


def _one_post_a_line(file: IO[bytes], columns: Columns, *, has_header: bool) -> Iterator[Row]:
    texts = ((number, line.strip()) for number, line in enumerate(read_lines(file), 1) if line.strip())
    if has_header:
        next(texts, None)
    for number, text in texts:
        yield Row(columns.post(number, [text, "", "", ""]), ["text"], [text])


def _find_header(head: list[str], columns: Columns) -> tuple[int, str]:
    """Return which of a file's first lines is its header, and that line's delimiter."""
    delimiters = list(map(_likeliest_delimiter, head))
    index = columns.header_among(list(map(_cells, head, delimiters)))
    return index, delimiters[index]


def _likeliest_delimiter(line: str) -> str:
    return max(_DELIMITERS, key=lambda delimiter: len(_cells(line, delimiter)))


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    return next(reader, [])


def _rows(
    lines: Iterator[str], delimiter: str, spaced: bool, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not blank, each with the line on which it starts."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    start = skipped + 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield start, row
            start = skipped + reader.line_num + 1
    except csv.Error:
        raise InputError(
            gettext_noop(
                "Line %(line)s: a double quote is not closed, or text follows it. "
                "Write a double quote inside a cell twice."
            ),
            line=start,
        ) from None


def _wrong_width(line: int, cells: int, columns: int) -> InputError:
    return InputError(
        gettext_noop(
            "Line %(line)s has %(cells)s cells, but the header has %(columns)s. "
            "Put a text that holds commas or line breaks in double quotes."
        ),
        line=line,
        cells=cells,
        columns=columns,
    )

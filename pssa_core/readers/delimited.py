"""CSV, with commas, tabs or semicolons."""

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

_TWARC = {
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
    references = {kind.value: header.index(name) for kind, name in _TWARC.items() if name in header}
    for line, row in rows:
        # Surplus cells mean that a delimiter has cut a text, and missing ones that a line break has.
        if any(row[len(header) :]) or len(row) <= (positions[0] or 0):
            raise InputError(
                gettext_noop(
                    "Line %(line)s has %(cells)s cells, but the header has %(columns)s. "
                    "Put a text that holds commas or line breaks in double quotes."
                ),
                line=line,
                cells=len(row),
                columns=len(header),
            )
        values = [unguarded(row[at]) if at is not None and at < len(row) else "" for at in positions]
        kind = ""
        if references:
            values[0] = unescaped(values[0].replace("\\n", "\n"))
            kind = next((kind for kind, at in references.items() if at < len(row) and row[at]), "")
        yield Row(columns.post(line, values, kind), header, row)


def read_text(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    """One post a line, unless it is a table, as Excel's "Unicode text" is."""
    lines = read_lines(file)
    head = [line for line in islice(lines, LINES_BEFORE_HEADER) if line.strip()]
    lines.close()
    file.seek(0)
    skipped, delimiter = _find_header(head or [""], columns)
    header = _cells(head[skipped], delimiter) if head else []
    if (columns.names_text(header) and len(header) > 1) or (
        head and all("\t" in line.strip() for line in head)
    ):
        yield from read_delimited(file, columns)
        return
    numbered = ((number, line.strip()) for number, line in enumerate(read_lines(file), 1) if line.strip())
    for number, text in islice(numbered, bool(head and columns.names_text(head[:1])), None):
        yield Row(columns.post(number, [text, "", "", ""]), ["text"], [text])


def _find_header(head: list[str], columns: Columns) -> tuple[int, str]:
    delimiters = [max(",\t;", key=lambda candidate: len(_cells(line, candidate))) for line in head]
    index = columns.header_among(list(map(_cells, head, delimiters)))
    return index, delimiters[index]


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])


def _rows(
    lines: Iterator[str], delimiter: str, spaced: bool, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    """Rows that are not blank, each with the line on which it starts."""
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

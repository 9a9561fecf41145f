"""CSV, with commas, tabs or semicolons."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import Columns, RawPost, raw_post

_LINES_BEFORE_HEADER = 20


def read_delimited(lines: Iterator[str], columns: Columns) -> Iterator[RawPost]:
    head = list(islice(lines, _LINES_BEFORE_HEADER))
    if not "".join(head).strip():
        return
    skipped, delimiter = _find_header(head, columns)
    # A space that starts a cell belongs to the text, unless the header is typed that way too.
    spaced = f"{delimiter} " in head[skipped]
    rows = _rows(chain(head[skipped:], lines), delimiter, spaced, skipped)
    line, header = next(rows, (1, []))
    positions = columns.locate(header, line)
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
        yield raw_post(line, *[row[at] if at is not None and at < len(row) else "" for at in positions])


def _find_header(head: list[str], columns: Columns) -> tuple[int, str]:
    """The first line that names a text column, so that a title above it does no harm."""
    found = []
    for index, line in enumerate(head):
        splits = {delimiter: _cells(line, delimiter) for delimiter in ",\t;"}
        delimiter = max(splits, key=lambda candidate: len(splits[candidate]))
        if columns.has_text(splits[delimiter]):
            found.append((index, delimiter, sum(map(bool, splits[delimiter]))))
    if not found:
        return 0, ","
    # A title can itself read 投稿 or ツイート; a header of several columns below it is the real one.
    index, delimiter, _ = next((header for header in found if header[2] > 1), found[0])
    return index, delimiter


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

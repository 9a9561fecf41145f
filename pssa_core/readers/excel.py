"""Read the first sheet of an Excel workbook that has a text column."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import LINES_BEFORE_HEADER, MAX_UNPACKED_BYTES, Columns, Row, too_large

_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    OSError,
    SyntaxError,
    TypeError,
    ValueError,
)


def read_excel(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    try:
        yield from _read_first_table(_visible_sheets(file), columns)
    except InputError:
        raise
    except _SIGNS_OF_DAMAGE:
        raise InputError(
            gettext_noop("The Excel file is damaged, or has a password. Save it again as .xlsx, without one.")
        ) from None


def _visible_sheets(file: IO[bytes]) -> list[Any]:
    import openpyxl  # It takes as long to import as a small file takes to read.

    if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
        raise too_large()
    with warnings.catch_warnings(action="ignore"):  # about styles and other parts that are not read
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
    return [sheet for sheet in sheets if sheet.sheet_state == "visible"]


def _read_first_table(sheets: list[Any], columns: Columns) -> Iterator[Row]:
    """If no sheet has the columns, raise what was wrong with the first one."""
    faults = []
    for sheet in sheets:
        rows = _rows_of(sheet)
        head = list(islice(rows, LINES_BEFORE_HEADER)) or [[]]
        texts_of_head = [list(map(_text, row)) for row in head]
        header_line = columns.header_among(texts_of_head) + 1
        header = texts_of_head[header_line - 1]
        try:
            positions = columns.locate(header, header_line)
        except InputError as fault:
            faults.append(fault)
            continue
        for line, row in enumerate(chain(head[header_line:], rows), header_line + 1):
            if any(_text(cell).strip() for cell in row):
                values = [_text(row[at]) if at is not None and at < len(row) else "" for at in positions]
                yield Row(columns.post(line, values), header, row)
        return
    if faults:
        raise faults[0]


def _rows_of(sheet: Any) -> Iterator[list[object]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut the sheet short.
    for row in sheet.iter_rows(values_only=True):
        yield [unescape(cell) if isinstance(cell, str) else cell for cell in row]


def _text(cell: object) -> str:
    if cell is None:
        return ""
    # A long id that Excel holds as a number has lost its last digits, and is written so as to show it.
    return f"{cell:.15G}" if isinstance(cell, float) else str(cell)

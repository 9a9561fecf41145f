"""Excel workbooks: the first sheet that has a text column."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import (
    LINES_BEFORE_HEADER,
    MAX_UNPACKED_BYTES,
    Columns,
    Row,
    too_large,
)


def read_excel(file: IO[bytes], columns: Columns) -> Iterator[Row]:
    import openpyxl  # It takes as long to import as a small file takes to read.
    from openpyxl.utils.escape import unescape

    try:
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise too_large()
        with warnings.catch_warnings(action="ignore"):  # about styles and other parts that are not read
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        faults = []
        for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # Some programs write a wrong size, which would cut the sheet short.
            rows = (
                [unescape(cell) if isinstance(cell, str) else cell for cell in row]
                for row in sheet.iter_rows(values_only=True)
            )
            head = list(islice(rows, LINES_BEFORE_HEADER)) or [[]]
            skipped = columns.header_among([list(map(_text, row)) for row in head])
            header = list(map(_text, head[skipped]))
            try:
                positions = columns.locate(header, skipped + 1)
            except InputError as fault:
                faults.append(fault)
                continue
            for line, row in enumerate(chain(head[skipped + 1 :], rows), skipped + 2):
                if any(_text(cell).strip() for cell in row):
                    values = [_text(row[at]) if at is not None and at < len(row) else "" for at in positions]
                    yield Row(columns.post(line, values), header, row)
            return
        if faults:
            raise faults[0]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, SyntaxError, TypeError, ValueError):
        raise InputError(
            gettext_noop("The Excel file is damaged, or has a password. Save it again as .xlsx, without one.")
        ) from None


def _text(cell: Any) -> str:
    # A long id that Excel holds as a number has lost its last digits, and is written so as to show it.
    return "" if cell is None else f"{cell:.15G}" if isinstance(cell, float) else str(cell)

"""Write batches of rows as JSONL, CSV or an Excel workbook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from types import NoneType
from typing import IO, Any

import orjson

Batches = Iterable[Sequence[Sequence[object]]]

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_SHEET_ROWS = 1_048_575  # Excel's limit, less the header
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_JSON_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY


def write_jsonl(columns: Sequence[str], batches: Batches) -> Iterator[str]:
    for batch in batches:
        yield json_lines(dict(zip(columns, row, strict=True)) for row in batch)


def json_lines(records: Iterable[dict[str, object]]) -> str:
    text = b"".join([orjson.dumps(record, option=_JSON_LINE) for record in records]).decode()
    # JSON allows these raw, but many readers take them for line breaks.
    return text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")


def write_csv(columns: Sequence[str], batches: Batches) -> Iterator[str]:
    """Yield the text in pieces, after the byte order mark that makes Japanese Excel read UTF-8."""
    yield "\ufeff" + csv_lines([columns])
    for batch in batches:
        cells_by_column = map(_column_of_cells, zip_longest(*batch))  # A user's rows can differ in length.
        yield _csv(zip(*cells_by_column, strict=True))


def write_xlsx(columns: Sequence[str], batches: Batches, file: IO[bytes]) -> None:
    """Text stays text: no cell is a formula."""
    from openpyxl import Workbook  # It is slow to import, and most commands never need it.
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        if isinstance(value, list | tuple):
            value = ",".join(value)
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _NOT_XML.sub(_excel_escape, value))
        text.data_type = "s"
        return text

    sheet.append(list(map(cell, columns)))
    for number, row in enumerate(chain.from_iterable(batches)):
        if number > 0 and number % _SHEET_ROWS == 0:
            sheet = book.create_sheet()
            sheet.append(list(map(cell, columns)))
        sheet.append(list(map(cell, row)))
    book.save(file)


def unguarded(cell: str) -> str:
    """Return a CSV cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _excel_escape(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


def csv_lines(rows: Sequence[Sequence[object]]) -> str:
    return _csv(map(_cell, row) for row in rows)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _column_of_cells(values: Sequence[object]) -> Iterable[object]:
    """Most columns repeat a few values, so each is looked at once."""
    kinds = set(map(type, values)) - {NoneType}
    if kinds <= {int, float}:
        return values
    if kinds <= {str, tuple, bool}:
        cell_of_value = {value: _cell(value) for value in set(values)}
        return map(cell_of_value.get, values)
    return map(_cell, values)


def _cell(value: object) -> object:
    if isinstance(value, list | tuple):
        value = ",".join(value)
    if isinstance(value, str):
        # The apostrophe keeps a spreadsheet from running the text as a formula.
        risky = _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value)
        return "'" + value if risky else value
    return str(value).lower() if isinstance(value, bool) else value

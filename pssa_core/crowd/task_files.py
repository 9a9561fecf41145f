"""The files that hand links to a crowd platform, one link a row."""

import codecs
import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.lines import encoding_of, read_lines

MAX_TEMPLATE_BYTES = 1 << 20
_ZIP_SIGNATURE = b"PK\3\4"  # An Excel workbook starts with it.
_MAX_HEADER_SHOWN = 500  # characters, in a message
# These columns are Yahoo's.
_QUESTION_ID = "設問ID"
_IS_CHECK = "チェック設問有無"


@dataclass(frozen=True)
class TaskFile:
    header: Sequence[str]
    example: Sequence[str] = ()  # repeated in every row
    delimiter: str = ","
    encoding: str = "utf_8"

    @classmethod
    def usual(cls, platform: str) -> "TaskFile":
        if platform == "yahoo":
            header = [f"{_QUESTION_ID}(半角英数字20文字以内)", f"{_IS_CHECK}(0:無 1:有)", "url"]
            return cls(header, delimiter="\t", encoding="cp932")
        return cls(["url"])

    @classmethod
    def read(cls, content: bytes) -> "TaskFile":
        """Read a platform's own template, and keep its encoding and its delimiter."""
        unreadable = InputError(
            gettext_noop("The template must be a CSV or TSV file of 1 MB at most, with a header.")
        )
        if len(content) > MAX_TEMPLATE_BYTES or content.startswith(_ZIP_SIGNATURE):
            raise unreadable
        lines = list(read_lines(io.BytesIO(content)))
        first_line = next((line for line in lines if line.strip()), "")
        delimiter = max(",\t;", key=first_line.count)
        try:
            header, *rows = filter(any, csv.reader(lines, delimiter=delimiter))
        except (csv.Error, ValueError):
            raise unreadable from None
        example = rows[0] if rows else []
        encoding = "utf_8_sig" if content.startswith(codecs.BOM_UTF8) else encoding_of(io.BytesIO(content))
        return cls(header, example, delimiter, encoding)

    @property
    def ending(self) -> str:
        return "tsv" if self.delimiter == "\t" else "csv"

    def column(self, name: str) -> int:
        """Return the position of the links' column, which is the last one if no name is given."""
        if name and name not in self.header:
            raise InputError(
                gettext_noop("The template has no column “%(column)s”, only: %(found)s."),
                column=name,
                found=", ".join(self.header)[:_MAX_HEADER_SHOWN],
            )
        return self.header.index(name) if name else len(self.header) - 1

    def filled(self, column: int, links: Sequence[tuple[str, str]]) -> bytes:
        """Return the file, with a row for each link. `links` are each one's name and address."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter)
        writer.writerow(self.header)
        for name, address in links:
            row = [self._cell(place, name) for place in range(len(self.header))]
            row[column] = address
            writer.writerow(row)
        return text.getvalue().encode(self.encoding)

    def _cell(self, place: int, link_name: str) -> str:
        if self.header[place].startswith(_QUESTION_ID):
            return link_name
        if self.header[place].startswith(_IS_CHECK):
            return "0"
        return self.example[place] if place < len(self.example) else ""

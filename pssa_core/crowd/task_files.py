"""The files that hand links to a crowd platform, one link a row."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.lines import encoding_of, read_lines

MAX_TEMPLATE_BYTES = 1 << 20
_QUESTION_ID, _IS_CHECK = "設問ID", "チェック設問有無"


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
        """A platform's own template, whose encoding and delimiter are kept."""
        unreadable = InputError(
            gettext_noop("The template must be a CSV or TSV file of 1 MB at most, with a header.")
        )
        if len(content) > MAX_TEMPLATE_BYTES or content.startswith(b"PK\3\4"):
            raise unreadable
        lines = list(read_lines(io.BytesIO(content)))
        delimiter = max(",\t;", key=next((line for line in lines if line.strip()), "").count)
        try:
            header, example, *_ = *(row for row in csv.reader(lines, delimiter=delimiter) if any(row)), []
        except (csv.Error, ValueError):
            raise unreadable from None
        encoding = "utf_8_sig" if content.startswith("\ufeff".encode()) else encoding_of(io.BytesIO(content))
        return cls(header, example, delimiter, encoding)

    @property
    def ending(self) -> str:
        return "tsv" if self.delimiter == "\t" else "csv"

    def column(self, name: str) -> int:
        """The links' column. With no name, the last."""
        if name and name not in self.header:
            raise InputError(
                gettext_noop("The template has no column “%(column)s”, only: %(found)s."),
                column=name,
                found=", ".join(self.header)[:500],
            )
        return self.header.index(name) if name else len(self.header) - 1

    def filled(self, column: int, links: Sequence[tuple[str, str]]) -> bytes:
        """`links` are each one's name and address."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter)
        writer.writerow(self.header)
        for name, address in links:
            cells = zip(self.header, [*self.example, *[""] * len(self.header)], strict=False)
            row = [
                name if key.startswith(_QUESTION_ID) else "0" if key.startswith(_IS_CHECK) else cell
                for key, cell in cells
            ]
            writer.writerow([*row[:column], address, *row[column + 1 :]])
        return text.getvalue().encode(self.encoding)

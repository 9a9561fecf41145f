"""Detect a file's encoding, and read it as lines of text."""

import io
import re
from collections.abc import Generator, Iterator
from typing import IO

from charset_normalizer import from_bytes

from pssa_core.errors import InputError, gettext_noop

MAX_LINE_LENGTH = 1_000_000
_PIECE_LENGTH = 1 << 16
# Left to choose from every encoding, the detector often misreads small cp932 files.
_ENCODINGS = ["utf_8", "cp932", "euc_jp", "utf_16"]
_SAMPLE_BYTES = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


def encoding_of(file: IO[bytes]) -> str:
    match = from_bytes(_sample(file), cp_isolation=_ENCODINGS, threshold=1.0).best()
    return match.encoding if match else "utf_8"


def read_lines(file: IO[bytes]) -> Generator[str, None, None]:
    """Yield lines that end in a line feed, whichever line breaks the file has."""
    rest = ""
    lines_read = 0
    for piece in read_pieces(file):
        *lines, rest = (rest + piece).split("\n")
        for line in lines:
            yield line.removeprefix("\ufeff") + "\n"
        lines_read += len(lines)
        if len(rest) > MAX_LINE_LENGTH:
            raise InputError(gettext_noop("Line %(line)s is too long to be a post."), line=lines_read + 1)
    if rest:
        yield rest.removeprefix("\ufeff")


def read_pieces(file: IO[bytes]) -> Iterator[str]:
    """Yield the file's text in pieces of a fixed length."""
    # Undecodable bytes are let through so that the error can name their line.
    text = io.TextIOWrapper(file, encoding_of(file), errors="surrogateescape")
    line = 1
    try:
        while piece := text.read(_PIECE_LENGTH):
            if fault := _UNDECODED.search(piece):
                raise _unreadable(line + piece.count("\n", 0, fault.start()))
            yield piece.removeprefix("\ufeff") if line == 1 else piece
            line += piece.count("\n")
    except UnicodeError:
        raise _unreadable(line) from None
    finally:
        if not file.closed:
            text.detach()


def _sample(file: IO[bytes]) -> bytes:
    """Return the start of the file, cut at a line break so that no character is split."""
    head = file.read(_SAMPLE_BYTES)
    file.seek(0)
    if len(head) < _SAMPLE_BYTES:
        return head
    utf_16_lines = head.rpartition(b"\n\0")[0]
    return utf_16_lines or head.rpartition(b"\n")[0] or head


def _unreadable(line: int) -> InputError:
    return InputError(
        gettext_noop("Line %(line)s has bytes that cannot be read as text. Save the file as UTF-8."),
        line=line,
    )

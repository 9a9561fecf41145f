"""Compressed files, and the archives that X and Mastodon give their users."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePosixPath
from typing import IO, cast

from pssa_core.dates import parse_date
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import MAX_UNPACKED_BYTES, Row, too_large
from pssa_core.readers.json_records import json_objects
from pssa_core.readers.services import unescaped

Read = Callable[[IO[bytes], str], Iterator[Row]]

_OWN_POSTS = re.compile(r"(.*/)?(tweets?(-part\d+)?\.js|outbox\.json)")
_LONG_POSTS = re.compile(r"(.*/)?note-tweet(-part\d+)?\.js")
_UTF8_NAME = 0x800


def read_gzip(file: IO[bytes], name: str, read: Read) -> Iterator[Row]:
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as unpacked:
            if unpacked.seek(MAX_UNPACKED_BYTES) == MAX_UNPACKED_BYTES:
                raise too_large()
            unpacked.seek(0)
            yield from read(cast(IO[bytes], unpacked), name)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise _damaged() from None


def read_zip(file: IO[bytes], endings: Collection[str], read: Read) -> Iterator[Row]:
    """Of a service's archive, the user's own posts alone: it also holds direct messages."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = {
                _name(each): each
                for each in archive.infolist()
                if not re.search(r"(^|/)(\.\w|\._|__MACOSX|~\$)", each.filename)
            }
            notes = [each for name, each in members.items() if _LONG_POSTS.fullmatch(name)]
            names = _chosen(members, endings)
            if (
                sum(each.file_size for each in [*notes, *map(members.__getitem__, names)])
                > MAX_UNPACKED_BYTES
            ):
                raise too_large()
            whole = dict(pair for each in notes for pair in _long_posts(archive.open(each)))
            for name in names:
                try:
                    with archive.open(members[name]) as member:
                        yield from (
                            _completed(row, whole, name if len(names) > 1 else "")
                            for row in read(member, name)
                        )
                except InputError as error:
                    raise error.within(name) from None
    except (
        zipfile.BadZipFile,
        EOFError,
        zlib.error,
        RuntimeError,
        OSError,
        LookupError,
        TypeError,
        UnicodeError,
    ):
        raise _damaged() from None


def _chosen(names: Collection[str], endings: Collection[str]) -> list[str]:
    chosen = sorted(filter(_OWN_POSTS.fullmatch, names))
    if not chosen and not any(name.endswith(("manifest.js", "actor.json")) for name in names):
        by_ending = {name: PurePosixPath(name.lower()).suffix for name in sorted(names)}
        # A text file beside other files is most likely a note about them.
        chosen = [name for name, ending in by_ending.items() if ending in {*endings} - {".txt", ".js"}]
        chosen = chosen or [name for name, ending in by_ending.items() if ending == ".txt"]
    if not chosen:
        raise InputError(gettext_noop("The zip file holds no file of posts."))
    return chosen


def _name(member: zipfile.ZipInfo) -> str:
    """Japanese Windows writes names in cp932."""
    return (
        member.filename
        if member.flag_bits & _UTF8_NAME
        else member.filename.encode("cp437").decode("cp932", "replace")
    )


def _long_posts(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """X keeps these apart, and only the time ties one to its shortened post."""
    for _, record in json_objects(file):
        if moment := parse_date(record["noteTweet"]["createdAt"]):
            yield int(moment.timestamp()), unescaped(record["noteTweet"]["core"]["text"])


def _completed(row: Row, whole: dict[int, str], part: str) -> Row:
    text = row.post.text
    if whole and "…" in text and (moment := parse_date(row.post.date)):
        candidates = (whole.get(int(moment.timestamp()) + gap, "") for gap in (0, -1, 1))
        text = next((each for each in candidates if each and each[:10] in text), text)
    return row._replace(post=row.post._replace(text=text, part=part))


def _damaged() -> InputError:
    return InputError(
        gettext_noop("The compressed file is damaged, cut short or has a password. Make it again.")
    )

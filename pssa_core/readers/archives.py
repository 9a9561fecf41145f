"""Read compressed files, and the archives that X and Mastodon give their users."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import PurePosixPath
from typing import IO, cast

from pssa_core.dates import parse_date
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers.columns import MAX_UNPACKED_BYTES, RawPost, Row, too_large
from pssa_core.readers.json_records import json_objects
from pssa_core.readers.services import unescaped

Read = Callable[[IO[bytes], str], Iterator[Row]]

_OWN_POSTS = re.compile(r"(.*/)?(tweets?(-part\d+)?\.js|outbox\.json)")
_LONG_POSTS = re.compile(r"(.*/)?note-tweet(-part\d+)?\.js")
_SYSTEM_FILE = re.compile(r"(^|/)(\.\w|\._|__MACOSX|~\$)")
_SIGNS_OF_A_SERVICE = ("manifest.js", "actor.json")
_UTF8_NAME = 0x800  # a flag of a member
_SECONDS_APART = (0, -1, 1)  # between a long post and its shortened one
_SHARED_OPENING = 10  # characters, which show that they are the same post
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    EOFError,
    zlib.error,
    RuntimeError,
    OSError,
    LookupError,
    TypeError,
    ValueError,
)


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
    try:
        with zipfile.ZipFile(file) as archive:
            yield from _read_members(archive, endings, read)
    except InputError:
        raise
    except _SIGNS_OF_DAMAGE:
        raise _damaged() from None


def _read_members(archive: zipfile.ZipFile, endings: Collection[str], read: Read) -> Iterator[Row]:
    members = {_name(each): each for each in archive.infolist() if not _SYSTEM_FILE.search(each.filename)}
    names = _files_of_posts(members, endings)
    if not names:
        raise InputError(gettext_noop("The zip file holds no file of posts."))
    names_of_long_posts = list(filter(_LONG_POSTS.fullmatch, members))
    if sum(members[name].file_size for name in names_of_long_posts + names) > MAX_UNPACKED_BYTES:
        raise too_large()

    long_posts: dict[int, str] = {}
    for name in names_of_long_posts:
        long_posts.update(_long_posts(archive.open(members[name])))
    for name in names:
        part = name if len(names) > 1 else ""
        try:
            with archive.open(members[name]) as member:
                for row in read(member, name):
                    text = _whole_text(row.post, long_posts)
                    yield row._replace(post=row.post._replace(text=text, part=part))
        except InputError as error:
            raise error.within(name) from None


def _files_of_posts(names: Collection[str], endings: Collection[str]) -> list[str]:
    """Of a service's archive, choose the user's own posts alone, since it also holds direct messages."""
    own_posts = sorted(filter(_OWN_POSTS.fullmatch, names))
    if own_posts or any(name.endswith(_SIGNS_OF_A_SERVICE) for name in names):
        return own_posts
    # A text file beside other files is most likely a note about them.
    return _with_ending(names, {*endings} - {".txt", ".js"}) or _with_ending(names, {".txt"})


def _with_ending(names: Collection[str], endings: Collection[str]) -> list[str]:
    return sorted(name for name in names if PurePosixPath(name.lower()).suffix in endings)


def _name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    return member.filename.encode("cp437").decode("cp932", "replace")  # as Japanese Windows writes it


def _long_posts(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Yield each long post's time and text. X keeps them apart, and only the time ties one to its post."""
    for _, record in json_objects(file):
        if moment := parse_date(record["noteTweet"]["createdAt"]):
            yield int(moment.timestamp()), unescaped(record["noteTweet"]["core"]["text"])


def _whole_text(post: RawPost, long_posts: dict[int, str]) -> str:
    if long_posts and "…" in post.text and (moment := parse_date(post.date)):
        for gap in _SECONDS_APART:
            whole = long_posts.get(int(moment.timestamp()) + gap)
            if whole and whole[:_SHARED_OPENING] in post.text:
                return whole
    return post.text


def _damaged() -> InputError:
    return InputError(
        gettext_noop("The compressed file is damaged, cut short or has a password. Make it again.")
    )

"""The paper's preprocessing. Normalised text is for matching and models; people read the original."""

import hashlib
import re
import unicodedata
from enum import StrEnum

import neologdn

URL_TOKEN = "<URL>"

_URL = re.compile(r"https?://[!#-'*-;=?-Z_a-z~]+", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
# A tilde before a digit marks a range (10〜20個); any other only stretches a vowel.
_STRETCH = re.compile(r"~(?!\d)")
# Two of a kind are ordinary words (いい, まあまあ), and repeated digits are numbers.
_REPEAT = re.compile(r"([^\d〇]{1,6}?)\1\1+")
_MAY_REPEAT = re.compile(r"(.).{0,5}\1.{0,5}\1")  # three times quicker to rule out
# neologdn is slow, and leaves these as they are. It is given the others, with a neighbour on each side.
_PLAIN = "ぁ-ゖァ-ヺ一-鿿、。0-9A-Za-z"
_UNUSUAL = re.compile(f"[{_PLAIN}]?[^{_PLAIN}]+(?:[{_PLAIN}][^{_PLAIN}]+)*[{_PLAIN}]?")
# A handle has a letter and does not follow one, unlike @500円, (@_@) and mail addresses.
_MENTION = re.compile(r"@(?<![a-z0-9_]@)[0-9_]*[a-z]")
_REPOST = re.compile(r"rt ?@")


class DropReason(StrEnum):
    EMPTY = "empty"
    REPOST = "repost"
    REPLY = "reply"
    MENTION = "mention"
    DUPLICATE = "duplicate"
    NEAR_DUPLICATE = "near_duplicate"
    OVER_CAP = "over_cap"
    PRIVATE = "private"
    REMOVED = "removed"
    UNLABELLED = "unlabelled"


def storable(text: str) -> str:
    """Drop NUL and replace halves of surrogate pairs, which neither MeCab nor a database takes."""
    return _SURROGATE.sub("\ufffd", text.replace("\0", ""))


def normalize(text: str) -> str:
    """Replace URLs, apply neologdn, lower the case and shorten runs of three or more."""
    # URLs go first, because neologdn glues one to the Japanese after it.
    return URL_TOKEN.join(map(_normalize_words, _URL.split(storable(text))))


def _normalize_words(text: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    text = _STRETCH.sub("", _UNUSUAL.sub(_neologdn, text).lower())
    return _REPEAT.sub(r"\1", text) if _MAY_REPEAT.search(text) else text


def _neologdn(part: re.Match[str]) -> str:
    return str(neologdn.normalize(part[0], tilde="normalize"))


def drop_reasons(normalized: str) -> tuple[DropReason, ...]:
    """Return the reasons in the text itself for which the paper would leave this post out."""
    if not normalized:
        return (DropReason.EMPTY,)
    if "@" not in normalized:
        return ()
    if _REPOST.match(normalized):
        return (DropReason.REPOST,)
    if mention := _MENTION.search(normalized):
        is_reply = mention.start() == 0
        return (DropReason.REPLY, DropReason.MENTION) if is_reply else (DropReason.MENTION,)
    return ()


def digest_of(text: str) -> int:
    """Return a hash that fits a database's 64-bit integer. Digests are stored, so it must never change."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)

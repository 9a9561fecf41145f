"""Post ids: the kinds that there are, and the ways in which people write one."""

import re
import unicodedata
from collections.abc import Container, Iterator

# Excel keeps 15 digits, and shows either the exponent or zeros for the rest.
_ROUNDED = re.compile(r"\d(\.\d+)?E\+\d+|\d{15}0{3,}")
_OF_A_SERVICE = re.compile(r"\d{15,}|(?:at|https?)://\S+")
_UPLOAD = re.compile(r"^upload\d+-")
_ADDRESS_ON_X = re.compile(
    r"(?:https?://)?(?:[\w-]+\.)*(?:twitter|x)\.com/(?:\S+/)?status(?:es)?/(\d+)\S*", re.IGNORECASE
)
_WRAPPING = " \t\"'`“”‘’「」『』[]()<>="
# A caption before it, or the decimal that a spreadsheet gives to a whole number.
_DRESSING = re.compile(r"^id ?:|(?<=\d)\.0$", re.IGNORECASE)
_COMMAS = re.compile(r"[,、，;；\t]+")


def is_rounded(post_id: str) -> bool:
    return bool(_ROUNDED.fullmatch(post_id))


def is_unique_anywhere(post_id: str) -> bool:
    """A service gave it, so it means the same post in every file. A row number does not."""
    return bool(_OF_A_SERVICE.fullmatch(post_id)) and not is_rounded(post_id)


def generated_id(upload_id: int, place: str) -> str:
    return f"upload{upload_id}-{place}"


def without_upload(post_id: str) -> str:
    """Return what stays the same when its file is imported again."""
    return _UPLOAD.sub("", post_id)


def spellings(written: str) -> list[str]:
    """Return the ids that it can stand for, from the one as written to the plainest."""
    exact = written.strip()
    visible = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", exact).replace("\t", " ")))
    plain = _DRESSING.sub("", visible.strip(_WRAPPING)).strip(_WRAPPING)
    ways = [exact, exact.strip(_WRAPPING), plain]
    if address := _ADDRESS_ON_X.fullmatch(plain):
        ways.append(address[1])
    return ways


def possible_ids(written: str, *, split: bool) -> Iterator[str]:
    """Yield every id that `meant_ids` asks about."""
    yield from spellings(written)
    if split:
        for part in _parts(written):
            yield from possible_ids(part, split=True)


def meant_ids(written: str, known: Container[str], *, split: bool) -> list[str]:
    """With `split`, it may be several ids. A known id is never taken apart, so `12 34` can be one."""
    ways = spellings(written)
    for way in ways:
        if way in known:
            return [way]
    if split and (parts := _parts(written)):
        return [each for part in parts for each in meant_ids(part, known, split=True)]
    plainest = ways[-1]
    return [plainest] if plainest else []


def _parts(written: str) -> list[str]:
    """Split a list of ids. Return nothing if the text does not look like one."""
    if len(parts := _COMMAS.split(written)) > 1:
        return parts
    words = written.split()
    are_numbers = all(spellings(word)[-1].isdecimal() for word in words)
    return words if len(words) > 1 and are_numbers else []

"""Lists of post ids."""

import re
import unicodedata
from itertools import islice
from typing import IO, Any

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, read_rows
from pssa_core.readers.columns import MAX_NAME_LENGTH, id_among
from pssa_core.text import storable

MOST_IDS = 100_000
_STATUS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/\S+/status/(\d+)\S*")


def typed_ids(text: str) -> list[str]:
    """One a line, or with commas. A post's address on X stands for its id."""
    ids: list[str] = []
    for part in re.split(r"[\r\n,、，\t]+", storable(text)):
        plain = _STATUS.sub(r"\1", unicodedata.normalize("NFKC", part)).strip()
        ids += plain.split() if re.fullmatch(r"[\d ]+", plain) else [part.strip()[:MAX_NAME_LENGTH]]
    return _limited(list(dict.fromkeys(filter(None, ids))))


def read_ids(file: IO[bytes], name: str) -> list[str]:
    """A file's id column, or its only one."""
    rows = _limited(list(islice(read_rows(file, name, Columns(optional=True, long=True)), MOST_IDS + 1)))
    if not rows or id_among(rows[0].header) is not None:
        return typed_ids("\n".join(row.post.id for row in rows))
    if len(rows[0].header) > 1:
        raise InputError(gettext_noop("The file needs a column named id, or only one id a line."))
    first = [] if rows[0].post.text else rows[0].header  # With no header, the first id was taken for one.
    lines = [*first, *(row.post.text or str(row.cells[0]) for row in rows)]
    return typed_ids("\n".join(lines[id_among(lines[:1]) is not None :]))


def _limited(ids: list[Any]) -> list[Any]:
    if len(ids) > MOST_IDS:
        raise InputError(gettext_noop("Give at most %(limit)s ids at a time."), limit=MOST_IDS)
    return ids

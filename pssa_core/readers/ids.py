"""Read lists of post ids, typed or in a file."""

from itertools import islice
from typing import IO, Any

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, read_rows
from pssa_core.readers.columns import id_among
from pssa_core.text import storable

MOST_IDS = 100_000
_ADDRESS = ("url", "link", "permalink", "tweet_url", "リンク", "投稿URL", "ポストURL", "ツイートURL")


def typed_lines(text: str) -> list[str]:
    """A line is kept whole, since only the project knows whether it is one id or several."""
    return listed_ids(text.splitlines())


def listed_ids(ids: list[str]) -> list[str]:
    stripped = (storable(each).strip() for each in ids)
    return limited(list(dict.fromkeys(filter(None, stripped))))


def read_ids(file: IO[bytes], name: str) -> list[str]:
    """Return a file's column of ids or of addresses, or its only column."""
    all_rows = read_rows(file, name, Columns(optional=True, long=True))
    rows = limited(list(islice(all_rows, MOST_IDS + 1)))
    if not rows or id_among(rows[0].header) is not None:
        return listed_ids([row.post.id for row in rows])
    if rows[0].has(*_ADDRESS):
        return listed_ids([str(row.get(*_ADDRESS) or "") for row in rows])
    if len(rows[0].header) > 1:
        raise InputError(gettext_noop("The file needs a column named id, or only one id a line."))
    lines = [row.post.text or str(row.cells[0]) for row in rows]
    if not rows[0].post.text:  # The file has no header, so its first id was taken for one.
        lines = [*rows[0].header, *lines]
    starts_with_a_heading = id_among(lines[:1]) is not None
    return listed_ids(lines[1:] if starts_with_a_heading else lines)


def limited(ids: list[Any]) -> list[Any]:
    if len(ids) > MOST_IDS:
        raise InputError(gettext_noop("Give at most %(limit)s ids at a time."), limit=MOST_IDS)
    return ids

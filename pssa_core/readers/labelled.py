"""Read posts with their labels, as the `labels` export and `pssa simulate` write them."""

import json
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, RawPost, Row, read_rows
from pssa_core.writers import unguarded

_LABELS = ("labels", "label", "ラベル", "cats")
_LARGEST_NUMBER = 10**9  # of a block or a position
_LEAST_PROBABILITY = 1e-12  # A post's weight is one over its probability.
_MOST_LABELS_SHOWN = 20


@dataclass(frozen=True)
class LabelledPost:
    source: Row
    labels: list[str]
    block: int | None
    stratum: str
    probability: float
    more: dict[str, object]  # `document`, `position` and `title`, where the row has them

    @property
    def post(self) -> RawPost:
        return self.source.post


def split_labels(text: str) -> list[str]:
    names = (name.strip() for name in re.split("[,，、]", unicodedata.normalize("NFC", text)))
    return list(dict.fromkeys(filter(None, names)))


def read_labelled(file: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[LabelledPost]:
    """Rows set aside in a project are left out. Any other row without labels is a negative."""
    for row in read_rows(file, name, columns):
        if row.get("status") == "set_aside":
            continue
        more = {key: value for key in ("document", "title") if (value := row.get(key))}
        if row.get("position") not in (None, ""):
            more["position"] = _whole_number(row, "position")
        yield LabelledPost(
            source=row,
            labels=labels_of(row),
            block=_whole_number(row, "block") or None,  # Blocks are numbered from 1.
            stratum=str(row.get("stratum") or ""),
            probability=_number(row, "probability", default=1, least=_LEAST_PROBABILITY, most=1),
            more=more,
        )


def known_labels(wanted: Sequence[str], present: Collection[str]) -> list[str]:
    """Return the wanted labels, but refuse if no row has any of them: they are most likely mistyped."""
    if not set(wanted) & set(present):
        raise InputError(
            gettext_noop("No row has the label “%(wanted)s”. The file has: %(present)s."),
            wanted=",".join(wanted),
            present=", ".join(sorted(present)[:_MOST_LABELS_SHOWN]),
        )
    return list(wanted)


def labels_of(row: Row) -> list[str]:
    value = row.get(*_LABELS)
    if value is None:
        if row.has(*_LABELS):
            return []
        raise InputError(gettext_noop("Line %(line)s has no column “labels”."), line=row.post.line)
    if isinstance(value, str) and value.startswith("["):  # a list that was saved in a cell
        value = re.sub(r"""[\[\]"']""", "", value)
    elif isinstance(value, str) and not row.has("labels"):  # as doccano's CSV joins them
        value = re.sub(r"(?<=.)#(?=[^,])", ",", value)
    names = value if isinstance(value, list) else [value]
    if any(isinstance(name, list | dict) for name in names):
        raise InputError(gettext_noop("Line %(line)s: “labels” must be a list of names."), line=row.post.line)
    texts = (unguarded(name) if isinstance(name, str) else json.dumps(name) for name in names)
    return split_labels(",".join(texts))


def _whole_number(row: Row, column: str) -> int:
    return int(_number(row, column, default=0, least=0, most=_LARGEST_NUMBER))


def _number(row: Row, column: str, *, default: float, least: float, most: float) -> float:
    value = row.get(column)
    try:
        number = default if value in (None, "") else float(str(value))
    except ValueError:
        number = math.nan  # It is in no range.
    if not least <= number <= most:
        raise InputError(
            gettext_noop("Line %(line)s: “%(column)s” must be a number from %(least)s to %(most)s."),
            line=row.post.line,
            column=column,
            least=round(least),
            most=round(most),
        )
    return number

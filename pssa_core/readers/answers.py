"""Read workers' answers, in crowd-kit's layout or as the `answers` export has them."""

from collections.abc import Iterator
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, read_rows
from pssa_core.writers import unguarded

_TASK = ("task", "id", "item", "タスク")
_WORKER = ("worker", "annotator", "作業者")
_LABEL = ("label", "labels", "ラベル")
MOST_LABELS = 100


def read_answers(file: IO[bytes], name: str) -> Iterator[tuple[str, str, str]]:
    """Yield each task, worker and label. Discarded answers, and rows with no label, are left out."""
    labels = set()
    for row in read_rows(file, name, Columns(optional=True)):
        task = _text(row.get(*_TASK))
        worker = _text(row.get(*_WORKER))
        label = _text(row.get(*_LABEL))
        if not (task and worker and row.has(*_LABEL)):
            raise InputError(
                gettext_noop("Line %(line)s needs a task, a worker and a label, in columns so named."),
                line=row.post.line,
            )
        is_discarded = str(row.get("discarded")).lower() == "true"
        if label and not is_discarded:
            labels.add(label)
            yield task, worker, label
        if len(labels) > MOST_LABELS:
            raise InputError(
                gettext_noop("The file has more than %(limit)s different labels."), limit=MOST_LABELS
            )


def _text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, list):
        return ",".join(map(str, cell))
    return unguarded(str(cell).strip())

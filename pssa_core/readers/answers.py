"""Workers' answers, in crowd-kit's layout or as the `answers` export has them."""

from collections.abc import Iterator
from typing import IO

from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, read_rows
from pssa_core.writers import unguarded

_COLUMNS = (
    ("task", "id", "item", "タスク"),
    ("worker", "annotator", "作業者"),
    ("label", "labels", "ラベル"),
)
MOST_LABELS = 100


def read_answers(file: IO[bytes], name: str) -> Iterator[tuple[str, str, str]]:
    """Task, worker and label. Discarded answers, and rows with no label, are left out."""
    labels = set()
    for row in read_rows(file, name, Columns(optional=True)):
        cells = (row.get(*names) for names in _COLUMNS)
        task, worker, label = (
            ",".join(map(str, cell))
            if isinstance(cell, list)
            else ""
            if cell is None
            else unguarded(str(cell).strip())
            for cell in cells
        )
        if not (task and worker and row.has(*_COLUMNS[2])):
            raise InputError(
                gettext_noop("Line %(line)s needs a task, a worker and a label, in columns so named."),
                line=row.post.line,
            )
        if label and str(row.get("discarded")).lower() != "true":
            labels.add(label)
            yield task, worker, label
        if len(labels) > MOST_LABELS:
            raise InputError(
                gettext_noop("The file has more than %(limit)s different labels."), limit=MOST_LABELS
            )

"""Give a table back with a model's verdict added to each row."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, NamedTuple

from pssa_core.corpus import CORPUS_SIZE
from pssa_core.documents import contexts_of
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Row
from pssa_core.text import normalize
from pssa_core.writers import unguarded, write_csv, write_xlsx

if TYPE_CHECKING:
    from pssa_core.learning.model import Model, Prediction

TABLE_ENDINGS = (".xlsx", ".csv", ".tsv", ".txt")
_SCORE_DIGITS = 4


class Verdict(NamedTuple):
    """Its fields name the columns that are added."""

    positive: bool | None  # None for a post that a ruling has left out
    labels: list[str]
    score: float | None
    source: str = "model"


def batch_size(model: "Model") -> int | None:
    """A model that reads documents takes all rows together, since a document's may come in any order."""
    return None if model.reads_context else CORPUS_SIZE


def predict_rows(
    model: "Model", rows: Sequence[Row], normalized: Sequence[str] = ()
) -> "Iterator[Prediction]":
    """A caller that has the rows' `normalized` texts saves that work."""
    texts = normalized or [normalize(row.post.text) for row in rows]
    return model.predict_normalized(texts, contexts_of(rows) if model.reads_context else ())


def label_table(
    model: "Model",
    rows: Iterator[Row],
    file: IO[bytes],
    ending: str,
    known: Mapping[str, Verdict],
    report: Callable[[], None] = lambda: None,
) -> dict[str, int]:
    """Write every row and column, duplicates and reposts too. Return the counts of `rows` and `found`.

    `known` has people's verdicts by normalised text, and those stand.
    """
    first = next(rows, None)
    if first is None:
        raise InputError(gettext_noop("The file has no posts."))
    rows = chain([first], rows)
    width = len(first.header)
    counts = Counter(rows=0, found=0)

    def batches() -> Iterator[list[Sequence[object]]]:
        while batch := list(islice(rows, batch_size(model))):
            verdicts = _verdicts(model, batch, known)
            counts["rows"] += len(batch)
            counts["found"] += len([verdict for verdict in verdicts if verdict.positive])
            pairs = zip(batch, verdicts, strict=True)
            yield [_labelled_cells(row, verdict, width, ending) for row, verdict in pairs]
            report()

    columns = [*first.header, *(f"pssa_{name}" for name in Verdict._fields)]
    if ending == ".xlsx":
        write_xlsx(columns, batches(), file)
    else:
        file.writelines(piece.encode() for piece in write_csv(columns, batches()))
    return dict(counts)


def _verdicts(model: "Model", rows: Sequence[Row], known: Mapping[str, Verdict]) -> list[Verdict]:
    texts = [normalize(row.post.text) for row in rows]
    return [
        known.get(text) or Verdict(each.positive, each.labels, round(each.score, _SCORE_DIGITS))
        for text, each in zip(texts, predict_rows(model, rows, texts), strict=True)
    ]


def _labelled_cells(row: Row, verdict: Verdict, width: int, ending: str) -> list[object]:
    """Put the verdict after the header's `width` columns, even in a row that is shorter or longer."""
    cells = row.cells[:width]
    if ending == ".csv":  # Writing guards each formula again.
        cells = [unguarded(cell) if isinstance(cell, str) else cell for cell in cells]
    padding = [None] * (width - len(cells))
    return [*cells, *padding, *verdict, *row.cells[width:]]

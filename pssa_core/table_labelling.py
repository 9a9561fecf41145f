"""Give a table back with a model's verdict added to each row."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, TYPE_CHECKING

from pssa_core.corpus import CORPUS_SIZE
from pssa_core.documents import contexts_of
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Row
from pssa_core.writers import unguarded, write_csv, write_xlsx

if TYPE_CHECKING:
    from pssa_core.learning.model import Model, Prediction

TABLE_ENDINGS = (".xlsx", ".csv", ".tsv", ".txt")
ADDED_COLUMNS = ("pssa_positive", "pssa_labels", "pssa_score")


def batch_size(model: "Model") -> int | None:
    """A model that reads documents takes all rows together, since a document's may come in any order."""
    return None if model.reads_context else CORPUS_SIZE


def predict_rows(model: "Model", rows: Sequence[Row]) -> "Iterator[Prediction]":
    return model.predict((row.post.text for row in rows), contexts_of(rows) if model.reads_context else ())


def label_table(
    model: "Model",
    rows: Iterator[Row],
    file: IO[bytes],
    ending: str,
    report: Callable[[], None] = lambda: None,
) -> dict[str, int]:
    """Every row and column is kept, duplicates and reposts too. Returns the counts of `rows` and `found`."""
    first = next(rows, None)
    if first is None:
        raise InputError(gettext_noop("The file has no posts."))
    rows, width, counts = chain([first], rows), len(first.header), Counter(rows=0, found=0)

    def batches() -> Iterator[list[Sequence[object]]]:
        while batch := list(islice(rows, batch_size(model))):
            predictions = list(predict_rows(model, batch))
            counts.update(rows=len(batch), found=sum(prediction.positive for prediction in predictions))
            yield [
                [
                    *(
                        unguarded(cell) if isinstance(cell, str) and ending == ".csv" else cell
                        for cell in row.cells[:width]
                    ),
                    *[None] * (width - len(row.cells)),
                    positive,
                    labels,
                    round(score, 4),
                    *row.cells[width:],
                ]
                for row, (score, positive, labels, _) in zip(batch, predictions, strict=True)
            ]
            report()

    columns = [*first.header, *ADDED_COLUMNS]
    if ending == ".xlsx":
        write_xlsx(columns, batches(), file)
    else:
        file.writelines(piece.encode() for piece in write_csv(columns, batches()))
    return dict(counts)

"""The labels and answers in the shapes that other tools take, and as data sets to publish."""

import zipfile
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import IO, Any

from annotation_site.models import Project
from annotation_site.queries.results import exports
from annotation_site.queries.results.data_card import data_card
from pssa_core.near_duplicates import resemble_any
from pssa_core.sampling import Stratum
from pssa_core.text import digest_of, normalize
from pssa_core.writers import csv_lines, json_lines, write_jsonl

Row = dict[str, Any]

_DATASET_COLUMNS = (
    "id", "text", "labels", "rare", "domain", "block",
    "stratum", "probability", "document", "status", "disputed",
)  # fmt: skip
_PRIVATE_COLUMNS = ("text", "answered_at")
_TEST_PARTS = 5  # Without an evaluation sample, one of so many parts is the test split.


def doccano(project: Project) -> Iterator[str]:
    for batch in _labelled(project):
        yield json_lines({"text": row["text"], "label": row["labels"], **_metadata(row)} for row in batch)


def label_studio(project: Project) -> Iterator[str]:
    """Yield one JSON list of tasks, piece by piece.

    They suit a labelling interface with <Text name="text" value="$text"/> and <Choices name="label">.
    """
    is_empty = True
    for batch in _labelled(project):
        for row in batch:
            lead = "[" if is_empty else ","
            yield lead + json_lines([_label_studio_task(row)])
            is_empty = False
    yield "[]\n" if is_empty else "]\n"


def _label_studio_task(row: Row) -> Row:
    result = {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": row["labels"]}}
    return {"data": {"text": row["text"], **_metadata(row)}, "annotations": [{"result": [result]}]}


def crowd_kit(project: Project) -> Iterator[str]:
    yield csv_lines([("task", "worker", "label")])
    for batch in _named_rows(exports.answers(project)):
        valid = [row for row in batch if not row["discarded"]]
        yield csv_lines([(row["task"], row["annotator"], row["labels"]) for row in valid])


def hugging_face(project: Project, file: IO[bytes]) -> None:
    """Write a zip file with a training split, a test split and a data card.

    The test split is the evaluation sample. Without one it is a fifth, of whole documents.
    """
    rows = [row for batch in _labelled(project) for row in batch]
    on_sample = any(_is_in_sample(row) for row in rows)
    test: list[Row] = []
    rest: list[Row] = []
    for row in rows:
        is_tested = _is_in_sample(row) if on_sample else _is_in_test_part(project, row)
        if is_tested:
            test.append(row)
        else:
            rest.append(row)

    splits = {"train": _unrelated_to(test, rest), "test": test}
    sizes = [(name, len(split)) for name, split in splits.items() if split]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, split in splits.items():
            _add(archive, f"{name}.jsonl", [json_lines(map(_dataset_row, split))])
        _add(archive, "README.md", [data_card(project, ids_only=False, splits=sizes, on_sample=on_sample)])


def _is_in_sample(row: Row) -> bool:
    return bool(row["stratum"] == Stratum.EVALUATION)


def _is_in_test_part(project: Project, row: Row) -> bool:
    unit = row["document"] or row["text"]
    return digest_of(f"{project.seed} {unit}") % _TEST_PARTS == 0


def _unrelated_to(test: list[Row], rows: list[Row]) -> list[Row]:
    """Return the rows that neither share a document with a test row, nor are nearly the same as one."""
    test_documents = {row["document"] for row in test} - {None}
    rows = [row for row in rows if row["document"] not in test_documents]
    texts = [normalize(row["text"]) for row in rows]
    test_texts = [normalize(row["text"]) for row in test]
    is_near_copy = resemble_any(texts, test_texts)
    return list(compress(rows, ~is_near_copy))


def _dataset_row(row: Row) -> Row:
    values = {name: row[name] for name in _DATASET_COLUMNS}
    for name in ("block", "document"):  # A column of nulls alone would have no type.
        values[name] = values[name] or 0
    return values


def ids_only(project: Project, file: IO[bytes]) -> None:
    """Write a zip file with the labels, the answers and a data card, and with no post's text."""
    tables = {"labels": exports.labels(project), "answers": exports.answers(project)}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in tables.items():
            public = _without_private_columns(table)
            _add(archive, f"{name}.jsonl", write_jsonl(public.columns, public.batches))
        _add(archive, "README.md", [data_card(project, ids_only=True, splits=[])])


def _without_private_columns(table: exports.Table) -> exports.Table:
    is_public = [column not in _PRIVATE_COLUMNS for column in table.columns]
    batches = ([tuple(compress(row, is_public)) for row in batch] for batch in table.batches)
    return exports.Table(list(compress(table.columns, is_public)), batches)


def _metadata(row: Row) -> Row:
    return {"post_id": row["id"], "status": row["status"], "disputed": row["disputed"]}


def _named_rows(table: exports.Table) -> Iterator[list[Row]]:
    for batch in table.batches:
        yield [dict(zip(table.columns, values, strict=True)) for values in batch]


def _labelled(project: Project) -> Iterator[list[Row]]:
    for batch in _named_rows(exports.labels(project)):
        yield [row for row in batch if row["labels"]]


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[str]) -> None:
    with archive.open(name, "w", force_zip64=True) as member:
        for piece in pieces:
            member.write(piece.encode())

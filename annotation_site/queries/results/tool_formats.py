"""Labels in the shapes that other tools take."""

import zipfile
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import compress, filterfalse
from typing import IO, Any

from django.db.models import Count, F
from django.template.loader import render_to_string
from django.utils import timezone, translation

from annotation_site.models import Item, Project
from annotation_site.queries.crowd.agreement import FirstAnswers
from annotation_site.queries.crowd.annotators import listed_annotators
from annotation_site.queries.labelling.queue import with_counted_answers
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.outlook import outlook
from annotation_site.queries.projects.progress import progress
from annotation_site.queries.results import exports
from pssa_core.near_duplicates import resemble_any
from pssa_core.sampling import Stratum
from pssa_core.text import digest_of, normalize
from pssa_core.writers import csv_lines, json_lines, write_jsonl

Records = Iterator[list[dict[str, Any]]]
_DATASET = (
    *("id", "text", "labels", "rare", "domain", "block", "stratum", "probability", "document"),
    *("status", "disputed"),
)
_TEST_PARTS = 5


def doccano(project: Project) -> Iterator[str]:
    for batch in _labelled(project):
        yield json_lines({"text": row["text"], "label": row["labels"], **_about(row)} for row in batch)


def label_studio(project: Project) -> Iterator[str]:
    """For a labelling interface with <Text name="text" value="$text"/> and <Choices name="label">."""
    before = "["
    for row in (row for batch in _labelled(project) for row in batch):
        result = {
            "from_name": "label",
            "to_name": "text",
            "type": "choices",
            "value": {"choices": row["labels"]},
        }
        yield before + json_lines(
            [{"data": {"text": row["text"], **_about(row)}, "annotations": [{"result": [result]}]}]
        )
        before = ","
    yield "]\n" if before == "," else "[]\n"


def crowd_kit(project: Project) -> Iterator[str]:
    yield csv_lines([("task", "worker", "label")])
    for batch in _records(exports.answers(project)):
        yield csv_lines(
            [(row["task"], row["annotator"], row["labels"]) for row in batch if not row["discarded"]]
        )


def hugging_face(project: Project, file: IO[bytes]) -> None:
    """The test split is the evaluation sample. Without one it is a fifth, of whole documents."""
    rows = [row for batch in _labelled(project) for row in batch]
    on_sample = any(row["stratum"] == Stratum.EVALUATION for row in rows)

    def is_tested(row: dict[str, Any]) -> bool:
        if on_sample:
            return bool(row["stratum"] == Stratum.EVALUATION)
        return not digest_of(f"{project.seed} {row['document'] or row['text']}") % _TEST_PARTS

    test = list(filter(is_tested, rows))
    documents = {row["document"] for row in test} - {None}
    rest = [row for row in filterfalse(is_tested, rows) if row["document"] not in documents]
    twins = resemble_any(*([normalize(row["text"]) for row in each] for each in (rest, test)))
    splits = {"train": list(compress(rest, ~twins)), "test": test}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for split, own in splits.items():
            _add(archive, f"{split}.jsonl", [json_lines(map(_dataset_row, own))])
        sizes = [(split, len(own)) for split, own in splits.items() if own]
        _add(archive, "README.md", [_card(project, ids_only=False, splits=sizes, on_sample=on_sample)])


def _dataset_row(row: dict[str, Any]) -> dict[str, Any]:
    """A column of nulls alone would have no type."""
    return {name: row[name] for name in _DATASET} | {name: row[name] or 0 for name in ("block", "document")}


def ids_only(project: Project, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, table in (("labels", exports.labels(project)), ("answers", exports.answers(project))):
            kept = [at for at, column in enumerate(table.columns) if column not in ("text", "answered_at")]
            batches = ([[row[at] for at in kept] for row in batch] for batch in table.batches)
            _add(archive, f"{name}.jsonl", write_jsonl([table.columns[at] for at in kept], batches))
        _add(archive, "README.md", [_card(project, ids_only=True, splits=[])])


def _about(row: dict[str, Any]) -> dict[str, Any]:
    return {"post_id": row["id"], "status": row["status"], "disputed": row["disputed"]}


def _records(table: exports.Table) -> Records:
    return ([dict(zip(table.columns, row, strict=True)) for row in batch] for batch in table.batches)


def _labelled(project: Project) -> Records:
    return ([row for row in batch if row["labels"]] for batch in _records(exports.labels(project)))


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[str]) -> None:
    with archive.open(name, "w", force_zip64=True) as member:
        for piece in pieces:
            member.write(piece.encode())


def _card(project: Project, **more: object) -> str:
    """The guideline's examples are left out, since they can be real posts."""
    current = progress(project, timezone.now())
    finished = project.items.exclude(state=Item.State.OPEN)
    settled = with_counted_answers(finished.filter(state=Item.State.SETTLED))
    context = {
        "project": project,
        "progress": current,
        "label_shares": list(current.labels.items()),
        "outlook": outlook(project, current),
        "alphas": (alphas := FirstAnswers(project).alphas()),
        "label_alphas": list(zip(project.label_set.names, alphas.labels, strict=True)),
        "annotators": listed_annotators(project).filter(answer_count__gt=0, discarded=False).count(),
        "votes": finished.order_by("votes").values_list("votes").annotate(Count("id")),
        "short": settled.filter(counted_answers__lt=F("votes")).count(),
        "ruled": finished.filter(state=Item.State.RULED).count(),
        "pool": pool_size(project),
        "version": version("pssa"),
        **more,
    }
    with translation.override("en"):
        return render_to_string("reports/data_card.md", context)

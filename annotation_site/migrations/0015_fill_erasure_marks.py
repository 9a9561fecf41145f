"""Keep erased ids out, tie dropped sentences to their documents, and finish the undos that were cut off."""

import re
from itertools import groupby
from typing import Any

from django.db import migrations

from pssa_core.documents import normalized_text, sentence_digest
from pssa_core.erasure import barred_id_mark
from pssa_core.text import digest_of

_AT_ONCE = 500
_SENTENCE_ID = re.compile(r"(.+)#([0-9]{1,4})")


def fill(apps: Any, schema_editor: Any) -> None:
    mark = apps.get_model("annotation_site", "ErasureMark")
    for project in apps.get_model("annotation_site", "Project").objects.all():
        ids = set(project.removed_ids.values_list("source_id", flat=True))
        marks = [mark(project=project, mark=barred_id_mark(each)) for each in ids]
        mark.objects.bulk_create(marks, _AT_ONCE, ignore_conflicts=True)
        for upload in project.uploads.filter(sentences=True, use="pool", complete=True):
            _tie_dropped_sentences(upload)
            _blank_erased_sentences(upload, ids)
            _fill_digests(upload)
        for upload in project.uploads.filter(complete=False, job__state="done"):
            upload.undo = project.jobs.create(kind="undo", parameters={"upload": upload.pk})
            upload.save(update_fields=["undo"])
            project.checks.filter(upload=upload).delete()


def _tie_dropped_sentences(upload: Any) -> None:
    rows = list(upload.dropped_rows.exclude(reason="removed").order_by("id"))
    free = _places_without_a_post(upload)
    for row in rows:
        # A sentence's digest is of the whole text, which cannot be made again once a sentence is blank.
        places = free.get(row.digest) or free.get(row.text)
        row.document_id, row.position = places.pop(0) if places else (None, None)
    _rebuild_documents(upload, [row for row in rows if row.document_id is None])
    upload.dropped_rows.model.objects.bulk_update(rows, ["document", "position"], _AT_ONCE)


def _places_without_a_post(upload: Any) -> dict[int | str, list[tuple[int, int]]]:
    held = set(upload.posts.values_list("document", "position"))
    free: dict[int | str, list[tuple[int, int]]] = {}
    for pk, sentences in upload.documents.order_by("id").values_list("id", "sentences").iterator():
        positions = [at for at, text in enumerate(sentences) if text and (pk, at) not in held]
        whole = digest_of(normalized_text(sentences)) if positions and all(sentences) else None
        for at in positions:
            key = sentences[at] if whole is None else sentence_digest(whole, at)
            free.setdefault(key, []).append((pk, at))
    return free


def _rebuild_documents(upload: Any, rows: list[Any]) -> None:
    """A document was deleted if all of its sentences were dropped. One that it repeats has its title."""
    originals = {}
    for start in range(0, len(rows), _AT_ONCE):
        posts = upload.project.posts.filter(digest__in=[row.digest for row in rows[start : start + _AT_ONCE]])
        for digest, *original in posts.values_list("digest", "document__source_id", "document__title"):
            originals[digest] = [each or "" for each in original]

    def document_id(row: Any) -> str:
        if match := _SENTENCE_ID.fullmatch(row.source_id):
            return match[1]
        return str(originals.get(row.digest, [""])[0] or row.source_id)

    for source_id, run in groupby(rows, document_id):
        own = sorted(run, key=_number_of)
        title = next((originals[row.digest][1] for row in own if row.digest in originals), "")
        sentences: list[str] = []
        for row in own:
            sentences += [""] * (_number_of(row) - 1 - len(sentences))  # those that were erased
            row.position = len(sentences)
            sentences.append(row.text)
        document = upload.documents.create(source_id=source_id, title=title, sentences=sentences)
        for row in own:
            row.document_id = document.pk


def _number_of(row: Any) -> int:
    """Return 3 for the sentence 7#3, and 0 if its id has no such number."""
    match = _SENTENCE_ID.fullmatch(row.source_id)
    return int(match[2]) if match else 0


def _fill_digests(upload: Any) -> None:
    ids = list(upload.documents.values_list("id", flat=True))
    for start in range(0, len(ids), _AT_ONCE):
        documents = list(upload.documents.filter(pk__in=ids[start : start + _AT_ONCE]))
        for document in documents:
            document.digest = digest_of(normalized_text(document.sentences))
        upload.documents.model.objects.bulk_update(documents, ["digest"])


def _blank_erased_sentences(upload: Any, erased_ids: set[str]) -> None:
    """The erasure of a dropped sentence left its text in the document."""
    stems = {each.rpartition("#")[0] for each in erased_ids} - {""}
    ids = [pk for pk, source_id in upload.documents.values_list("id", "source_id") if source_id in stems]
    for pk in ids:
        document = upload.documents.get(pk=pk)
        document.sentences = [
            "" if f"{document.source_id}#{number}" in erased_ids else text
            for number, text in enumerate(document.sentences, 1)
        ]
        document.save(update_fields=["sentences"])


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0014_erasure_marks")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]

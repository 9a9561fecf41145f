"""Store an import's documents, and give their sentences to be imported as posts."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from annotation_site.jobs import lifecycle
from annotation_site.models import Document, Job, Upload
from annotation_site.queries.batches import in_lists
from pssa_core import documents
from pssa_core.erasure import Erased, Unit
from pssa_core.post_ids import generated_id
from pssa_core.readers import RawPost, Row
from pssa_core.readers.columns import MAX_NAME_LENGTH
from pssa_core.text import digest_of, normalize

_DOCUMENTS_AT_ONCE = 200


class Place(NamedTuple):
    """Where a sentence stands."""

    document_id: int
    position: int
    digest: int
    is_erased: bool


PlacedRow = tuple[Row, Place | None]  # A whole post has no place.


def source_id_of(upload: Upload, post: RawPost) -> str:
    return post.id or generated_id(upload.pk, post.place)[:MAX_NAME_LENGTH]


def placed_sentences(job: Job, rows: Iterator[Row], erased: Erased) -> Iterator[PlacedRow]:
    upload = job.upload
    for batch in in_lists(documents.documents(rows), _DOCUMENTS_AT_ONCE):
        prepared = [_prepare(upload, document, erased) for document in batch]
        with transaction.atomic():
            lifecycle.report(job)
            Document.objects.bulk_create(stored for stored, _erased_positions in prepared)
        for document, (stored, erased_positions) in zip(batch, prepared, strict=True):
            for position, row in enumerate(document.rows):
                digest = documents.sentence_digest(stored.digest, position)
                yield row, Place(stored.pk, position, digest, position in erased_positions)


def _prepare(upload: Upload, document: documents.Document, erased: Erased) -> tuple[Document, set[int]]:
    """Return its row, and the positions of the sentences that have been erased, which are blank in it."""
    texts = [row.post.text for row in document.rows]
    normalized = documents.normalized_text(texts)
    erased_positions = set(_erased_positions(upload, document, normalized, erased)) if erased else set()
    stored = Document(
        upload=upload,
        source_id=document.id,
        title=document.title if len(erased_positions) < len(texts) else "",
        sentences=["" if position in erased_positions else text for position, text in enumerate(texts)],
        digest=digest_of(normalized),
    )
    return stored, erased_positions


def _erased_positions(
    upload: Upload, document: documents.Document, normalized: str, erased: Erased
) -> Iterator[int]:
    is_wholly_erased = erased.covers(document.id, normalized, Unit.DOCUMENT)
    document_digest = digest_of(normalized)
    for position, row in enumerate(document.rows):
        source_id = source_id_of(upload, row.post)
        digest = documents.sentence_digest(document_digest, position)
        if is_wholly_erased or erased.covers(source_id, normalize(row.post.text), Unit.SENTENCE, digest):
            yield position

"""Every stored row that holds a post's text, in one shape, for an erasure to look through."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextChoices
from django.utils.translation import gettext_lazy as _

from annotation_site.models import Check, Document, DroppedRow, Post, Project, SeedExample
from annotation_site.queries.batches import in_batches, in_lists
from pssa_core.documents import normalized_text, sentence_digest
from pssa_core.erasure import Unit
from pssa_core.text import DropReason, digest_of, normalize


class Table(TextChoices):
    """Where rows of several tables are one post, the row of the first table stands for it."""

    DOCUMENT = "document", _("Document")
    POST = "post", _("In the pool")
    DROPPED = "dropped", _("Left out of the pool")
    SEED = "seed", _("Labelled example")
    CHECK = "check", _("Check item")


class StoredText(NamedTuple):
    table: Table
    pk: int
    source_id: str
    normalized: str
    document: int | None = None  # the id of a sentence's document
    digest: int = 0  # stands for a sentence's place in its document's text

    @property
    def key(self) -> tuple[Table, int]:
        return self.table, self.pk

    @property
    def unit(self) -> Unit:
        if self.table == Table.DOCUMENT:
            return Unit.DOCUMENT
        return Unit.SENTENCE if self.document else Unit.POST

    @property
    def is_whole(self) -> bool:
        """Return whether the row is all that was posted, as a document's only sentence is."""
        if not self.document:
            return True
        return self.digest == sentence_digest(digest_of(self.normalized), 0)


_PLACE_FIELDS = ("document", "document__digest", "position")
# A file can hold thousands of reposts of one post.
_cached_normalize = lru_cache(maxsize=10_000)(normalize)

# For each table: how its text becomes a normalised one, the text's field, and any fields of its place.
_SHAPES: dict[Table, tuple[Callable[[Any], str], str, tuple[str, ...]]] = {
    Table.DOCUMENT: (normalized_text, "sentences", ()),
    Table.POST: (str, "normalized", _PLACE_FIELDS),
    Table.DROPPED: (_cached_normalize, "text", _PLACE_FIELDS),
    Table.SEED: (str, "normalized", ()),
    Table.CHECK: (normalize, "text", ()),
}


def rows_of(project_id: int, table: Table) -> QuerySet[Any]:
    """Return the project's rows of that table that hold a post's text."""
    tables: dict[Table, QuerySet[Any]] = {
        Table.DOCUMENT: Document.objects.filter(upload__project=project_id),
        Table.POST: Post.objects.filter(upload__project=project_id),
        Table.DROPPED: DroppedRow.objects.filter(upload__project=project_id).exclude(
            reason=DropReason.REMOVED
        ),
        Table.SEED: SeedExample.objects.filter(project=project_id),
        Table.CHECK: Check.objects.filter(project=project_id, builtin=False),
    }
    return tables[table]


def texts_in(
    table: Table, rows: QuerySet[Any], is_wanted: Callable[[str], object] = lambda normalized: True
) -> Iterator[list[StoredText]]:
    """Yield a list for each batch of rows, with those whose normalised text is wanted."""
    to_normalized, text_field, place_fields = _SHAPES[table]
    for batch in in_batches(rows, "source_id", text_field, *place_fields):
        wanted = []
        for pk, source_id, text, *place in batch:
            normalized = to_normalized(text)
            if is_wanted(normalized):
                wanted.append(StoredText(table, pk, source_id, normalized, *_document_and_digest(*place)))
        yield wanted


def _document_and_digest(
    document_id: int | None = None, document_digest: int = 0, position: int = 0
) -> tuple[int | None, int]:
    if not document_id:
        return None, 0
    return document_id, sentence_digest(document_digest, position)


def all_texts(
    project: Project, table: Table, is_wanted: Callable[[str], object]
) -> Iterator[list[StoredText]]:
    """Read one upload at a time, since that is the order of the large tables' indexes."""
    upload_ids = project.uploads.order_by("id").values_list("id", flat=True)
    for upload_id in [*upload_ids, None]:  # A check item that was typed in has no upload.
        yield from texts_in(table, rows_of(project.pk, table).filter(upload=upload_id), is_wanted)


def texts_where(
    table: Table, rows: QuerySet[Any], field: str, values: Collection[Any]
) -> Iterator[StoredText]:
    """Yield those of the rows whose field has one of the values."""
    for some in in_lists(values):
        for batch in texts_in(table, rows.filter(**{f"{field}__in": some})):
            yield from batch


def sentences_of(project_id: int, document_ids: Collection[int]) -> Iterator[StoredText]:
    for table in (Table.POST, Table.DROPPED):
        yield from texts_where(table, rows_of(project_id, table), "document", document_ids)


def shown_text(table: Table, row: Any) -> str:
    if table == Table.DOCUMENT:
        return "".join(row.sentences)
    return str(row.normalized if table == Table.SEED else row.text)

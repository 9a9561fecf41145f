"""The job that turns an uploaded file into posts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db import transaction

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.importing_labels import import_labels
from annotation_site.actions.pool.pool_changes import EXAMPLE_LENGTH, take_up_new_posts
from annotation_site.actions.pool.undoing import delete_rows_of
from annotation_site.actions.pool.uploads import delete_imported_files
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.models import Document, DroppedRow, Job, Post, Upload, sql
from annotation_site.models.sql import BATCH_SIZE
from annotation_site.queries.batches import in_lists
from annotation_site.queries.pool.posts import erased_from, pool_posts, pooled_digests
from annotation_site.storage import disk, write_ahead_log
from pssa_core import documents
from pssa_core.dates import parse_date
from pssa_core.erasure import Unit
from pssa_core.errors import InputError, gettext_noop
from pssa_core.post_ids import generated_id, is_rounded, without_upload
from pssa_core.readers import Columns, RawPost, Row, read_rows
from pssa_core.readers.columns import MAX_NAME_LENGTH
from pssa_core.sifting import Rules, Sieve
from pssa_core.text import DropReason, digest_of, normalize

EXAMPLES_A_REASON = 3
_SHARED = ("upload_id", "source_id", "text", "digest", "domain", "created_at", "document_id", "position")
_Reading = tuple[str, int, Any]  # the normalised text, its digest, and the date


class Candidate(NamedTuple):
    post: RawPost
    source_id: str
    normalized: str
    digest: int
    date: Any  # as the database takes it
    document: int | None
    position: int | None


class _Place(NamedTuple):
    """Of a sentence."""

    document: int
    position: int
    digest: int
    is_erased: bool


class Tally:
    """What an import kept and dropped."""

    def __init__(self) -> None:
        self.rows = self.kept = self.rounded_ids = self.unread_dates = 0
        self.dropped: Counter[str] = Counter()
        self.examples: dict[str, list[dict[str, object]]] = defaultdict(list)

    def keep(self, each: Candidate) -> None:
        self.rows += 1
        self.kept += 1
        self.rounded_ids += is_rounded(each.post.id)
        self.unread_dates += each.date is None and bool(each.post.date.strip())

    def drop(self, post: RawPost, reason: DropReason) -> None:
        self.rows += 1
        self.dropped[reason] += 1
        if len(self.examples[reason]) < EXAMPLES_A_REASON:
            self.examples[reason].append({"line": post.line, "text": post.text[:EXAMPLE_LENGTH]})


def run(job: Job) -> None:
    upload = job.upload
    delete_rows_of(upload, job)  # of an attempt that was cut off
    with upload.file.open("rb") as file:
        rows = read_rows(file, upload.name, Columns(**upload.columns))
        if upload.use == Upload.Use.POOL:
            result = _Importer(job).run(rows, lambda: 0.99 * file.tell() / file.size)
        else:
            result = import_labels(job, rows)
    if not result["rows"]:
        raise InputError(gettext_noop("The file has no posts."))
    with locked(job.project_id) as project:
        lifecycle.finish(job, result)
        kept = result["kept"] if upload.use == Upload.Use.POOL else 0
        Upload.objects.filter(pk=upload.pk).update(complete=True, kept=kept)
        transaction.on_commit(delete_imported_files, robust=True)
        if kept:
            take_up_new_posts(project)
        advance(project)


def fail(job: Job, error: InputError) -> None:
    delete_rows_of(job.upload, job)
    with locked(job.project_id) as project:
        lifecycle.fail(job, error)
        transaction.on_commit(delete_imported_files, robust=True)
        advance(project)
    write_ahead_log.empty_soon()


class _Importer:
    def __init__(self, job: Job) -> None:
        self._job, self._upload, self._tally = job, job.upload, Tally()
        self._rules = Rules(**self._upload.rules)
        self._sieve = Sieve(
            self._rules, (row[1] for batch in pool_posts(job.project, "normalized") for row in batch)
        )
        self._erased = erased_from(job.project)

    def run(self, rows: Iterator[Row], progress: Callable[[], float]) -> dict[str, Any]:
        placed = self._sentences(rows) if self._upload.sentences else ((row, None) for row in rows)
        for some in in_lists(placed, BATCH_SIZE):
            readings = _read([(row.post.text, row.post.date) for row, _ in some])
            batch = [self._sift(*pair, reading) for pair, reading in zip(some, readings, strict=True)]
            disk.require_room()
            with transaction.atomic():
                lifecycle.report(self._job, progress=progress())
                self._store(batch)
        self._upload.documents.filter(posts=None, dropped_rows=None).delete()
        return vars(self._tally)

    def _sentences(self, rows: Iterator[Row]) -> Iterator[tuple[Row, _Place]]:
        for batch in in_lists(documents.documents(rows), BATCH_SIZE // 10):
            made, erased = zip(*map(self._document, batch), strict=True)
            with transaction.atomic():
                lifecycle.report(self._job)
                Document.objects.bulk_create(made)
            for each, document, erased_positions in zip(batch, made, erased, strict=True):
                for position, row in enumerate(each.rows):
                    digest = documents.sentence_digest(document.digest, position)
                    yield row, _Place(document.pk, position, digest, position in erased_positions)

    def _document(self, document: documents.Document) -> tuple[Document, set[int]]:
        """Return it with the positions of the sentences that have been erased, which are blank in it."""
        texts = [row.post.text for row in document.rows]
        normalized = documents.normalized_text(texts)
        erased = set(self._erased_positions(document, normalized)) if self._erased else set()
        stored = Document(
            upload=self._upload,
            source_id=document.id,
            title=document.title if len(erased) < len(texts) else "",
            sentences=["" if position in erased else text for position, text in enumerate(texts)],
            digest=digest_of(normalized),
        )
        return stored, erased

    def _erased_positions(self, document: documents.Document, normalized: str) -> Iterator[int]:
        is_erased = self._erased.covers(document.id, normalized, Unit.DOCUMENT)
        whole = digest_of(normalized)
        for position, row in enumerate(document.rows):
            own = (self._id_of(row.post), normalize(row.post.text), Unit.SENTENCE)
            if is_erased or self._erased.covers(*own, documents.sentence_digest(whole, position)):
                yield position

    def _id_of(self, post: RawPost) -> str:
        return post.id or generated_id(self._upload.pk, post.place)[:MAX_NAME_LENGTH]

    def _sift(self, row: Row, place: _Place | None, reading: _Reading) -> tuple[Candidate, DropReason | None]:
        normalized, digest, date = reading
        source_id = self._id_of(row.post)
        if place.is_erased if place else self._erased.covers(source_id, normalized):
            blank = row.post._replace(text="", domain="")
            return Candidate(blank, source_id, "", 0, None, None, None), DropReason.REMOVED
        if place:
            own = Candidate(
                row.post, source_id, normalized, place.digest, date, place.document, place.position
            )
        else:
            own = Candidate(row.post, source_id, normalized, digest, date, None, None)
        return own, self._sieve.reason_to_drop(row, normalized)

    def _store(self, batch: list[tuple[Candidate, DropReason | None]]) -> None:
        candidates = [each for each, reason in batch if not reason]
        if DropReason.DUPLICATE not in self._rules.drop:
            candidates = self._told_apart(candidates)
        repeats = self._insert(candidates)
        dropped = [(each, reason) for each, reason in batch if reason] + [
            (each, DropReason.DUPLICATE) for each in repeats
        ]
        dropped.sort(key=lambda pair: pair[0].post.line)
        sql.load(
            DroppedRow,
            (*_SHARED, "line", "reason"),
            [(*self._shared(each), each.post.line, reason.value) for each, reason in dropped],
        )
        for each, reason in dropped:
            self._tally.drop(each.post, reason)

    def _insert(self, candidates: list[Candidate]) -> list[Candidate]:
        """Returns those that were there already."""
        project = self._job.project_id
        seen = pooled_digests(project, (each.digest for each in candidates))
        rows, repeats = [], []
        for each in candidates:
            if each.digest in seen:
                repeats.append(each)
            else:
                seen.add(each.digest)
                self._tally.keep(each)
                rows.append((*self._shared(each), project, each.normalized))
        sql.load(Post, (*_SHARED, "project_id", "normalized"), rows)
        return repeats

    def _told_apart(self, candidates: list[Candidate]) -> list[Candidate]:
        """Give a text that is there under another id a digest of its own, so that it is kept too.

        A file's second import has the same ids or lines, so it still adds nothing.
        """
        project = self._job.project
        names = [without_upload(each.source_id) for each in candidates]
        own_digests = [
            digest_of(f"{each.digest} {name}") for each, name in zip(candidates, names, strict=True)
        ]
        taken = pooled_digests(project.pk, [*own_digests, *(each.digest for each in candidates)])
        holders = project.posts.filter(digest__in=taken).values_list("digest", "source_id")
        first_names = {digest: without_upload(source_id) for digest, source_id in holders}
        told_apart = []
        for each, name, own_digest in zip(candidates, names, own_digests, strict=True):
            is_first = own_digest not in taken and first_names.setdefault(each.digest, name) == name
            told_apart.append(each if is_first else each._replace(digest=own_digest))
        return told_apart

    def _shared(self, each: Candidate) -> tuple[object, ...]:
        fields = (each.source_id, each.post.text, each.digest, each.post.domain, each.date)
        return self._upload.pk, *fields, each.document, each.position


def _read(posts: list[tuple[str, str]]) -> list[_Reading]:
    """The slow part of an import, which other workers can do."""
    return [
        (normalized := normalize(text), digest_of(normalized), sql.adapt(parse_date(date)) if date else None)
        for text, date in posts
    ]

"""The job that turns an uploaded file into posts."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from django.db import transaction

from annotation_site import disk
from annotation_site.actions import jobs
from annotation_site.actions.importing_labels import import_labels
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.actions.requests import apply_to_new_posts
from annotation_site.actions.sharing import share_out
from annotation_site.models import Document, DroppedRow, Job, Post, SeedExample, Upload, sql
from annotation_site.models.sql import BATCH_SIZE
from annotation_site.queries.plan import needs_words
from annotation_site.queries.pool import pool_posts
from pssa_core import documents
from pssa_core.dates import parse_date
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, RawPost, Row, read_rows
from pssa_core.sifting import Rules, Sieve
from pssa_core.text import DropReason, digest_of, normalize

EXAMPLES_A_REASON = 3
_SHARED = ("upload_id", "source_id", "text", "digest", "domain", "created_at")
# Excel keeps 15 digits, and shows either the exponent or zeros for the rest.
_ROUNDED_ID = re.compile(r"\d(\.\d+)?E\+\d+|\d{15}0{3,}")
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
    source_id: str  # the document's
    digest: int


class Tally:
    """What an import kept and dropped."""

    def __init__(self) -> None:
        self.rows = self.kept = self.rounded_ids = self.unread_dates = 0
        self.dropped: Counter[str] = Counter()
        self.examples: dict[str, list[dict[str, object]]] = defaultdict(list)

    def keep(self, each: Candidate) -> None:
        self.rows += 1
        self.kept += 1
        self.rounded_ids += bool(_ROUNDED_ID.fullmatch(each.post.id))
        self.unread_dates += each.date is None and bool(each.post.date.strip())

    def drop(self, post: RawPost, reason: DropReason) -> None:
        self.rows += 1
        self.dropped[reason] += 1
        if len(self.examples[reason]) < EXAMPLES_A_REASON:
            self.examples[reason].append({"line": post.line, "text": post.text[:140]})


def run_import(job: Job) -> None:
    upload = job.upload
    _delete_rows(job)  # of an attempt that was cut off
    with upload.file.open("rb") as file:
        rows = read_rows(file, upload.name, Columns(**upload.columns))
        if upload.use == Upload.Use.POOL:
            result = _Importer(job).run(rows, lambda: 0.99 * file.tell() / file.size)
        else:
            result = import_labels(job, rows)
    if not result["rows"]:
        raise InputError(gettext_noop("The file has no posts."))
    with locked(job.project_id) as project:
        jobs.finish(job, result)
        kept = result["kept"] if upload.use == Upload.Use.POOL else 0
        Upload.objects.filter(pk=upload.pk).update(complete=True, kept=kept)
        _remove_file(upload)
        if kept and needs_words(project):
            jobs.enqueue(project, Job.Kind.ANALYSE)
        if kept:
            apply_to_new_posts(project)
        advance(project)


def fail_import(job: Job, error: InputError) -> None:
    _delete_rows(job)
    with locked(job.project_id) as project:
        jobs.fail(job, error)
        _remove_file(job.upload)
        advance(project)


class _Importer:
    def __init__(self, job: Job) -> None:
        self._job, self._upload, self._tally = job, job.upload, Tally()
        self._rules = Rules(**self._upload.rules)
        self._sieve = Sieve(
            self._rules, (row[1] for batch in pool_posts(job.project, "normalized") for row in batch)
        )
        self._removed = set(job.project.removed_ids.values_list("source_id", flat=True))

    def run(self, rows: Iterator[Row], progress: Callable[[], float]) -> dict[str, Any]:
        placed = self._sentences(rows) if self._upload.sentences else ((row, None) for row in rows)
        waiting: deque[list[tuple[Row, _Place | None]]] = deque()

        def pieces() -> Iterator[list[tuple[str, str]]]:
            while batch := list(islice(placed, BATCH_SIZE)):
                waiting.append(batch)
                yield [(row.post.text, row.post.date) for row, _ in batch]

        for readings in share_out(self._job, _read, pieces(), ahead=4):
            batch = [
                self._sift(*pair, reading) for pair, reading in zip(waiting.popleft(), readings, strict=True)
            ]
            disk.require_room()
            with transaction.atomic():
                jobs.report(self._job, progress=progress())
                self._store(batch)
        self._upload.documents.filter(posts=None).delete()
        return vars(self._tally)

    def _sentences(self, rows: Iterator[Row]) -> Iterator[tuple[Row, _Place]]:
        """The same sentence in two documents is two items, since what is around it can change its label."""
        found = documents.documents(rows)
        while batch := list(islice(found, BATCH_SIZE // 10)):
            made = [
                Document(
                    upload=self._upload,
                    source_id=each.id,
                    title=each.title,
                    sentences=["" if row.post.id in self._removed else row.post.text for row in each.rows],
                )
                for each in batch
            ]
            with transaction.atomic():
                jobs.report(self._job)
                Document.objects.bulk_create(made)
            for each, document in zip(batch, made, strict=True):
                whole = digest_of(normalize(" ".join(document.sentences)))
                for position, row in enumerate(each.rows):
                    yield row, _Place(document.pk, position, each.id, digest_of(f"{whole} {position}"))

    def _sift(self, row: Row, place: _Place | None, reading: _Reading) -> tuple[Candidate, DropReason | None]:
        post, (normalized, digest, date) = row.post, reading
        if removed := post.id in self._removed or (place and place.source_id in self._removed):
            post, normalized, digest = post._replace(text=""), "", digest_of("")
        source_id = post.id or f"upload{self._upload.pk}-{post.place}"[:200]
        if place:
            own = Candidate(post, source_id, normalized, place.digest, date, place.document, place.position)
        else:
            own = Candidate(post, source_id, normalized, digest, date, None, None)
        return own, DropReason.REMOVED if removed else self._sieve.reason_to_drop(row, normalized)

    def _store(self, batch: list[tuple[Candidate, DropReason | None]]) -> None:
        repeats = self._insert([each for each, reason in batch if not reason])
        if DropReason.DUPLICATE not in self._rules.drop:
            repeats = self._insert_repeats(repeats)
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
        if not candidates:
            return []
        digests = ",".join(f"({each.digest})" for each in candidates)
        # With IN, a database that has not yet counted the new rows would read them all for each batch.
        known = f"""SELECT column1 FROM (VALUES {digests}) AS batch
            WHERE (SELECT 1 FROM annotation_site_post WHERE project_id = %s AND digest = column1) = 1"""
        project = self._job.project_id
        seen = {digest for (digest,) in sql.run(known, project)}
        rows, repeats = [], []
        for each in candidates:
            if each.digest in seen:
                repeats.append(each)
            else:
                seen.add(each.digest)
                self._tally.keep(each)
                rows.append((*self._shared(each), project, each.normalized, each.document, each.position))
        sql.load(Post, (*_SHARED, "project_id", "normalized", "document_id", "position"), rows)
        return repeats

    def _insert_repeats(self, repeats: list[Candidate]) -> list[Candidate]:
        """A text is kept again under another id or line, which a file's second import does not have."""
        first = self._job.project.posts.filter(digest__in=[each.digest for each in repeats])
        names = {
            digest: re.sub(r"^upload\d+-", "", name)
            for digest, name in first.values_list("digest", "source_id")
        }
        named = [(each, re.sub(r"^upload\d+-", "", each.source_id)) for each in repeats]
        others = [
            each._replace(digest=digest_of(f"{each.digest} {name}"))
            for each, name in named
            if names[each.digest] != name
        ]
        return [each for each, name in named if names[each.digest] == name] + self._insert(others)

    def _shared(self, each: Candidate) -> tuple[object, ...]:
        return self._upload.pk, each.source_id, each.post.text, each.digest, each.post.domain, each.date


def _read(posts: list[tuple[str, str]]) -> list[_Reading]:
    """The slow part of an import, which other workers can do."""
    return [
        (normalized := normalize(text), digest_of(normalized), sql.stored(parse_date(date)) if date else None)
        for text, date in posts
    ]


def _delete_rows(job: Job) -> None:
    for model in (Post, DroppedRow, Document, SeedExample):
        jobs.delete_rows(job, model, "upload_id", job.upload.pk)


def _remove_file(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).update(file="")
    transaction.on_commit(partial(upload.file.delete, save=False), robust=True)

"""The job that turns an uploaded file into posts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from django.db import transaction

from annotation_site.actions import jobs
from annotation_site.actions.importing_labels import import_labels
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.models import Document, DroppedRow, Job, Post, SeedExample, Upload
from annotation_site.models.sql import BATCH_SIZE, insert, stored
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


class Candidate(NamedTuple):
    post: RawPost
    source_id: str
    normalized: str
    digest: int
    date: Any  # as the database takes it
    document: int | None
    position: int | None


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
        sifted = self._sentences(rows) if self._upload.sentences else map(self._sift, rows)
        while batch := list(islice(sifted, BATCH_SIZE)):
            with transaction.atomic():
                jobs.report(self._job, progress=progress())
                self._store(batch)
        self._upload.documents.filter(posts=None).delete()
        return vars(self._tally)

    def _sentences(self, rows: Iterator[Row]) -> Iterator[tuple[Candidate, DropReason | None]]:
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
                    own, reason = self._sift(row, each.id)
                    yield (
                        own._replace(
                            digest=digest_of(f"{whole} {position}"), document=document.pk, position=position
                        ),
                        reason,
                    )

    def _sift(self, row: Row, document_id: str = "") -> tuple[Candidate, DropReason | None]:
        post, removed = row.post, row.post.id in self._removed or document_id in self._removed
        if removed:
            post = post._replace(text="")
        normalized = normalize(post.text)
        date = parse_date(post.date) if post.date else None
        source_id = post.id or f"upload{self._upload.pk}-{post.place}"[:200]
        own = Candidate(
            post,
            source_id,
            normalized,
            digest_of(normalized),
            date and stored(Post, "created_at", date),
            None,
            None,
        )
        return own, DropReason.REMOVED if removed else self._sieve.reason_to_drop(row, normalized)

    def _store(self, batch: list[tuple[Candidate, DropReason | None]]) -> None:
        repeats = self._insert([each for each, reason in batch if not reason])
        if DropReason.DUPLICATE not in self._rules.drop:
            repeats = self._insert_repeats(repeats)
        dropped = [(each, reason) for each, reason in batch if reason] + [
            (each, DropReason.DUPLICATE) for each in repeats
        ]
        dropped.sort(key=lambda pair: pair[0].post.line)
        insert(
            DroppedRow,
            (*_SHARED, "line", "reason"),
            [(*self._shared(each), each.post.line, reason.value) for each, reason in dropped],
        )
        for each, reason in dropped:
            self._tally.drop(each.post, reason)

    def _insert(self, candidates: list[Candidate]) -> list[Candidate]:
        """Returns those that were there already."""
        columns, project = (
            (*_SHARED, "project_id", "normalized", "document_id", "position"),
            self._job.project_id,
        )
        rows = [
            (*self._shared(each), project, each.normalized, each.document, each.position)
            for each in candidates
        ]
        inserted = {
            digest for (digest,) in insert(Post, columns, rows, "ON CONFLICT DO NOTHING RETURNING digest")
        }
        repeats = []
        for each in candidates:
            if each.digest in inserted:
                inserted.remove(each.digest)
                self._tally.keep(each)
            else:
                repeats.append(each)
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


def _delete_rows(job: Job) -> None:
    for model in (Post, DroppedRow, Document, SeedExample):
        jobs.delete_rows(job, model, "upload_id", job.upload.pk)


def _remove_file(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).update(file="")
    transaction.on_commit(partial(upload.file.delete, save=False), robust=True)

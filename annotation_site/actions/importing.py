"""The job that turns an uploaded file into posts."""

import hashlib
import re
from collections import Counter, defaultdict
from functools import partial
from itertools import islice

from django.db import transaction

from annotation_site.actions import jobs
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.models import Job, Post, Upload
from annotation_site.models.sql import BATCH_SIZE, insert, stored
from annotation_site.queries.plan import needs_words
from pssa_core.dates import parse_date
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, RawPost, read_posts
from pssa_core.text import DropReason, drop_reason, normalize

EXAMPLES_A_REASON = 3
_COLUMNS = ("project_id", "upload_id", "source_id", "text", "normalized", "digest", "domain", "created_at")
_ROUNDED_ID = re.compile(r"\d\.\d+E\+\d+")


class Tally:
    """What an import kept and dropped."""

    def __init__(self) -> None:
        self.rows = self.kept = self.rounded_ids = self.unread_dates = 0
        self.dropped: Counter[str] = Counter()
        self.examples: dict[str, list[dict[str, object]]] = defaultdict(list)

    def keep(self, post: RawPost) -> None:
        self.rows += 1
        self.kept += 1
        self.rounded_ids += bool(_ROUNDED_ID.fullmatch(post.id))

    def drop(self, post: RawPost, reason: DropReason) -> None:
        self.rows += 1
        self.dropped[reason] += 1
        if len(self.examples[reason]) < EXAMPLES_A_REASON:
            self.examples[reason].append({"line": post.line, "text": post.text[:140]})


def run_import(job: Job) -> None:
    upload = job.upload
    jobs.delete_rows(job, Post, "upload_id", job.upload.pk)  # of an attempt that was cut off
    tally = Tally()
    with upload.file.open("rb") as file:
        posts = read_posts(file, upload.name, Columns(**upload.columns))
        while batch := list(islice(posts, BATCH_SIZE)):
            _store(job, batch, tally, progress=0.99 * file.tell() / file.size)
    if not tally.rows:
        raise InputError(gettext_noop("The file has no posts."))
    with locked(job.project_id) as project:
        jobs.finish(job, vars(tally))
        Upload.objects.filter(pk=upload.pk).update(complete=True, kept=tally.kept)
        _remove_file(upload)
        if needs_words(project):
            jobs.enqueue(project, Job.Kind.ANALYSE)
        advance(project)


def fail_import(job: Job, error: InputError) -> None:
    jobs.delete_rows(job, Post, "upload_id", job.upload.pk)
    with locked(job.project_id) as project:
        jobs.fail(job, error)
        _remove_file(job.upload)
        advance(project)


def _store(job: Job, batch: list[RawPost], tally: Tally, progress: float) -> None:
    upload = job.upload
    fresh: dict[int, RawPost] = {}
    rows = []
    for post in batch:
        normalized = normalize(post.text)
        digest = int.from_bytes(hashlib.blake2b(normalized.encode(), digest_size=8).digest(), signed=True)
        if reason := drop_reason(normalized) or (DropReason.DUPLICATE if digest in fresh else None):
            tally.drop(post, reason)
            continue
        fresh[digest] = post
        source_id = post.id or f"upload{upload.pk}-line{post.line}"
        date = parse_date(post.date) if post.date else None
        tally.unread_dates += date is None and bool(post.date.strip())
        date = date and stored(Post, "created_at", date)
        rows.append(
            (upload.project_id, upload.pk, source_id, post.text, normalized, digest, post.domain, date)
        )
    with transaction.atomic():
        jobs.report(job, progress=progress)
        inserted = set(insert(Post, _COLUMNS, rows, "ON CONFLICT DO NOTHING RETURNING digest"))
    for digest, post in fresh.items():
        if (digest,) in inserted:
            tally.keep(post)
        else:
            tally.drop(post, DropReason.DUPLICATE)


def _remove_file(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).update(file="")
    transaction.on_commit(partial(upload.file.delete, save=False), robust=True)

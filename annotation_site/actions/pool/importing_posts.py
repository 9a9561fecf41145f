"""Decide which of an import's rows join the pool, and store them in batches."""

from collections import Counter, defaultdict
from typing import NamedTuple

from annotation_site.actions.pool.importing_documents import Place, source_id_of
from annotation_site.actions.pool.pool_changes import EXAMPLE_LENGTH
from annotation_site.models import DroppedRow, Post, Upload, sql
from annotation_site.queries.pool.posts import pool_posts, pooled_digests
from pssa_core.erasure import Erased
from pssa_core.post_ids import is_rounded, without_upload
from pssa_core.readers import RawPost, Row
from pssa_core.sifting import Rules, Sieve
from pssa_core.text import DropReason, digest_of

EXAMPLES_A_REASON = 3
# Posts and dropped rows both have these.
_COLUMNS = ("upload_id", "source_id", "text", "digest", "domain", "created_at", "document_id", "position")


class Candidate(NamedTuple):
    post: RawPost
    source_id: str
    normalized: str
    digest: int
    date: str | None  # as the database takes it
    place: Place | None
    reason_to_drop: DropReason | None


class Tally:
    """What an import kept and dropped. Its attributes are the import's report."""

    def __init__(self) -> None:
        self.rows = 0
        self.kept = 0
        self.rounded_ids = 0
        self.unread_dates = 0
        self.dropped: Counter[str] = Counter()
        self.examples: dict[str, list[dict[str, object]]] = defaultdict(list)

    def keep(self, candidate: Candidate) -> None:
        self.rows += 1
        self.kept += 1
        if is_rounded(candidate.post.id):
            self.rounded_ids += 1
        if candidate.date is None and candidate.post.date.strip():
            self.unread_dates += 1

    def drop(self, post: RawPost, reason: DropReason) -> None:
        self.rows += 1
        self.dropped[reason] += 1
        if len(self.examples[reason]) < EXAMPLES_A_REASON:
            self.examples[reason].append({"line": post.line, "text": post.text[:EXAMPLE_LENGTH]})


class PostImporter:
    def __init__(self, upload: Upload, erased: Erased) -> None:
        self._upload = upload
        self._erased = erased
        self._rules = Rules(**upload.rules)
        pooled_texts = (text for batch in pool_posts(upload.project, "normalized") for _pk, text in batch)
        self._sieve = Sieve(self._rules, pooled_texts)
        self.tally = Tally()

    def sift(
        self, row: Row, place: Place | None, normalized: str, digest: int, date: str | None
    ) -> Candidate:
        """Find any reason to drop the row, but for its being a duplicate, which `store` finds."""
        source_id = source_id_of(self._upload, row.post)
        is_erased = place.is_erased if place else self._erased.covers(source_id, normalized)
        if is_erased:
            blank = row.post._replace(text="", domain="")
            return Candidate(blank, source_id, "", 0, None, None, DropReason.REMOVED)
        if place:
            digest = place.digest
        reason = self._sieve.reason_to_drop(row, normalized)
        return Candidate(row.post, source_id, normalized, digest, date, place, reason)

    def store(self, batch: list[Candidate]) -> None:
        wanted = [each for each in batch if not each.reason_to_drop]
        if DropReason.DUPLICATE not in self._rules.drop:
            wanted = self._told_apart(wanted)
        duplicates = self._store_posts(wanted)
        dropped = [(each, each.reason_to_drop) for each in batch if each.reason_to_drop]
        dropped += [(each, DropReason.DUPLICATE) for each in duplicates]
        self._store_dropped(sorted(dropped, key=lambda pair: pair[0].post.line))

    def _store_posts(self, candidates: list[Candidate]) -> list[Candidate]:
        """Return those that were there already."""
        project_id = self._upload.project_id
        seen = pooled_digests(project_id, (each.digest for each in candidates))
        rows = []
        duplicates = []
        for each in candidates:
            if each.digest in seen:
                duplicates.append(each)
            else:
                seen.add(each.digest)
                self.tally.keep(each)
                rows.append((*self._values(each), project_id, each.normalized))
        sql.load(Post, (*_COLUMNS, "project_id", "normalized"), rows)
        return duplicates

    def _store_dropped(self, dropped: list[tuple[Candidate, DropReason]]) -> None:
        rows = [(*self._values(each), each.post.line, reason.value) for each, reason in dropped]
        sql.load(DroppedRow, (*_COLUMNS, "line", "reason"), rows)
        for each, reason in dropped:
            self.tally.drop(each.post, reason)

    def _told_apart(self, candidates: list[Candidate]) -> list[Candidate]:
        """Give a text that is there under another id a digest of its own, so that it is kept too.

        A file's second import has the same ids or lines, so it still adds nothing.
        """
        project = self._upload.project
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

    def _values(self, candidate: Candidate) -> tuple[object, ...]:
        """Return the values of `_COLUMNS`."""
        place = candidate.place
        return (
            self._upload.pk,
            candidate.source_id,
            candidate.post.text,
            candidate.digest,
            candidate.post.domain,
            candidate.date,
            place.document_id if place else None,
            place.position if place else None,
        )

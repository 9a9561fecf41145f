"""The search for the copies of posts that are to be erased, and the marks that the erasure leaves."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ahocorasick_rs import AhoCorasick
from django.db.models import Q
from django.db.models.functions import Length

from annotation_site.models import Project
from annotation_site.queries.batches import BATCH_SIZE
from annotation_site.queries.pool.named_posts import NamedPost
from annotation_site.queries.pool.texts import (
    StoredText,
    Table,
    all_texts,
    rows_of,
    sentences_of,
    texts_in,
    texts_where,
)
from pssa_core import erasure
from pssa_core.erasure import Unit, body_of, is_distinctive
from pssa_core.post_ids import is_unique_anywhere, without_upload
from pssa_core.text import DropReason

# These go if they hold the text anywhere. A post of the pool with words of its own is another post.
_GO_IF_THEY_QUOTE = (Table.DROPPED, Table.CHECK)
_LONGEST_WITH_A_SHORT_BODY = 60  # Addresses and spaces are no part of a body.
_IDS_OF_A_COMMON_PHRASE = 3  # Two may be one post that was collected twice.


@dataclass
class Reach:
    """A reach tells how far the erasure of one post goes."""

    post: NamedPost
    copies: list[StoredText] = field(default_factory=list)
    is_common: bool = False  # Other people have written the same short text, so it has no copies.
    shared_marks: set[int] = field(default_factory=set)  # They stand for more than the post's own rows.

    @property
    def rows(self) -> list[StoredText]:
        return [*self.post.rows, *self.copies]

    def marks(self) -> Iterator[int]:
        """Yield the marks that keep the post and its copies out of later imports."""
        yield from self.shared_marks
        post_id = self.post.main.source_id
        if is_unique_anywhere(post_id) and not self.post.shares_its_id:
            yield erasure.barred_id_mark(post_id)
        for row in self.rows:
            yield erasure.own_mark(row.source_id, row.normalized)
            yield erasure.spent_id_mark(row.source_id)
        for row in self.copies:
            if row.document:
                yield erasure.sentence_mark(row.digest)


def find_copies(project: Project, posts: list[NamedPost], report: Callable[[float], None]) -> list[Reach]:
    """Return a reach for each post. A row is the copy of one post at most."""
    common = _common_phrases(project, posts)
    reaches = [Reach(post, is_common=_short_body(post.main) in common) for post in posts]
    followed = [reach for reach in reaches if not reach.is_common]
    if not followed:
        return reaches

    documents = _documents_around(project, followed)
    _add_shared_marks(followed, documents)
    originals = [row for reach in followed for row in reach.post.rows]
    may_be_a_copy = _quick_test([*documents.values(), *originals])
    finder = _CopyFinder(followed, taken=_keys_of(posts))
    _read_all_tables(project, finder, may_be_a_copy, report)
    return reaches


class _CopyFinder:
    """The finder adds each copy among the rows that it is shown to the reach of its original."""

    def __init__(self, reaches: list[Reach], taken: set[tuple[Table, int]]) -> None:
        self._taken = taken
        self._by_mark: dict[int, Reach] = {}
        for reach in reaches:
            for mark in reach.shared_marks:
                self._by_mark.setdefault(mark, reach)
        self._quotable = [reach for reach in reaches if is_distinctive(reach.post.main.normalized)]
        self._quotes = AhoCorasick([body_of(reach.post.main.normalized) for reach in self._quotable])
        self._by_document: dict[int, Reach] = {}

    def look_at(self, rows: list[StoredText]) -> None:
        for row in rows:
            if row.key not in self._taken and (reach := self._original_of(row)):
                self._take(reach, row)

    def add_sentences(self, project: Project) -> None:
        """Take the sentences of the documents that have turned out to be copies."""
        for row in sentences_of(project.pk, self._by_document):
            assert row.document
            if row.key not in self._taken:
                self._take(self._by_document[row.document], row)

    def _original_of(self, row: StoredText) -> Reach | None:
        for mark in erasure.marks_of_originals(row.normalized, row.unit, row.digest):
            if mark in self._by_mark:
                return self._by_mark[mark]
        if row.table in _GO_IF_THEY_QUOTE and row.unit is Unit.POST:
            for index, _start, _end in self._quotes.find_matches_as_indexes(body_of(row.normalized)):
                return self._quotable[index]
        return None

    def _take(self, reach: Reach, row: StoredText) -> None:
        self._taken.add(row.key)
        reach.copies.append(row)
        if row.unit is Unit.DOCUMENT:
            self._by_document[row.pk] = reach


def _read_all_tables(
    project: Project,
    finder: _CopyFinder,
    may_be_a_copy: Callable[[str], object],
    report: Callable[[float], None],
) -> None:
    total = sum(rows_of(project.pk, table).count() for table in Table)
    done = 0
    for table in Table:
        for batch in all_texts(project, table, may_be_a_copy):
            finder.look_at(batch)
            done += BATCH_SIZE
            report(min(1.0, done / max(1, total)))
        if table == Table.DOCUMENT:
            finder.add_sentences(project)


def _keys_of(posts: list[NamedPost]) -> set[tuple[Table, int]]:
    return {row.key for post in posts for row in post.rows}


def _quick_test(originals: list[StoredText]) -> Callable[[str], object]:
    """Return a test that every copy passes, and that spares nearly all other rows the hashing."""
    needles = {erasure.needle(row.normalized) for row in originals}
    if "" in needles:
        return lambda normalized: True
    find = AhoCorasick(needles).find_matches_as_indexes
    return lambda normalized: find(body_of(normalized))


def _documents_around(project: Project, reaches: list[Reach]) -> dict[int, StoredText]:
    """Return the documents of the posts that are sentences, by id."""
    ids = {reach.post.main.document for reach in reaches} - {None}
    documents = texts_where(Table.DOCUMENT, rows_of(project.pk, Table.DOCUMENT), "pk", ids)
    return {document.pk: document for document in documents}


def _add_shared_marks(reaches: list[Reach], documents: dict[int, StoredText]) -> None:
    for reach in reaches:
        main = reach.post.main
        if main.unit is not Unit.SENTENCE or is_distinctive(main.normalized):
            reach.shared_marks |= erasure.text_marks(main.normalized)
        if main.document:
            reach.shared_marks.add(erasure.holder_mark(documents[main.document].normalized))
        reach.shared_marks |= {erasure.sentence_mark(row.digest) for row in reach.post.rows if row.document}


def _common_phrases(project: Project, posts: list[NamedPost]) -> set[str]:
    """Return the short texts, such as 特になし, that other people have written too."""
    short = {_short_body(post.main) for post in posts} - {None}
    if not short:
        return set()
    rows_by_body = defaultdict(list)
    for row in _short_posts(project):
        body = _short_body(row)
        if body is not None and body in short:
            rows_by_body[body].append(row)
    named = _keys_of(posts)
    return {body for body, rows in rows_by_body.items() if _is_common(rows, named)}


def _short_posts(project: Project) -> Iterator[StoredText]:
    """Yield the pool's posts and their duplicates that may have a short body."""
    rows_by_table = {
        Table.POST: rows_of(project.pk, Table.POST),
        Table.DROPPED: rows_of(project.pk, Table.DROPPED).filter(reason=DropReason.DUPLICATE),
    }
    for table, rows in rows_by_table.items():
        may_be_whole = rows.filter(Q(position=None) | Q(position=0))
        short = may_be_whole.alias(length=Length("text")).filter(length__lte=_LONGEST_WITH_A_SHORT_BODY)
        for batch in texts_in(table, short):
            yield from batch


def _is_common(rows: list[StoredText], named: set[tuple[Table, int]]) -> bool:
    """Return whether the rows, which all have one body, come from different people."""
    if all(row.key in named for row in rows):
        return False
    in_pool = [row for row in rows if row.table == Table.POST]
    ids = {without_upload(row.source_id) for row in rows}
    return len(in_pool) > 1 or len(ids) >= _IDS_OF_A_COMMON_PHRASE


def _short_body(row: StoredText) -> str | None:
    """Return the row's body if different people could write it by chance.

    A sentence is told from others by its document, however short it is.
    """
    if row.is_whole and not is_distinctive(row.normalized):
        return body_of(row.normalized)
    return None

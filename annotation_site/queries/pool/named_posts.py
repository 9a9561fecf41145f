"""The posts that a list of ids names. An id is not unique: two files can each have a 1."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Q

from annotation_site.models import Project
from annotation_site.queries.batches import in_lists
from annotation_site.queries.pool.texts import StoredText, Table, rows_of, sentences_of, texts_where
from pssa_core.erasure import own_mark, spent_id_mark
from pssa_core.errors import InputError, gettext_noop
from pssa_core.post_ids import meant_ids, possible_ids
from pssa_core.readers.ids import limited

_IDS_IN_A_MESSAGE = 5


@dataclass
class NamedPost:
    """A named post is one text under one id, wherever it is stored."""

    key: int  # its own mark, which tells it from others with the same id
    rows: list[StoredText] = field(default_factory=list)  # A document's sentences are among them.
    shares_its_id: bool = False

    @property
    def main(self) -> StoredText:
        return self.rows[0]


@dataclass
class Naming:
    """A naming holds the posts that were found, and the ids for which there were none."""

    posts: list[NamedPost]
    unknown: list[str]
    erased_before: list[str]

    def require_no_shared_id(self) -> None:
        shared = list(dict.fromkeys(post.main.source_id for post in self.posts if post.shares_its_id))
        if not shared:
            return
        shown = shared[:_IDS_IN_A_MESSAGE]
        if len(shared) > len(shown):
            shown.append("…")
        template = gettext_noop(
            "Nothing was erased, since each of these ids belongs to several different posts: %(ids)s. "
            "Send “upload” too, or choose among the posts on the page."
        )
        raise InputError(template, ids=", ".join(shown))


def name_posts(project: Project, written: list[str], where: Q, *, split: bool = False) -> Naming:
    """Find the posts that the written lines name.

    `where` narrows the rows by their upload. With `split`, a line may hold several ids.
    """
    possible = {post_id for line in written for post_id in possible_ids(line, split=split) if post_id}
    found = _posts_by_id(project, possible, where)
    erased = _erased_ids(project, possible - set(found))
    known = erased | set(found)

    meant = [post_id for line in written for post_id in meant_ids(line, known, split=split)]
    ids = limited(list(dict.fromkeys(meant)))
    posts = [post for post_id in ids for post in found.get(post_id, [])]
    _add_sentences(project, posts)
    return Naming(
        posts,
        unknown=[post_id for post_id in ids if post_id not in known],
        erased_before=[post_id for post_id in ids if post_id in erased],
    )


def in_upload(upload_id: int | None) -> Q:
    return Q(upload=upload_id) if upload_id else Q()


def _posts_by_id(project: Project, ids: Collection[str], where: Q) -> dict[str, list[NamedPost]]:
    found: dict[str, dict[int, NamedPost]] = defaultdict(dict)
    for table in Table:
        rows = rows_of(project.pk, table).filter(where)
        for row in texts_where(table, rows, "source_id", ids):
            key = own_mark(row.source_id, row.normalized)
            post = found[row.source_id].setdefault(key, NamedPost(key))
            post.rows.append(row)
    for posts in found.values():
        for post in posts.values():
            post.shares_its_id = len(posts) > 1
    return {post_id: list(posts.values()) for post_id, posts in found.items()}


def _erased_ids(project: Project, ids: Collection[str]) -> set[str]:
    id_by_mark = {spent_id_mark(post_id): post_id for post_id in ids}
    erased: set[str] = set()
    for marks in in_lists(id_by_mark):
        left = project.erasure_marks.filter(mark__in=marks).values_list("mark", flat=True)
        erased.update(id_by_mark[mark] for mark in left)
    return erased


def _add_sentences(project: Project, posts: list[NamedPost]) -> None:
    """Add to each post that is a document the rows of its sentences."""
    post_by_document = {row.pk: post for post in posts for row in post.rows if row.table == Table.DOCUMENT}
    # The only sentence of a document has the document's id, so it is among the rows already.
    listed = {(id(post), row.key) for post in posts for row in post.rows}
    for row in sentences_of(project.pk, post_by_document):
        assert row.document
        post = post_by_document[row.document]
        if (id(post), row.key) not in listed:
            post.rows.append(row)

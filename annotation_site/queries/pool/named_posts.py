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
    """One text under one id, wherever it is stored."""

    key: int
    rows: list[StoredText] = field(default_factory=list)  # with a document's sentences
    shares_its_id: bool = False

    @property
    def main(self) -> StoredText:
        return self.rows[0]


@dataclass
class Naming:
    posts: list[NamedPost]
    unknown: list[str]
    erased_before: list[str]

    def require_no_shared_id(self) -> None:
        shared = list(dict.fromkeys(post.main.source_id for post in self.posts if post.shares_its_id))
        if shared:
            template = gettext_noop(
                "Nothing was erased, since each of these ids belongs to several different posts: %(ids)s. "
                "Send “upload” too, or choose among the posts on the page."
            )
            more = ["…"] if len(shared) > _IDS_IN_A_MESSAGE else []
            raise InputError(template, ids=", ".join(shared[:_IDS_IN_A_MESSAGE] + more))


def name_posts(project: Project, written: list[str], where: Q, *, split: bool = False) -> Naming:
    """`where` narrows the rows by their upload. With `split`, what is written may be several ids."""
    possible = {each for line in written for each in possible_ids(line, split=split)} - {""}
    found = _posts_by_id(project, possible, where)
    spent = _spent_ids(project, possible - set(found))
    known = spent | set(found)
    ids = limited(
        list(dict.fromkeys(each for line in written for each in meant_ids(line, known, split=split)))
    )
    posts = [post for each in ids for post in found.get(each, [])]
    _add_sentences(project, posts)
    return Naming(posts, [each for each in ids if each not in known], [each for each in ids if each in spent])


def in_upload(upload_id: int | None) -> Q:
    return Q(upload=upload_id) if upload_id else Q()


def _posts_by_id(project: Project, ids: Collection[str], where: Q) -> dict[str, list[NamedPost]]:
    found: dict[str, dict[int, NamedPost]] = defaultdict(dict)
    for table in Table:
        for row in texts_where(table, rows_of(project.pk, table).filter(where), "source_id", ids):
            key = own_mark(row.source_id, row.normalized)
            found[row.source_id].setdefault(key, NamedPost(key)).rows.append(row)
    for posts in found.values():
        for post in posts.values():
            post.shares_its_id = len(posts) > 1
    return {post_id: list(posts.values()) for post_id, posts in found.items()}


def _spent_ids(project: Project, ids: Collection[str]) -> set[str]:
    by_mark = {spent_id_mark(each): each for each in ids}
    marks = project.erasure_marks.values_list("mark", flat=True)
    return {by_mark[mark] for some in in_lists(by_mark) for mark in marks.filter(mark__in=some)}


def _add_sentences(project: Project, posts: list[NamedPost]) -> None:
    owners = {row.pk: post for post in posts for row in post.rows if row.table == Table.DOCUMENT}
    listed = {(id(post), row.key) for post in posts for row in post.rows}
    for row in sentences_of(project.pk, owners):
        owner = owners[row.document or 0]
        if (id(owner), row.key) not in listed:  # A document of one sentence gives it its own id.
            owner.rows.append(row)

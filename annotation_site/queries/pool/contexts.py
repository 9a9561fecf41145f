"""The text around a sentence, for the people who label it and for the models."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.utils.timezone import localdate

from annotation_site.models import Document, Post
from pssa_core.corpus import Context, Page
from pssa_core.dates import JAPAN
from pssa_core.documents import page_of

SENTENCES_AROUND = 2  # on each side
CONTEXT_FIELDS = ("normalized", "document", "position", "created_at")


def surroundings(post_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """Return the title, the date and the neighbouring text of each of the posts that is a sentence."""
    if not post_ids:
        return {}
    posts = Post.objects.filter(pk__in=post_ids).exclude(document=None)
    rows = posts.values_list("id", "document__title", "created_at", "document__sentences", "position")
    found = {}
    for post_id, title, created_at, sentences, position in rows:
        if position is None:
            continue
        before = sentences[:position][-SENTENCES_AROUND:]
        after = sentences[position + 1 :][:SENTENCES_AROUND]
        found[post_id] = {
            "title": title,
            "date": localdate(created_at).isoformat() if created_at else None,
            "before": "".join(before),
            "after": "".join(after),
        }
    return found


def contexts(rows: Sequence[Sequence[Any]]) -> list[Context | None]:
    """Return a context for each row of CONTEXT_FIELDS. A whole post with a date is a page by itself."""
    pages = _pages(rows)
    found: list[Context | None] = []
    for text, document_id, position, created_at in rows:
        if document_id:
            found.append(Context(pages[document_id], position))
        elif created_at:
            page = Page(name=text, title="", date=created_at.astimezone(JAPAN).date(), sentences=(text,))
            found.append(Context(page, position=0))
        else:
            found.append(None)
    return found


def _pages(rows: Sequence[Sequence[Any]]) -> dict[int, Page]:
    """Return the rows' documents by id. A document has the date of its sentences."""
    dates: dict[int, datetime | None] = {
        document_id: created_at for _text, document_id, _position, created_at in rows if document_id
    }
    return {
        pk: page_of(str(pk), document.title, dates[pk], document.sentences)
        for pk, document in Document.objects.in_bulk(dates).items()
    }

"""What surrounds a sentence, for the people who label it and for the models."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.utils.timezone import localdate

from annotation_site.models import Document, Post
from pssa_core.corpus import Context, Page
from pssa_core.dates import JAPAN
from pssa_core.documents import page_of

AROUND = 2  # sentences on each side
CONTEXT_FIELDS = ("normalized", "document", "position", "created_at")


def surroundings(post_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    if not post_ids:
        return {}
    posts = Post.objects.filter(pk__in=post_ids).exclude(document=None)
    rows = posts.values_list("id", "document__title", "created_at", "document__sentences", "position")
    return {
        pk: {
            "title": title,
            "date": moment and localdate(moment).isoformat(),
            "before": "".join(sentences[max(0, at - AROUND) : at]),
            "after": "".join(sentences[at + 1 : at + 1 + AROUND]),
        }
        for pk, title, moment, sentences, at in rows
        if at is not None
    }


def contexts(rows: Sequence[Sequence[Any]]) -> list[Context | None]:
    """Of rows of CONTEXT_FIELDS. A whole post with a date is a page by itself."""
    dates: dict[int, datetime | None] = {document: moment for _, document, _, moment in rows if document}
    documents = Document.objects.in_bulk(dates)
    pages = {pk: page_of(str(pk), each.title, dates[pk], each.sentences) for pk, each in documents.items()}
    return [
        Context(pages[document], position)
        if document
        else moment and Context(Page(text, "", moment.astimezone(JAPAN).date(), (text,)), 0)
        for text, document, position, moment in rows
    ]

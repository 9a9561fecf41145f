"""Flatten the JSON in which social networks and annotation tools write posts."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from html.parser import HTMLParser
from typing import Any, NamedTuple

from pssa_core.text import DropReason

Record = dict[str, Any]
Flat = tuple[Record, str]  # with the post's kind: "", or repost, reply or private

# A page of an API's results has its list of posts under one of these keys.
_LIST_KEYS = ("statuses", "feed", "posts", "records", "results", "tweets", "orderedItems", "data")
_KEYS_OF_X = {
    *("edit_history_tweet_ids", "referenced_tweets", "referenced_posts", "note_tweet", "note_post"),
    *("author_id", "id_str", "full_text", "extended_tweet", "retweeted_status", "conversation_id"),
}
_KEYS_WITHOUT_A_POST = {"errors", "meta", "__twarc", "limit", "delete", "cursor"}
_EVERYBODY = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}


class _Shape(NamedTuple):
    flatten: Callable[[Record], Flat] | None  # None for an object that holds no post
    list_key: str = ""


def flattened(record: Record) -> Iterator[Flat]:
    """Yield the posts that an object holds. One of no known shape is its own post."""
    flatten, list_key = _shape(tuple(record))
    inner = record.get(list_key)
    if list_key == "data" and isinstance(inner, dict):
        yield _x(inner) if _KEYS_OF_X & set(inner) else _label_studio(record)
    elif isinstance(inner, list):
        is_a_page_of_x = list_key == "data" and "meta" in record
        for each in inner:
            if is_a_page_of_x:
                yield _x(each)
            else:
                yield from flattened(each)
    elif flatten:
        yield flatten(record)


def unescaped(text: str) -> str:
    """Undo the only three escapes that X makes. `html.unescape` would also turn &copy=1 into ©=1."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


@lru_cache(maxsize=1000)
def _shape(keys: tuple[str, ...]) -> _Shape:
    has = set(keys)
    if has and has <= _KEYS_WITHOUT_A_POST:
        return _Shape(None)
    if has & _KEYS_OF_X:
        return _Shape(_x)
    if "content" in has and has & {"reblog", "visibility", "in_reply_to_id"}:
        return _Shape(_mastodon)
    if {"type", "object", "actor"} <= has:
        return _Shape(_mastodon_activity)
    if "uri" in has and has & {"record", "value"}:
        return _Shape(_bluesky)
    if "text" in has:
        return _Shape(_unwrapped)
    return _Shape(_unwrapped, next((key for key in _LIST_KEYS if key in has), ""))


def _kind(*, repost: object, reply: object) -> str:
    if repost:
        return DropReason.REPOST
    return DropReason.REPLY if reply else ""


def _unwrapped(record: Record) -> Flat:
    """X's archive and Bluesky's feeds wrap each post in another object."""
    if isinstance(record.get("tweet"), dict):
        return _x(record["tweet"])
    if isinstance(record.get("post"), dict):
        flat, kind = _bluesky(record["post"])
        reason = record.get("reason") or {}
        is_repost = "Repost" in str(reason.get("$type", ""))
        return flat, DropReason.REPOST if is_repost else kind
    return record, ""


def _x(post: Record) -> Flat:
    note = post.get("note_tweet") or post.get("note_post") or {}
    long_text = note.get("text") or (post.get("extended_tweet") or {}).get("full_text")
    text = long_text or post.get("full_text") or post["text"]
    references = post.get("referenced_tweets") or post.get("referenced_posts") or []
    types = {reference["type"] for reference in references}
    replied_to = post.get("in_reply_to_status_id_str") or post.get("in_reply_to_status_id")
    kind = _kind(
        repost=types & {"retweeted", "reposted"} or post.get("retweeted_status"),
        reply="replied_to" in types or replied_to,
    )
    text_key = "full_text" if "full_text" in post else "text"
    return {**post, text_key: unescaped(text)}, kind


def _bluesky(post: Record) -> Flat:
    record = post.get("record") or post["value"]
    flat = {"id": post["uri"], "text": record.get("text", ""), "created_at": record.get("createdAt")}
    is_repost = str(record.get("$type", "")).endswith("repost")
    return flat, _kind(repost=is_repost, reply=record.get("reply"))


def _mastodon(status: Record) -> Flat:
    shown = status.get("reblog") or status
    flat = {"id": status.get("id"), "text": _plain(shown["content"]), "created_at": status.get("created_at")}
    if {status.get("visibility"), shown.get("visibility")} & {"private", "direct"}:
        return {**flat, "text": ""}, DropReason.PRIVATE
    return flat, _kind(repost=status.get("reblog"), reply=status.get("in_reply_to_id"))


def _mastodon_activity(activity: Record) -> Flat:
    """Flatten an entry of the outbox in a Mastodon archive."""
    note = activity["object"] if isinstance(activity["object"], dict) else {"content": ""}
    is_public = _EVERYBODY & {*activity.get("to", []), *activity.get("cc", [])}
    status = {
        "id": note.get("id") or activity.get("id"),
        "content": note["content"],
        "created_at": activity.get("published"),
        "in_reply_to_id": note.get("inReplyTo"),
        "visibility": "" if is_public else "private",
    }
    flat, kind = _mastodon(status)
    if not kind and activity["type"] == "Announce":
        kind = DropReason.REPOST
    return flat, kind


def _label_studio(task: Record) -> Flat:
    """A task with several annotations gets the commonest one's labels."""
    if "annotations" not in task:
        return task["data"], ""
    answers = Counter(_choices(each) for each in task["annotations"] or [] if not each.get("was_cancelled"))
    commonest = max(answers, key=answers.__getitem__, default=())
    return {**task["data"], "labels": list(commonest)}, ""


def _choices(annotation: Record) -> tuple[str, ...]:
    names = []
    for result in annotation["result"]:
        names += result["value"].get("choices", [])
    return tuple(sorted(names))


class _TextOfHtml(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.pieces.append({"br": "\n", "p": "\n\n"}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def _plain(html: str) -> str:
    parser = _TextOfHtml()
    try:
        parser.feed(html)
        parser.close()
    except AssertionError as error:  # which is how it reports a broken declaration
        raise TypeError from error
    return "".join(parser.pieces).strip()

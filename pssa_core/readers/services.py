"""The shapes in which social networks and annotation tools write posts."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from html.parser import HTMLParser
from typing import Any

from pssa_core.text import DropReason

Record = dict[str, Any]
Flat = tuple[Record, str]  # with the post's kind: "", or repost, reply or private

_PAGES = ("statuses", "feed", "posts", "records", "results", "tweets", "orderedItems", "data")
_X = {
    "edit_history_tweet_ids",
    "referenced_tweets",
    "referenced_posts",
    "note_tweet",
    "note_post",
    "author_id",
}
_X |= {"id_str", "full_text", "extended_tweet", "retweeted_status", "conversation_id"}
_EVERYBODY = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}


def flattened(record: Record) -> Iterator[Flat]:
    """The posts that an object holds. One of no known shape is its own post."""
    page, flatten = _shape(tuple(record))
    inner = record.get(page)
    if page == "data" and isinstance(inner, dict):
        yield _x(inner) if _X & set(inner) else (_label_studio(record), "")
    elif isinstance(inner, list):
        for each in inner:
            yield from [_x(each)] if page == "data" and "meta" in record else flattened(each)
    elif flatten:
        yield flatten(record)


def unescaped(text: str) -> str:
    """X escapes these three alone. `html.unescape` would also turn &copy=1 into ©=1."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


@lru_cache(maxsize=1000)
def _shape(keys: tuple[str, ...]) -> tuple[str, Callable[[Record], Flat] | None]:
    has = set(keys)
    if has and has <= {"errors", "meta", "__twarc", "limit", "delete", "cursor"}:
        return "", None
    if has & _X:
        return "", _x
    if "content" in has and has & {"reblog", "visibility", "in_reply_to_id"}:
        return "", _mastodon
    if {"type", "object", "actor"} <= has:
        return "", _activity
    if "uri" in has and has & {"record", "value"}:
        return "", _bluesky
    return ("" if "text" in has else next((page for page in _PAGES if page in has), "")), _wrapped


def _wrapped(record: Record) -> Flat:
    if isinstance(record.get("tweet"), dict):
        return _x(record["tweet"])
    if isinstance(record.get("post"), dict):
        flat, kind = _bluesky(record["post"])
        return flat, DropReason.REPOST if "Repost" in str(
            (record.get("reason") or {}).get("$type", "")
        ) else kind
    return record, ""


def _x(post: Record) -> Flat:
    long = (post.get("note_tweet") or post.get("note_post") or {}).get("text")
    text = (
        long or (post.get("extended_tweet") or {}).get("full_text") or post.get("full_text") or post["text"]
    )
    types = {each["type"] for each in post.get("referenced_tweets") or post.get("referenced_posts") or []}
    kind = ""
    if types & {"retweeted", "reposted"} or post.get("retweeted_status"):
        kind = DropReason.REPOST
    elif "replied_to" in types or post.get("in_reply_to_status_id_str") or post.get("in_reply_to_status_id"):
        kind = DropReason.REPLY
    return {**post, "full_text" if "full_text" in post else "text": unescaped(text)}, kind


def _bluesky(post: Record) -> Flat:
    record = post.get("record") or post["value"]
    flat = {"id": post["uri"], "text": record.get("text", ""), "created_at": record.get("createdAt")}
    reposted = str(record.get("$type", "")).endswith("repost")
    return flat, DropReason.REPOST if reposted else DropReason.REPLY if record.get("reply") else ""


def _mastodon(status: Record) -> Flat:
    shown = status.get("reblog") or status
    flat = {"id": status.get("id"), "text": _plain(shown["content"]), "created_at": status.get("created_at")}
    if {status.get("visibility"), shown.get("visibility")} & {"private", "direct"}:
        return {**flat, "text": ""}, DropReason.PRIVATE
    return flat, DropReason.REPOST if status.get("reblog") else DropReason.REPLY if status.get(
        "in_reply_to_id"
    ) else ""


def _activity(activity: Record) -> Flat:
    """Of the outbox in a Mastodon archive."""
    note = activity["object"] if isinstance(activity["object"], dict) else {"content": ""}
    public = _EVERYBODY & {*activity.get("to", []), *activity.get("cc", [])}
    status = {
        "id": note.get("id") or activity.get("id"),
        "content": note["content"],
        "created_at": activity.get("published"),
    }
    flat, kind = _mastodon(
        {**status, "in_reply_to_id": note.get("inReplyTo"), "visibility": "" if public else "private"}
    )
    return flat, kind or (DropReason.REPOST if activity["type"] == "Announce" else "")


def _label_studio(task: Record) -> Record:
    """With several annotations, the commonest."""
    answers = Counter(
        tuple(sorted(name for result in each["result"] for name in result["value"].get("choices", [])))
        for each in task.get("annotations") or []
        if not each.get("was_cancelled")
    )
    labels = (
        {"labels": list(answers.most_common(1)[0][0]) if answers else []} if "annotations" in task else {}
    )
    return {**task["data"], **labels}


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.pieces.append({"br": "\n", "p": "\n\n"}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def _plain(html: str) -> str:
    parser = _Text()
    try:
        parser.feed(html)
        parser.close()
    except AssertionError as error:  # which is how it reports a broken declaration
        raise TypeError from error
    return "".join(parser.pieces).strip()

"""A careful annotator gets the practice and check items right, so a test sees only the real posts."""

from functools import cache

from annotation_site.actions.projects.templates import TEMPLATES


@cache
def builtin_answers():
    return {check["text"]: check["labels"] for make in TEMPLATES.values() for check in make().checks}


def past_the_checks(send, body):
    """`send` makes one round trip to `work/`."""
    reply = send(body)
    rejected = reply["rejected"]
    while checks := [item for item in reply["items"] if item["text"] in builtin_answers()]:
        answers = [{"item": item["item"], "labels": builtin_answers()[item["text"]]} for item in checks]
        reply = send({**body, "answers": answers})
    return {**reply, "rejected": rejected}

"""The filter that words the details of an audit entry in the reader's language."""

from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from annotation_site.models import Annotator, Batch, Project
from annotation_site.models.ledger import VERDICTS

register = template.Library()

_TITLES = {
    **{field.name: field.verbose_name for field in Project._meta.concrete_fields},
    **dict.fromkeys(["added", "manager_added", "reviewer_added"], _("Added")),
    **dict.fromkeys(["deleted", "retired", "manager_removed", "reviewer_removed"], _("Removed")),
    **dict.fromkeys(["codes", "entries", "ids", "links", "pilot", "size"], _("Number")),
    **dict.fromkeys(["file", "upload"], _("File")),
    "annotator": _("Annotator"),
    "approved": _("Newly approved"),
    "corrected": _("Corrected"),
    "discarded": _("Answers discarded"),
    "domain_keywords": _("Domains"),
    "example": _("Added to the examples"),
    "into": _("Merged into"),
    "kept": _("Kept"),
    "labels": _("Labels"),
    "link": _("Link"),
    "name": _("Name"),
    "names": _("With annotators' names"),
    "platform": _("Platform"),
    "post": _("Post"),
    "reason": _("Reason"),
    "resting": _("Resting"),
    "sign_in_link": _("Link to reset the password"),
    "stage": _("Stage"),
    "verdict": _("Verdict"),
    "worker": _("Worker"),
}
_WORDS_FOR_VALUES: dict[str, dict[str, Any]] = {
    "platform": dict(Batch.Platform.choices),
    "reason": dict(Annotator.Suspension.choices),
    "verdict": {**VERDICTS, "": _("Left to the rules")},
}


@register.filter
def in_words(details: dict[str, object]) -> str:
    parts = [f"{_TITLES.get(name, name)}: {_worded(name, value)}" for name, value in details.items()]
    return " · ".join(parts)


def _worded(name: str, value: object) -> object:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if name == "labels" and value == []:
        return _("Leave it out")
    if isinstance(value, list):
        separator = " + " if name == "labels" else ", "
        return separator.join(value)
    worded = _WORDS_FOR_VALUES.get(name, {}).get(str(value), value)
    return "–" if worded in (None, "") else worded

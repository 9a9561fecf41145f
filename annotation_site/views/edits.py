"""A form saves only what was changed in it, so that an older tab does not undo what was saved since."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.settings import update_project
from annotation_site.models import Project
from pssa_core.text import digest_of


class Edit:
    """The page keeps a digest of each value that it was served with. See `parts/edit.html`."""

    def __init__(self, request: HttpRequest, saved: object, titles: Mapping[str, object]) -> None:
        """`titles` are by the name of each attribute of `saved` that the form can change."""
        self._titles = titles
        carried = QueryDict(request.POST.get("seen", ""))
        self._seen = {name: carried.get(name) or _digest(getattr(saved, name)) for name in titles}
        self.newer: list[tuple[object, str]] = []  # the title and saved value of each field in conflict

    @classmethod
    def of(cls, request: HttpRequest, saved: object, form: forms.BaseForm, **more: object) -> "Edit":
        return cls(request, saved, {name: field.label for name, field in form.fields.items()} | more)

    @property
    def seen(self) -> str:
        return urlencode(self._seen)

    def changes(self, typed: Mapping[str, Any], saved: object) -> dict[str, Any]:
        """Refuses once where a value was changed both here and elsewhere. The caller holds the lock."""
        changes = {name: value for name, value in typed.items() if _digest(value) != self._seen[name]}
        for name, value in changes.items():
            now = getattr(saved, name)
            if _digest(now) not in (self._seen[name], _digest(value)):
                self._seen[name] = _digest(now)
                self.newer.append((self._titles[name], _in_words(now)))
        if self.newer:
            raise ValidationError(
                _(
                    "Nothing was saved, because the same thing was changed elsewhere after you opened this "
                    "page. Compare the two below. Save again to replace it with yours."
                )
            )
        return changes

    def save_project(self, project: Project, typed: Mapping[str, Any]) -> None:
        with locked(project.pk) as saved:
            update_project(saved, **self.changes(typed, saved))


def _digest(value: object) -> str:
    return str(digest_of(json.dumps(_as_a_form_returns(value), sort_keys=True)))


def _as_a_form_returns(value: object) -> object:
    if isinstance(value, str):
        return value.strip().splitlines()
    if isinstance(value, list):
        return list(map(_as_a_form_returns, value))
    if isinstance(value, dict):
        return {name: _as_a_form_returns(inner) for name, inner in value.items()}
    return getattr(value, "pk", value)


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_in_words, value))
    if isinstance(value, dict):  # a label or a domain
        texts = (value.get(name) for name in ("name", "description", "examples", "keywords"))
        return " · ".join(" ".join(_in_words(text).split()) for text in texts if text)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return "–" if value in (None, "") else str(value)

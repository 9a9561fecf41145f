"""The saving of only what was changed in a form, so that an older tab does not undo a newer one's work."""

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
    """The page carries a digest of each value that it was served with, in `parts/edit.html`."""

    def __init__(self, request: HttpRequest, saved: object, titles: Mapping[str, object]) -> None:
        """`titles` has a title for each attribute of `saved` that the form can change."""
        self._titles = titles
        carried = QueryDict(request.POST.get("seen", ""))
        self._seen = {name: carried.get(name) or _digest(getattr(saved, name)) for name in titles}
        self.newer: list[tuple[object, str]] = []  # the title and saved value of each field in conflict

    @classmethod
    def of(cls, request: HttpRequest, saved: object, form: forms.BaseForm, **more_titles: object) -> "Edit":
        titles = {name: field.label for name, field in form.fields.items()}
        return cls(request, saved, titles | more_titles)

    @property
    def seen(self) -> str:
        return urlencode(self._seen)

    def changes(self, typed: Mapping[str, Any], saved: object) -> dict[str, Any]:
        """Return the values that were changed in the form. The caller holds the project's lock.

        A value that was also changed elsewhere is refused once. Saving again replaces it.
        """
        changes = {name: value for name, value in typed.items() if _digest(value) != self._seen[name]}
        for name, value in changes.items():
            saved_value = getattr(saved, name)
            saved_digest = _digest(saved_value)
            was_changed_elsewhere = saved_digest != self._seen[name]
            if was_changed_elsewhere and saved_digest != _digest(value):
                self._seen[name] = saved_digest
                self.newer.append((self._titles[name], _in_words(saved_value)))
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
    """Return the value without what a form changes in it, such as the ends of its lines."""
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
        parts = [value.get(name) for name in ("name", "description", "examples", "keywords")]
        texts = [_in_words(part) for part in parts if part]
        return " · ".join(" ".join(text.split()) for text in texts)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return "–" if value in (None, "") else str(value)

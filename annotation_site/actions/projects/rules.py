"""What a project's and a stage's settings may hold. The actions apply these rules before they save.

A setting that is one value has its limits on its model field.
Those that are stored as JSON have theirs here, as form fields.
The pages and the API build their own fields from both, and state no limit themselves.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import TextField
from django.utils.translation import gettext as _

from annotation_site.actions.refusals import as_refusal
from annotation_site.models import Project, Stage
from annotation_site.models.project import FILTERS, PARTS_OF_SPEECH, SIZE_LIMITS
from pssa_core.labels import LabelSet
from pssa_core.patterns import check_patterns

MOST_LABELS = 12
MOST_STAGES = 200
_LONG_TEXTS = {"guideline", "notice"}


class ListField(forms.Field):
    """A list of values, all of which must be valid for the field `element`."""

    def __init__(self, element: forms.Field, **options: Any) -> None:
        super().__init__(**options)
        self.element = element

    def to_python(self, value: Any) -> list[Any]:
        return list(value or [])

    def clean(self, value: Any) -> list[Any]:
        return [self.element.clean(each) for each in super().clean(value)]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


# Each makes a form field, and takes a label, a help text or a widget for it.
label_name = partial(forms.CharField, max_length=40)
label_description = partial(forms.CharField, max_length=2000, required=False)
label_examples = partial(forms.CharField, max_length=4000, required=False)
domain_name = partial(forms.CharField, max_length=200)
domain_keywords = partial(ListField, forms.CharField(max_length=200))
patterns = partial(ListField, forms.CharField(), required=False)
filters = partial(forms.MultipleChoiceField, choices=FILTERS, required=False)
parts_of_speech = partial(forms.MultipleChoiceField, choices=PARTS_OF_SPEECH, required=False)
block_sizes = partial(ListField, forms.IntegerField(validators=SIZE_LIMITS))


def check_project(project: Project, given: Collection[str]) -> None:
    """Refuse a project that breaks a rule. `given` names the settings that are being set.

    Texts are held to their lengths only when they are given.
    Rulings add examples without a limit, and that must not block a change to another setting.
    """
    for name in _LONG_TEXTS.intersection(given):
        _check_long_text(project, name)
    if "labels" in given:
        _check_label_texts(project.label_set)
    if "domain_keywords" in given:
        _check_domain_texts(project.domain_keywords)
    if "block_sizes" in given:
        with _about("block_sizes"):
            block_sizes(required=False).clean(project.block_sizes)
    _check_label_set(project.label_set)
    _check_domain_set(project)
    with as_refusal():
        check_patterns(project.seed_words)
    project.clean_fields()


def check_stage(stage: Stage) -> None:
    """Refuse a stage that breaks a rule."""
    with _about("filters"):
        filters().clean(stage.filters)
    with _about("parts_of_speech"):
        parts_of_speech().clean(stage.parts_of_speech)
    if not stage.filters and not stage.patterns:
        raise ValidationError(_("Choose at least one prefilter, or write a pattern."))
    with as_refusal():
        check_patterns(stage.patterns)
    stage.clean_fields()


def check_room_for_a_stage(project: Project) -> None:
    if project.stages.count() >= MOST_STAGES:
        raise ValidationError(_("A project can have %(limit)s stages at most.") % {"limit": MOST_STAGES})


def _check_long_text(project: Project, name: str) -> None:
    """Apply a TextField's `max_length`, which Django leaves to forms."""
    field = Project._meta.get_field(name)
    assert isinstance(field, TextField)
    with _about(name):
        forms.CharField(max_length=field.max_length, required=False).clean(getattr(project, name))


def _check_label_texts(label_set: LabelSet) -> None:
    with _about("labels"):
        for label in label_set.labels:
            label_name().clean(label.name)
            label_description().clean(label.description)
            label_examples().clean(label.examples)


def _check_label_set(label_set: LabelSet) -> None:
    names = label_set.names
    if len(names) > MOST_LABELS:
        raise ValidationError(_("A project can have %(limit)s labels at most.") % {"limit": MOST_LABELS})
    if len(set(names)) < len(names):
        raise ValidationError(_("Two labels have the same name."))
    if any("," in name for name in names):
        raise ValidationError(_("A label's name cannot hold a comma, which separates labels in exports."))
    if {label.rare for label in label_set.labels} != {True, False}:
        raise ValidationError(_("At least one label must count as an opinion, and at least one must not."))


def _check_domain_texts(domains: list[dict[str, Any]]) -> None:
    with _about("domain_keywords"):
        for domain in domains:
            domain_name().clean(domain["name"])
            domain_keywords().clean(domain["keywords"])


def _check_domain_set(project: Project) -> None:
    names = [domain["name"] for domain in project.domain_keywords]
    if len(set(names)) < len(names):
        raise ValidationError(_("Two domains have the same name."))
    if project.domains_by == Project.DomainsBy.KEYWORDS and not names:
        raise ValidationError(_("Give the keywords of at least one domain."))


@contextmanager
def _about(setting: str) -> Iterator[None]:
    """Name the setting in a field's refusal, whose message does not."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError({setting: error}) from error

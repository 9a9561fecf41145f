"""The shapes of the managers' forms. The rules are in the actions."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation_site.models import Project, Stage, TrainedModel
from annotation_site.models.project import FILTERS, MAX_BLOCK_SIZE, PARTS_OF_SPEECH
from annotation_site.queries.projects.plan import sample_is_fixed
from pssa_core import bert
from pssa_core.patterns import typed_patterns
from pssa_core.plan import PAPER_BUDGET


class _Lines(forms.Textarea):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        """Browsers send every line break as two characters, which would make each save a change."""
        value = super().value_from_datadict(data, files, name)
        return value and value.replace("\r\n", "\n")


def _lines(rows: int) -> forms.Textarea:
    return _Lines({"rows": rows})


class PatternsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=_lines(3), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return typed_patterns(super().clean(value))


class NewProjectForm(forms.ModelForm):
    budget = forms.IntegerField(
        label=_("Labelled posts wanted"),
        initial=PAPER_BUDGET,
        min_value=1,
        max_value=MAX_BLOCK_SIZE,
        help_text=_(
            "A random evaluation sample is labelled as well: a tenth more, "
            "or up to a quarter in a small project."
        ),
    )
    template = forms.ChoiceField(
        label=_("What to look for, and how"),
        choices={
            "adaptive": _("Opinions, learning from each block (recommended)"),
            "paper": _("Opinions, by the paper's three dictionary stages"),
            "bert": _("Opinions, by three BERT stages"),
            "future": _("Statements about the future, sentence by sentence"),
        },
    )

    class Meta:
        model = Project
        fields = ["name", "votes", "target_ratio", "evaluation_size"]

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"evaluation_size": None})
        self.fields["evaluation_size"].required = False
        self.fields["evaluation_size"].widget.attrs["placeholder"] = _("Automatic")


class PlanForm(forms.ModelForm):
    seed_words = PatternsField(
        label=_("Seed words"),
        help_text=_(
            "Optional. Words or patterns, one a line, that the posts you want are likely to hold, "
            "such as 改善 or 〜てほしい."
        ),
    )

    class Meta:
        model = Project
        fields = ["budget", "target_ratio", "seed_words", "evaluation_size", "use_encoder"]

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, instance=project)
        self.fields["budget"].required = True
        # A page from before the start still sends it, and must hear that it can no longer change.
        self.fields["evaluation_size"].disabled = (
            sample_is_fixed(project) and "evaluation_size" not in self.data
        )
        if project.has_stages:
            del self.fields["budget"], self.fields["seed_words"], self.fields["use_encoder"]
        elif not project.use_encoder and not bert.is_installed():
            self.fields["use_encoder"].disabled, self.fields["use_encoder"].help_text = (
                True,
                _(bert.NOT_INSTALLED),
            )


class TrainingForm(forms.ModelForm):
    class Meta:
        model = TrainedModel
        fields = ["kind", "form", "carry"]


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = [
            "name",
            "votes",
            "guideline",
            "notice",
            "quality_checks",
            "consensus",
            "recheck",
            "domains_by",
            "seed",
        ]
        widgets = {"guideline": _lines(5), "notice": _lines(3)}


class LabelForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=40)
    description = forms.CharField(label=_("Definition"), max_length=2000, required=False, widget=_lines(2))
    examples = forms.CharField(
        label=_("Examples, one a line"), max_length=4000, required=False, widget=_lines(4)
    )
    rare = forms.BooleanField(label=_("Counts as an opinion (what you are looking for)"), required=False)
    alone = forms.BooleanField(label=_("Cannot be chosen together with another label"), required=False)


class KeywordsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "、".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        words = [word.strip() for word in re.split("[,，、､]", super().clean(value))]
        return [word for word in words if word]


class DomainForm(forms.Form):
    name = forms.CharField(label=_("Domain name"), max_length=200)
    keywords = KeywordsField(label=_("Keywords, separated by commas"), max_length=10_000)


LabelFormSet = forms.formset_factory(LabelForm, extra=3, can_delete=True, can_delete_extra=False)
DomainFormSet = forms.formset_factory(DomainForm, extra=3, can_delete=True, can_delete_extra=False)


def kept_rows(formset: "forms.BaseFormSet[Any]") -> list[dict[str, Any]]:
    rows = [dict(form.cleaned_data) for form in formset]
    return [row for row in rows if row and not row.pop("DELETE", False)]


class StageForm(forms.ModelForm):
    filters = forms.MultipleChoiceField(
        label=_("Prefilters"), choices=FILTERS, required=False, widget=forms.CheckboxSelectMultiple
    )
    patterns = PatternsField(
        label=_("Your own patterns"),
        help_text=_(
            "One a line, like 〜てほしい, ほう|方 が いい or [形容詞] ので. Words also match when inflected."
        ),
    )
    parts_of_speech = forms.MultipleChoiceField(
        label=_("Parts of speech"),
        choices=PARTS_OF_SPEECH,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Only entries that hold one of these are used. With none ticked, every entry is."),
    )

    class Meta:
        model = Stage
        fields = [
            "size",
            "filters",
            "patterns",
            "combine",
            "dictionary",
            "matching",
            "parts_of_speech",
            "min_length",
            "hit_weight",
            "miss_weight",
        ]

    def __init__(self, data: Any, stage: Stage) -> None:
        super().__init__(data, instance=stage)
        dictionary = self.fields["dictionary"]
        assert isinstance(dictionary, forms.ModelChoiceField)
        dictionary.empty_label = _("Built-in evaluative dictionary")
        dictionary.queryset = stage.project.dictionaries.defer("entries")

"""The forms for a project and its stages. Their limits come from the models and the rules."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation_site.actions.projects import rules
from annotation_site.actions.projects.templates import TEMPLATES
from annotation_site.models import Project, Stage
from annotation_site.queries.projects.plan import sample_is_fixed
from annotation_site.views.projects.widgets import Lines, PatternLines, WordsWithCommas
from pssa_core import bert
from pssa_core.plan import PAPER_BUDGET

_TEMPLATE_TITLES = {
    "adaptive": _("Opinions, learning from each block (recommended)"),
    "paper": _("Opinions, by the paper's three dictionary stages"),
    "bert": _("Opinions, by three BERT stages"),
    "future": _("Statements about the future, sentence by sentence"),
}


class NewProjectForm(forms.ModelForm):
    template = forms.ChoiceField(
        label=_("What to look for, and how"),
        choices={name: _TEMPLATE_TITLES.get(name, name) for name in TEMPLATES},
    )

    class Meta:
        model = Project
        fields = ["name", "budget", "votes", "target_ratio", "evaluation_size"]
        help_texts = {
            "budget": _(
                "A random evaluation sample is labelled as well: a tenth more, "
                "or up to a quarter in a small project."
            )
        }

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"budget": PAPER_BUDGET, "evaluation_size": None})
        self.fields["budget"].required = True
        self.fields["evaluation_size"].required = False
        self.fields["evaluation_size"].widget.attrs["placeholder"] = _("Automatic")


class PlanForm(forms.ModelForm):
    seed_words = rules.patterns(
        label=_("Seed words"),
        widget=PatternLines,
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
            self.fields["use_encoder"].disabled = True
            self.fields["use_encoder"].help_text = _(bert.NOT_INSTALLED)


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
        widgets = {"guideline": Lines(rows=5), "notice": Lines(rows=3)}


class LabelForm(forms.Form):
    name = rules.label_name(label=_("Name"))
    description = rules.label_description(label=_("Definition"), widget=Lines(rows=2))
    examples = rules.label_examples(label=_("Examples, one a line"), widget=Lines(rows=4))
    rare = forms.BooleanField(label=_("Counts as an opinion (what you are looking for)"), required=False)
    alone = forms.BooleanField(label=_("Cannot be chosen together with another label"), required=False)


class DomainForm(forms.Form):
    name = rules.domain_name(label=_("Domain name"))
    keywords = rules.domain_keywords(label=_("Keywords, separated by commas"), widget=WordsWithCommas)


LabelFormSet = forms.formset_factory(LabelForm, extra=3, can_delete=True, can_delete_extra=False)
DomainFormSet = forms.formset_factory(DomainForm, extra=3, can_delete=True, can_delete_extra=False)


def kept_rows(formset: "forms.BaseFormSet[Any]") -> list[dict[str, Any]]:
    """Return the rows that were filled in, and not marked for deletion."""
    rows = [dict(form.cleaned_data) for form in formset]
    return [row for row in rows if row and not row.pop("DELETE", False)]


class StageForm(forms.ModelForm):
    filters = rules.filters(label=_("Prefilters"), widget=forms.CheckboxSelectMultiple)
    patterns = rules.patterns(
        label=_("Your own patterns"),
        widget=PatternLines,
        help_text=_(
            "One a line, like 〜てほしい, ほう|方 が いい or [形容詞] ので. Words also match when inflected."
        ),
    )
    parts_of_speech = rules.parts_of_speech(
        label=_("Parts of speech"),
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

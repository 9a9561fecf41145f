"""The forms for inviting and hiring annotators, and for writing a check item."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation_site.models import Batch, Check, Project


class InvitationForm(forms.Form):
    names = forms.CharField(
        label=_("Names, one a line"),
        widget=forms.Textarea({"rows": 3}),
        help_text=_(
            "A nickname or a number will do. Each person gets a link of their own, and needs no account."
        ),
    )


class TermsForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["quota", "price", "cap", "contact"]


class BatchForm(forms.ModelForm):
    completion_url = forms.CharField(label=_("Completion URL (Prolific only)"), required=False)

    class Meta:
        model = Batch
        fields = ["platform", "size", "completion_url"]


class CheckForm(forms.ModelForm):
    labels = forms.MultipleChoiceField(label=_("Right answer"), widget=forms.CheckboxSelectMultiple)
    kind = forms.ChoiceField(
        label=_("Use as"),
        choices=[(kind.value, kind.label) for kind in (Check.Kind.CHECK, Check.Kind.PRACTICE)],
    )

    class Meta:
        model = Check
        fields = ["text", "labels", "kind", "explanation"]
        widgets = {name: forms.Textarea({"rows": 2}) for name in ("text", "explanation")}

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        labels = self.fields["labels"]
        assert isinstance(labels, forms.ChoiceField)
        labels.choices = [(name, name) for name in project.label_set.names]

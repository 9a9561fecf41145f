"""The form that narrows the opinions by their words, label, domain, date and score."""

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation_site.queries.results.opinions import Opinions


class Search(forms.Form):
    """The same query string serves the page, the API and the export."""

    q = forms.CharField(label=_("Words in the text"), required=False, max_length=200)
    label = forms.CharField(label=_("Label"), required=False, widget=forms.Select)
    domain = forms.CharField(label=_("Domain"), required=False, widget=forms.Select)
    since = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("Until"), required=False, widget=forms.DateInput({"type": "date"}))
    score = forms.FloatField(label=_("Lowest score"), required=False, min_value=0, max_value=1)

    def among(self, opinions: Opinions) -> Opinions:
        """Return the opinions that meet the conditions, or refuse if the form is not valid."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        return opinions.matching(self.cleaned_data)

    def left_out_for_no_label(self, opinions: Opinions) -> int:
        """Count the opinions that meet the other conditions, but have no label to match."""
        if not self.cleaned_data["label"]:
            return 0
        return opinions.matching({**self.cleaned_data, "label": ""}).without_label()

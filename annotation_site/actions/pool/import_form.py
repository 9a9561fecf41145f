"""The options of an import, as the page, the API and the command all take them."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation_site.actions.pool.uploads import ImportOptions
from annotation_site.models import Upload
from annotation_site.models.pool import DROP_REASONS
from pssa_core.patterns import typed_patterns
from pssa_core.readers import Columns
from pssa_core.sifting import CHOICES, Rules

COLUMNS = ("text_column", "id_column", "domain_column", "date_column")


class DropReasonsField(forms.MultipleChoiceField):
    """The reasons may also come as one value, with commas between them."""

    def to_python(self, value: Any) -> list[str]:
        return [name.strip() for each in value or [] for name in each.split(",") if name.strip()]


class ImportForm(forms.Form):
    text_column = forms.CharField(label=_("Text column"), required=False)
    id_column = forms.CharField(label=_("Id column"), required=False)
    domain_column = forms.CharField(label=_("Domain column"), required=False)
    date_column = forms.CharField(label=_("Date column"), required=False)
    use = forms.ChoiceField(label=_("Use the rows as"), choices=Upload.Use.choices, required=False)
    drop = DropReasonsField(
        label=_("Leave out"),
        choices=[(reason.value, DROP_REASONS[reason]) for reason in CHOICES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    keyword_cap = forms.IntegerField(label=_("Most posts for each keyword"), min_value=1, required=False)
    keywords = forms.CharField(
        label=_("Keywords, separated by commas"),
        required=False,
        max_length=10_000,
        help_text=_("If blank, the cap applies to each value of the keyword column, or else to each domain."),
    )
    sentences = forms.NullBooleanField(
        label=_("Unit to label"),
        required=False,
        widget=forms.Select(choices=[("false", _("Whole posts")), ("true", _("Each sentence of a post"))]),
    )

    def options(self) -> ImportOptions:
        """Return the options that were given, or refuse them."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        given = self.cleaned_data
        # Without `drop`, the usual rows are left out. With an empty one, none are.
        drop = given["drop"] if "drop" in self.data else Rules().drop
        return ImportOptions(
            columns=Columns(*(given[name] for name in COLUMNS)),
            rules=Rules(drop, given["keyword_cap"], typed_patterns(given["keywords"])),
            use=given["use"] or Upload.Use.POOL,
            sentences=given["sentences"],
        )

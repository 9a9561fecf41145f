"""The opinions that a model found in the pool."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django import forms
from django.db.models import Count, QuerySet
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _

from annotation_site.models import Finding, Job, Project
from annotation_site.models.learning import label_names
from annotation_site.queries.batches import in_batches
from annotation_site.queries.exports import Table
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.pool import containing

COLUMNS = ["id", "text", "labels", "score", "domain", "created_at"]
FIELDS = ("post__source_id", "post__text", "labels", "score", "domain", "post__created_at")
_MOST_BARS = 100


class Search(forms.Form):
    """The same query string serves the page, the API and the export."""

    q = forms.CharField(label=_("Words in the text"), required=False, max_length=200)
    label = forms.CharField(label=_("Label"), required=False, widget=forms.Select)
    domain = forms.CharField(label=_("Domain"), required=False, widget=forms.Select)
    since = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("Until"), required=False, widget=forms.DateInput({"type": "date"}))
    score = forms.FloatField(label=_("Lowest score"), required=False, min_value=0, max_value=1)

    def findings(self, project: Project) -> QuerySet[Finding]:
        """The surest first."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        given = self.cleaned_data
        conditions = {
            "labels__contains": given["label"] and f",{given['label']},",
            "domain": given["domain"],
            "day__gte": given["since"],
            "day__lte": given["until"],
            "score__gte": given["score"],
        }
        found = all_findings(project).filter(containing(given["q"], "post__"))
        return found.filter(**{name: value for name, value in conditions.items() if value}).order_by(
            "-score", "id"
        )


@dataclass(frozen=True)
class Volume:
    unit: str  # day, week, month or year
    counts: list[tuple[date, int]]  # by each period's first day, with no period left out
    undated: int


def applied_job(project: Project) -> Job | None:
    return jobs_of(project, Job.Kind.APPLY).filter(state=Job.State.DONE).first()


def all_findings(project: Project) -> QuerySet[Finding]:
    job = applied_job(project)
    return job.findings.all() if job else Finding.objects.none()


def finding_row(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """From FIELDS to COLUMNS."""
    post_id, text, labels, score, domain, at = values
    return post_id, text, label_names(labels), round(score, 4), domain, at and localtime(at).isoformat()


def findings_table(findings: QuerySet[Finding]) -> Table:
    return Table(
        COLUMNS, ([finding_row(row[1:]) for row in batch] for batch in in_batches(findings, *FIELDS))
    )


def volume(findings: QuerySet[Finding]) -> Volume:
    by_day: dict[Any, int] = dict(findings.order_by().values_list("day").annotate(Count("id")))
    undated = by_day.pop(None, 0)
    days = (max(by_day) - min(by_day)).days if by_day else 0
    unit = next(
        (unit for unit, length in (("day", 1), ("week", 7), ("month", 30)) if days < _MOST_BARS * length),
        "year",
    )
    counts = Counter(dict.fromkeys(_periods(min(by_day), days, unit), 0) if by_day else {})
    for day, count in by_day.items():
        counts[_start_of(day, unit)] += count
    return Volume(unit, list(counts.items()), undated)


def _periods(first: date, days: int, unit: str) -> Iterator[date]:
    return (_start_of(first + timedelta(day), unit) for day in range(days + 1))


def _start_of(day: date, unit: str) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(month=1 if unit == "year" else day.month, day=1)

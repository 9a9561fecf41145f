"""The report on the paper's experiments, as one HTML file that needs nothing else."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotation_site.models.learning import FORMS
from pssa_core.experiments.results import FEWEST_SEEDS, Cell, Results, Summary

_FIGURES = ("posts", "ratio", "accuracy", "precision", "recall", "seconds", "f1")


def experiment_report(title: str, results: Results) -> str:
    headings = {
        "1": _("Opinion ratio by stage"),
        "2-1": _("Against random sampling"),
        "2-2": _("Against k-means sampling, with cluster-based under-sampling"),
        "3-1": _("Each filter's harm alone: both classes the same size"),
        "3-2": _("Each filter's harm and benefit together: no balancing"),
    }
    conclusions = {
        "holds": _("Holds"),
        "reversed": _("The opposite holds"),
        "unclear": _("No clear difference"),
        "untested": _("No verdict: it takes %(fewest)s seeds with enough posts") % {"fewest": FEWEST_SEEDS},
    }
    tables = [
        {"number": number, "heading": heading, "groups": _rows_by_data(results.summaries(number))}
        for number, heading in headings.items()
    ]
    findings = [(_(finding.claim), conclusions[finding.verdict], finding) for finding in results.findings()]
    context = {"title": title, "setting": results.setting, "findings": findings, "tables": tables}
    return render_to_string("reports/experiments.html", context)


def _rows_by_data(summaries: Iterable[Summary]) -> list[tuple[str, list[dict[str, Any]]]]:
    """Group the rows by the data that they were measured on."""
    groups = groupby(summaries, lambda summary: _data_name(summary.cell))
    return [(name, [_row(summary) for summary in group]) for name, group in groups]


def _row(summary: Summary) -> dict[str, Any]:
    row: dict[str, Any] = {
        "name": _row_name(summary.cell),
        "seeds": summary.seeds,
        "mean": {name: summary.mean.get(name) for name in _FIGURES},
        "plot": None,
    }
    plotted = "f1" if summary.cell.form else "ratio"
    if plotted in summary.mean:
        mean = summary.mean[plotted]
        deviation = summary.deviation[plotted]
        low = max(0, mean - deviation)
        high = min(1, mean + deviation)
        row["value"] = mean
        row["deviation"] = deviation
        row["plot"] = {"bar": f"{mean:.1%}", "low": f"{low:.1%}", "high": f"{high:.1%}"}
    return row


def _row_name(cell: Cell) -> str:
    """A row is one form of the SVM, or where nothing is trained, one stage."""
    if cell.form:
        return str(FORMS.get(cell.form, cell.form))
    if cell.part == "all":
        return _("All stages")
    return _("Stage %(number)s") % {"number": cell.part}


def _data_name(cell: Cell) -> str:
    if cell.arm == "k-means":
        return f"k-means, k = {cell.part}"
    if cell.arm == "hits":
        return _filter_name(cell) + ": " + _("Hits")
    if cell.arm == "unfiltered":
        return _filter_name(cell) + ": " + _("As many, unfiltered")
    names = {
        "random": _("Random sampling"),
        "paper": _("PSSA, the paper's plan"),
        "adaptive": _("Adaptive plan"),
        "bert": _("PSSA with BERT filters"),
        "adaptive-bert": _("Adaptive plan with BERT"),
        "drawn": _("The blocks really drawn"),
    }
    name = names.get(cell.arm, cell.arm)  # Any other plan goes by its name in the registry.
    return f"{name} ½" if cell.part == "half" else name


def _filter_name(cell: Cell) -> str:
    if cell.part == "adaptive":
        return _("Learned prefilter")
    return _("Filter %(number)s") % {"number": cell.part}

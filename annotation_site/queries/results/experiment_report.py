"""The experiments' report: one HTML file that needs nothing else."""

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
    verdicts = {
        "holds": _("Holds"),
        "reversed": _("The opposite holds"),
        "unclear": _("No clear difference"),
        "untested": _("No verdict: it takes %(fewest)s seeds with enough posts") % {"fewest": FEWEST_SEEDS},
    }
    tables = [
        {"number": number, "heading": heading, "groups": _groups(list(results.summaries(number)))}
        for number, heading in headings.items()
    ]
    findings = [(_(finding.claim), verdicts[finding.verdict], finding) for finding in results.findings()]
    context = {"title": title, "setting": results.setting, "findings": findings, "tables": tables}
    return render_to_string("reports/experiments.html", context)


def _groups(summaries: list[Summary]) -> list[tuple[str, list[dict[str, Any]]]]:
    groups = groupby(summaries, lambda summary: _data_name(summary.cell))
    return [(name, list(map(_row, own))) for name, own in groups]


def _row(summary: Summary) -> dict[str, Any]:
    cell, figure = summary.cell, "f1" if summary.cell.form else "ratio"
    stage = _("All stages") if cell.part == "all" else _("Stage %(number)s") % {"number": cell.part}
    row: dict[str, Any] = {
        "name": FORMS.get(cell.form, cell.form) or stage,
        "seeds": summary.seeds,
        "mean": {name: summary.mean.get(name) for name in _FIGURES},
        "plot": None,
    }
    if figure in summary.mean:
        mean, deviation = summary.mean[figure], summary.deviation[figure]
        ends = {"bar": mean, "low": max(0, mean - deviation), "high": min(1, mean + deviation)}
        row |= {
            "value": mean,
            "deviation": deviation,
            "plot": {name: f"{end:.1%}" for name, end in ends.items()},
        }
    return row


def _data_name(cell: Cell) -> str:
    if cell.arm == "k-means":
        return f"k-means, k = {cell.part}"
    if cell.arm in ("hits", "unfiltered"):
        name = (
            _("Learned prefilter")
            if cell.part == "adaptive"
            else _("Filter %(number)s") % {"number": cell.part}
        )
        return name + ": " + (_("Hits") if cell.arm == "hits" else _("As many, unfiltered"))
    return {
        "random": _("Random sampling"),
        "paper": _("PSSA, the paper's plan"),
        "adaptive": _("Adaptive plan"),
        "bert": _("PSSA with BERT filters"),
        "adaptive-bert": _("Adaptive plan with BERT"),
        "drawn": _("The blocks really drawn"),
    }[cell.arm] + (" ½" if cell.part == "half" else "")

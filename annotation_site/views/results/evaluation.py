"""What the pages show of the evaluation that is kept with a trained model."""

from typing import Any

from annotation_site.models import Project, TrainedModel
from annotation_site.views.results.plots import LinePlot, Mark, line_plot

FEWEST_TESTED_POSITIVES = 10  # With fewer, the figures are not worth reading.


def trustworthy_f1(trained: TrainedModel) -> list[float] | None:
    """Return the model's F1 with its interval, or None if it was tested on too few opinions."""
    result = trained.job.result or {}
    evaluation = result.get("evaluation")
    if not evaluation or _tested_positives(evaluation) < FEWEST_TESTED_POSITIVES:
        return None
    return list(evaluation["metrics"]["f1"])


def evaluation_context(project: Project, evaluation: dict[str, Any]) -> dict[str, Any]:
    tested_positives = _tested_positives(evaluation)
    mistakes = _standing_mistakes(project, evaluation["mistakes"])
    return {
        "tested": sum(evaluation["metrics"]["confusion"].values()),
        "tested_positives": tested_positives,
        "too_early": tested_positives < FEWEST_TESTED_POSITIVES,
        "curve": _precision_against_recall(evaluation),
        "learning": _learning_curve(evaluation),
        "missed": [mistake for mistake in mistakes if mistake["positive"]],
        "false_alarms": [mistake for mistake in mistakes if not mistake["positive"]],
    }


def _tested_positives(evaluation: dict[str, Any]) -> int:
    confusion = evaluation["metrics"]["confusion"]
    return int(confusion["tp"] + confusion["fn"])


def _standing_mistakes(project: Project, mistakes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the mistakes with their items, unless an item has since been erased or changed its class."""
    items = project.items.select_related("post").in_bulk([mistake["item"] for mistake in mistakes])
    standing = []
    for mistake in mistakes:
        item = items.get(mistake["item"])
        if item and item.rare == mistake["positive"]:
            standing.append({**mistake, "item": item})
    return standing


def _precision_against_recall(evaluation: dict[str, Any]) -> LinePlot:
    """The one mark is at the model's own threshold."""
    metrics = evaluation["metrics"]
    marks = []
    if metrics["recall"] and metrics["precision"]:
        recall = metrics["recall"][0]
        precision = metrics["precision"][0]
        marks.append(Mark(x=recall, y=precision, low=precision, high=precision))
    return line_plot(evaluation["curve"], marks)


def _learning_curve(evaluation: dict[str, Any]) -> LinePlot:
    marks = [Mark(step["posts"], *step["f1"]) for step in evaluation["learning"] if step["f1"]]
    most_posts = max((int(mark.x) for mark in marks), default=0)
    return line_plot([(mark.x, mark.y) for mark in marks], marks, widest=max(1, most_posts))

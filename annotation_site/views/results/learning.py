"""Train a model, read its evaluation, and put it to work."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation_site.actions.results import job_requests
from annotation_site.models import Job, Project, TrainedModel
from annotation_site.queries.accounts.access import own_model, own_project
from annotation_site.queries.jobs import jobs_of, lacks_worker
from annotation_site.queries.projects.plan import block_items
from annotation_site.queries.results.examples import labelled
from annotation_site.views.projects.forms import TrainingForm
from annotation_site.views.refusals import refusal_as_message
from annotation_site.views.results.plots import line_plot
from pssa_core.table_labelling import TABLE_ENDINGS

FEWEST_TESTED_POSITIVES = 10  # for figures that are worth reading


def models(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = TrainingForm(request.POST or None, initial={"kind": job_requests.usual_kind(project)})
    if form.is_valid():
        with refusal_as_message(request):
            return redirect(
                "model", project.pk, job_requests.request_training(project, **form.cleaned_data).pk
            )
    context = {
        "project": project,
        "form": form,
        "labelled": labelled(block_items(project)).count() + project.seed_examples.count(),
        "models": [(each, _firm_f1(each)) for each in project.trained_models.select_related("job")],
        "experiments": jobs_of(project, Job.Kind.EXPERIMENT),
        "lacks_worker": lacks_worker(project, timezone.now()),
    }
    return render(request, "projects/models.html", context)


def model(request: HttpRequest, project_id: int, model_id: int) -> HttpResponse:
    trained = own_model(request, project_id, model_id)
    project, result = trained.project, trained.job.result or {}
    files = jobs_of(project, Job.Kind.LABEL_FILE).filter(parameters__model=trained.pk)
    context = {
        "project": project,
        "model": trained,
        **{name: result.get(name) for name in ("record", "evaluation", "left_out")},
        "files": files,
        "files_pending": any(job.pending for job in files),
        "lacks_worker": lacks_worker(project, timezone.now()),
        "accept": ",".join(TABLE_ENDINGS),
        "max_bytes": settings.MAX_UPLOAD_BYTES,
    }
    if evaluation := result.get("evaluation"):
        context |= _evaluation(project, evaluation)
    return render(request, "projects/model.html", context)


@require_POST
def apply(request: HttpRequest, project_id: int, model_id: int) -> HttpResponse:
    with refusal_as_message(request):
        job_requests.request_applying(own_model(request, project_id, model_id))
    return redirect("opinions", project_id)


@require_POST
def experiment(request: HttpRequest, project_id: int) -> HttpResponse:
    with refusal_as_message(request):
        job_requests.request_experiment(own_project(request, project_id))
    return redirect("models", project_id)


@require_POST
def remove_job(request: HttpRequest, project_id: int, job_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    job = get_object_or_404(project.jobs, pk=job_id)
    with refusal_as_message(request):
        job_requests.remove_job(job)
    if job.kind in (Job.Kind.ENCODE, Job.Kind.IMITATE, Job.Kind.APPLY):
        return redirect("opinions" if job.kind == Job.Kind.APPLY else "plan", project_id)
    if trained := project.trained_models.filter(pk=job.parameters.get("model")).first():
        return redirect("model", project_id, trained.pk)
    return redirect("models", project_id)


def _tested_positives(evaluation: dict[str, Any]) -> int:
    confusion = evaluation["metrics"]["confusion"]
    return int(confusion["tp"] + confusion["fn"])


def _firm_f1(trained: TrainedModel) -> list[float] | None:
    evaluation = (trained.job.result or {}).get("evaluation")
    if not evaluation or _tested_positives(evaluation) < FEWEST_TESTED_POSITIVES:
        return None
    return list(evaluation["metrics"]["f1"])


def _evaluation(project: Project, evaluation: dict[str, Any]) -> dict[str, Any]:
    metrics, steps = evaluation["metrics"], [step for step in evaluation["learning"] if step["f1"]]
    items = project.items.select_related("post").in_bulk([each["item"] for each in evaluation["mistakes"]])
    mistakes = [
        {**each, "item": items[each["item"]]}
        for each in evaluation["mistakes"]
        if each["item"] in items
        and items[each["item"]].rare == each["positive"]  # A ruling may have changed it.
    ]
    chosen = (
        [(metrics["recall"][0], *metrics["precision"][:1] * 3)]
        if metrics["recall"] and metrics["precision"]
        else []
    )
    points = [(step["posts"], *step["f1"]) for step in steps]
    return {
        "tested": sum(metrics["confusion"].values()),
        "tested_positives": _tested_positives(evaluation),
        "too_early": _tested_positives(evaluation) < FEWEST_TESTED_POSITIVES,
        "curve": line_plot(evaluation["curve"], chosen),
        "learning": line_plot(
            [point[:2] for point in points], points, widest=max([1, *(x for x, *_ in points)])
        ),
        "missed": [each for each in mistakes if each["positive"]],
        "false_alarms": [each for each in mistakes if not each["positive"]],
    }

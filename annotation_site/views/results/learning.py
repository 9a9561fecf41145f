"""The pages for training a model, reading its evaluation, applying it and running the experiments."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation_site.actions.results import job_requests
from annotation_site.models import Job, Project
from annotation_site.queries.accounts.access import own_model, own_project
from annotation_site.queries.jobs import jobs_of, lacks_worker
from annotation_site.queries.projects.plan import block_items
from annotation_site.queries.results.examples import labelled
from annotation_site.views.refusals import refusal_as_message
from annotation_site.views.results.evaluation import evaluation_context, trustworthy_f1
from annotation_site.views.results.forms import TrainingForm
from pssa_core.table_labelling import TABLE_ENDINGS


def models(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = TrainingForm(request.POST or None, initial={"kind": job_requests.usual_kind(project)})
    if form.is_valid():
        with refusal_as_message(request):
            trained = job_requests.request_training(project, **form.cleaned_data)
            return redirect("model", project.pk, trained.pk)

    trained_models = project.trained_models.select_related("job")
    context = {
        "project": project,
        "form": form,
        "labelled": labelled(block_items(project)).count() + project.seed_examples.count(),
        "models": [(trained, trustworthy_f1(trained)) for trained in trained_models],
        "experiments": jobs_of(project, Job.Kind.EXPERIMENT),
        "lacks_worker": lacks_worker(project, timezone.now()),
    }
    return render(request, "projects/models.html", context)


def model(request: HttpRequest, project_id: int, model_id: int) -> HttpResponse:
    trained = own_model(request, project_id, model_id)
    project = trained.project
    result = trained.job.result or {}
    files = jobs_of(project, Job.Kind.LABEL_FILE).filter(parameters__model=trained.pk)
    context = {
        "project": project,
        "model": trained,
        "record": result.get("record"),
        "evaluation": result.get("evaluation"),
        "left_out": result.get("left_out"),
        "files": files,
        "files_pending": any(job.pending for job in files),
        "lacks_worker": lacks_worker(project, timezone.now()),
        "accept": ",".join(TABLE_ENDINGS),
        "max_bytes": settings.MAX_UPLOAD_BYTES,
    }
    if evaluation := result.get("evaluation"):
        context |= evaluation_context(project, evaluation)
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
    return _back_to_page_of(project, job)


def _back_to_page_of(project: Project, job: Job) -> HttpResponse:
    if job.kind == Job.Kind.APPLY:
        return redirect("opinions", project.pk)
    if job.kind in (Job.Kind.ENCODE, Job.Kind.IMITATE):
        return redirect("plan", project.pk)
    if trained := project.trained_models.filter(pk=job.parameters.get("model")).first():
        return redirect("model", project.pk, trained.pk)
    return redirect("models", project.pk)

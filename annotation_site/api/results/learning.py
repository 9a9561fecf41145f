"""Previews, models, the opinions that they find, and experiments."""

from dataclasses import asdict
from typing import Any

from django.core.paginator import Paginator
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.pool.import_form import ImportForm
from annotation_site.actions.results import job_requests
from annotation_site.actions.results.scoring import score_texts
from annotation_site.api.serializers import FileSerializer, JobSerializer, validated
from annotation_site.models import Job, TrainedModel
from annotation_site.queries.accounts.access import own_model, own_project
from annotation_site.queries.results.opinion_search import Search
from annotation_site.queries.results.opinions import Opinions, unread_posts
from annotation_site.queries.results.volume import volume
from pssa_core.readers.columns import MAX_TEXT_LENGTH

MOST_TEXTS = 1000
PAGE_SIZE = 100


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = ["id", "kind", "form", "carry", "job"]
        read_only_fields = ["job"]


class Text(serializers.CharField):
    """Scraped text can hold anything, and one odd character must not refuse the rest."""

    def __init__(self) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, max_length=MAX_TEXT_LENGTH)
        self.validators = self.validators[:1]


class TextsSerializer(serializers.Serializer[Any]):
    texts = serializers.ListField(child=Text(), max_length=MOST_TEXTS)


@api_view(["POST"])
def preview(request: Request, project_id: int) -> Response:
    return _accepted(job_requests.request_preview(own_project(request, project_id)))


@api_view(["GET", "POST"])
def models(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "POST":
        trained = job_requests.request_training(project, **validated(TrainedModelSerializer, request))
        return Response(_described(trained), status=202)
    return Response(list(map(_described, project.trained_models.select_related("job"))))


@api_view(["GET", "DELETE"])
def model(request: Request, project_id: int, model_id: int) -> Response:
    trained = own_model(request, project_id, model_id)
    if request.method == "DELETE":
        job_requests.remove_job(trained.job)
        return Response(status=204)
    return Response(_described(trained))


@api_view(["POST"])
def apply(request: Request, project_id: int, model_id: int) -> Response:
    return _accepted(job_requests.request_applying(own_model(request, project_id, model_id)))


@api_view(["POST"])
def score(request: Request, project_id: int, model_id: int) -> Response:
    trained = own_model(request, project_id, model_id)
    predictions = score_texts(trained, validated(TextsSerializer, request)["texts"])
    return Response({"results": [prediction._asdict() for prediction in predictions]})


@api_view(["POST"])
def label_file(request: Request, project_id: int, model_id: int) -> Response:
    trained = own_model(request, project_id, model_id)
    file, columns = validated(FileSerializer, request)["file"], ImportForm(request.POST).options().columns
    return _accepted(job_requests.request_file_labelling(trained, file, columns))


@api_view(["GET"])
def opinions(request: Request, project_id: int) -> Response:
    project, search = own_project(request, project_id), Search(request.query_params)
    everything = Opinions.of(project)
    found = search.among(everything)
    page = Paginator(found, PAGE_SIZE).get_page(request.query_params.get("page"))
    return Response(
        {
            "count": page.paginator.count,
            "page": page.number,
            "pages": page.paginator.num_pages,
            "results": [opinion._asdict() for opinion in page],
            "volume": asdict(volume(found.by_day())),
            "unread": unread_posts(project),
            "without_label": search.left_out_for_no_label(everything),
        }
    )


@api_view(["POST"])
def experiments(request: Request, project_id: int) -> Response:
    return _accepted(job_requests.request_experiment(own_project(request, project_id)))


def _accepted(job: Job) -> Response:
    return Response({"job": job.pk}, status=202)


def _described(trained: TrainedModel) -> dict[str, Any]:
    job = JobSerializer(trained.job).data
    state = {name: job[name] for name in ("state", "progress", "error")}
    return {**TrainedModelSerializer(trained).data, **state, **(job["result"] or {})}

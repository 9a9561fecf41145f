"""Training, reading and deleting a project's models."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.results import job_requests
from annotation_site.api.base import ApiView
from annotation_site.api.requests import validated
from annotation_site.api.results.model_serializers import TrainedModelSerializer, TrainingSerializer
from annotation_site.queries.accounts.access import own_model, own_project


class ModelsView(ApiView):
    @extend_schema(responses=TrainedModelSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the models."""
        models = own_project(request, project_id).trained_models.select_related("job")
        return Response(TrainedModelSerializer(models, many=True).data)

    @extend_schema(request=TrainingSerializer, responses={202: TrainedModelSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Train a model."""
        project = own_project(request, project_id)
        trained = job_requests.request_training(project, **validated(TrainingSerializer, request))
        return Response(TrainedModelSerializer(trained).data, status=202)


class ModelView(ApiView):
    @extend_schema(responses=TrainedModelSerializer)
    def get(self, request: Request, project_id: int, model_id: int) -> Response:
        """Read a model."""
        return Response(TrainedModelSerializer(own_model(request, project_id, model_id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, model_id: int) -> Response:
        """Delete a model."""
        job_requests.remove_job(own_model(request, project_id, model_id).job)
        return Response(status=204)

"""Using a trained model on texts, on a file and on the pool."""

from typing import Any

from django.core.validators import MaxLengthValidator
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.pool.import_form import COLUMNS, ImportForm
from annotation_site.actions.results import job_requests
from annotation_site.actions.results.scoring import score_texts
from annotation_site.api.base import ApiView
from annotation_site.api.form_fields import serializer_of
from annotation_site.api.jobs import QueuedJobSerializer, accepted
from annotation_site.api.replies import text_list
from annotation_site.api.requests import MULTIPART, FileSerializer, validated
from annotation_site.queries.accounts.access import own_model
from pssa_core.readers.columns import MAX_TEXT_LENGTH

MOST_TEXTS = 1000

FileToLabelSerializer = serializer_of(
    "FileToLabelSerializer", {name: ImportForm.base_fields[name] for name in COLUMNS}, base=FileSerializer
)


class ScrapedTextField(serializers.CharField):
    """Scraped text can hold anything, and one odd character must not refuse the rest."""

    def __init__(self) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, max_length=MAX_TEXT_LENGTH)
        self.validators = [each for each in self.validators if isinstance(each, MaxLengthValidator)]


class TextsSerializer(serializers.Serializer[Any]):
    texts = serializers.ListField(child=ScrapedTextField(), max_length=MOST_TEXTS)


class PredictionSerializer(serializers.Serializer[Any]):
    score = serializers.FloatField()
    positive = serializers.BooleanField()
    labels = text_list()
    label_scores = serializers.DictField(child=serializers.FloatField())


class PredictionsSerializer(serializers.Serializer[Any]):
    results = PredictionSerializer(many=True)


class ScoreView(ApiView):
    @extend_schema(request=TextsSerializer, responses=PredictionsSerializer)
    def post(self, request: Request, project_id: int, model_id: int) -> Response:
        """Score texts."""
        trained = own_model(request, project_id, model_id)
        predictions = score_texts(trained, validated(TextsSerializer, request)["texts"])
        return Response(PredictionsSerializer({"results": predictions}).data)


class LabelFileView(ApiView):
    @extend_schema(request={MULTIPART: FileToLabelSerializer}, responses={202: QueuedJobSerializer})
    def post(self, request: Request, project_id: int, model_id: int) -> Response:
        """Add labels to a file."""
        trained = own_model(request, project_id, model_id)
        file = validated(FileSerializer, request)["file"]
        columns = ImportForm(request.POST).options().columns
        return accepted(job_requests.request_file_labelling(trained, file, columns))


class ApplyView(ApiView):
    @extend_schema(request=None, responses={202: QueuedJobSerializer})
    def post(self, request: Request, project_id: int, model_id: int) -> Response:
        """Apply a model to the pool."""
        return accepted(job_requests.request_applying(own_model(request, project_id, model_id)))

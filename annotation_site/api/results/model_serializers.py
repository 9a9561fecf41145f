"""The shape of a trained model, with its record and its evaluation."""

from typing import Any

from rest_framework import serializers

from annotation_site.api.replies import RowSerializer, stored_json, text_list
from annotation_site.models import Job, TrainedModel


def _metric() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(),
        min_length=3,
        max_length=3,
        allow_null=True,
        help_text="The value, and the low and high ends of its 95% interval.",
    )


class TrainingSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = ["kind", "form", "carry"]


class ModelRecordSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    form = serializers.CharField(allow_null=True)
    labels = text_list()
    seed = serializers.IntegerField()
    posts = serializers.IntegerField()
    positives = serializers.IntegerField()
    pool = serializers.IntegerField()
    data_sha256 = serializers.CharField()
    encoder = serializers.CharField(required=False)
    carry = serializers.BooleanField(required=False)
    mecab_dictionary = serializers.CharField()
    trained_at = serializers.DateTimeField()
    seconds = serializers.FloatField()
    versions = serializers.DictField(child=serializers.CharField())


class ConfusionSerializer(serializers.Serializer[Any]):
    tp = serializers.IntegerField()
    fp = serializers.IntegerField()
    fn = serializers.IntegerField()
    tn = serializers.IntegerField()


class MetricsSerializer(serializers.Serializer[Any]):
    accuracy = _metric()
    precision = _metric()
    recall = _metric()
    f1 = _metric()
    confusion = ConfusionSerializer()


class LearningStepSerializer(serializers.Serializer[Any]):
    block = serializers.IntegerField()
    posts = serializers.IntegerField()
    f1 = _metric()


class MistakeSerializer(serializers.Serializer[Any]):
    positive = serializers.BooleanField()
    score = serializers.FloatField()
    item = serializers.IntegerField()


class EvaluationSerializer(serializers.Serializer[Any]):
    basis = serializers.ChoiceField(["sample", "blocks"])
    metrics = MetricsSerializer()
    curve = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="Pairs of recall and precision.",
    )
    learning = LearningStepSerializer(many=True)
    mistakes = MistakeSerializer(many=True)
    posts_a_second = serializers.FloatField()


class TrainedModelSerializer(RowSerializer[TrainedModel]):
    """The fields `name`, `record`, `evaluation` and `left_out` are there once the model is trained."""

    state = serializers.ChoiceField(Job.State.values, source="job.state")
    progress = serializers.FloatField(source="job.progress")
    error = serializers.CharField(source="job.error", allow_null=True)
    name = serializers.CharField(source="job.result.name", required=False)
    record = stored_json(ModelRecordSerializer(), source="job.result.record", required=False)
    evaluation = stored_json(
        EvaluationSerializer(), source="job.result.evaluation", required=False, allow_null=True
    )
    left_out = serializers.IntegerField(source="job.result.left_out", required=False)

    class Meta:
        model = TrainedModel
        fields = [
            "id",
            "kind",
            "form",
            "carry",
            "job",
            "state",
            "progress",
            "error",
            "name",
            "record",
            "evaluation",
            "left_out",
        ]

    def to_representation(self, instance: TrainedModel) -> dict[str, Any]:
        reply = super().to_representation(instance)
        if not instance.job.result:
            del reply["evaluation"]  # Null would mean that the labels were too few to test it.
        return reply

"""The shapes of requests and answers. The rules are in the actions."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from annotation_site.actions.projects.templates import TEMPLATES
from annotation_site.models import Dictionary, Job, Project, Stage
from annotation_site.models.project import FILTERS, MAX_BLOCK_SIZE, PARTS_OF_SPEECH


def validated(shape: type[serializers.Serializer[Any]], request: Request, **options: Any) -> dict[str, Any]:
    serializer = shape(data=request.data, **options)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class LabelSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=40)
    rare = serializers.BooleanField(default=False)
    alone = serializers.BooleanField(default=False)
    description = serializers.CharField(max_length=2000, allow_blank=True, default="")
    examples = serializers.CharField(max_length=4000, allow_blank=True, default="")


class DomainSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)
    keywords = serializers.ListField(child=serializers.CharField(max_length=200), allow_empty=False)


class OwnDictionary(serializers.PrimaryKeyRelatedField[Dictionary]):
    def get_queryset(self) -> Any:
        return self.context["project"].dictionaries.all()


class StageSerializer(serializers.ModelSerializer[Stage]):
    filters = serializers.ListField(child=serializers.ChoiceField(list(FILTERS)))
    patterns = serializers.ListField(child=serializers.CharField())
    dictionary = OwnDictionary(allow_null=True, pk_field=serializers.IntegerField())
    parts_of_speech = serializers.ListField(child=serializers.ChoiceField(list(PARTS_OF_SPEECH)))

    class Meta:
        model = Stage
        exclude = ["project"]


class ProjectSerializer(serializers.ModelSerializer[Project]):
    labels = LabelSerializer(many=True, required=False)
    domain_keywords = DomainSerializer(many=True, required=False)
    seed_words = serializers.ListField(child=serializers.CharField(), required=False)
    plan = serializers.CharField(read_only=True)
    end_reason = serializers.CharField(read_only=True)
    stages = StageSerializer(many=True, read_only=True)

    class Meta:
        model = Project
        exclude = ["managers", "is_demo", "disguise_key", "fixed_choices"]
        read_only_fields = ["state", "block_sizes", "cues"]
        extra_kwargs = {"seed": {"required": False}}


class ProjectChangesSerializer(ProjectSerializer):
    """Not DRF's `partial`, which would also let a label leave out its name."""

    name = serializers.CharField(max_length=200, required=False)


class NewProjectSerializer(ProjectSerializer):
    template = serializers.ChoiceField(list(TEMPLATES), required=False)
    block_sizes = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_BLOCK_SIZE),
        allow_empty=False,
        required=False,
    )


class NameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=150)


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class JobSerializer(serializers.ModelSerializer[Job]):
    result = serializers.DictField(allow_null=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "seconds_left", "result", "error"]

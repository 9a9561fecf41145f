"""A project as the API takes and shows it. The limits come from its model and its rules."""

from typing import Any

from rest_framework import serializers

from annotation_site.actions.projects import rules
from annotation_site.actions.projects.templates import TEMPLATES
from annotation_site.api.form_fields import api_field
from annotation_site.api.projects.stages import StageSerializer
from annotation_site.api.replies import RowSerializer, text_list
from annotation_site.models import Project


class LabelSettingsSerializer(serializers.Serializer[Any]):
    name = api_field(rules.label_name())
    rare = serializers.BooleanField(default=False)
    alone = serializers.BooleanField(default=False)
    description = api_field(rules.label_description(), default="")
    examples = api_field(rules.label_examples(), default="")


class DomainSettingsSerializer(serializers.Serializer[Any]):
    name = api_field(rules.domain_name())
    keywords = api_field(rules.domain_keywords())


class _SettingsSerializer(serializers.ModelSerializer[Project]):
    labels = LabelSettingsSerializer(many=True, required=False)
    domain_keywords = DomainSettingsSerializer(many=True, required=False)
    seed_words = api_field(rules.patterns())

    class Meta:
        model = Project
        fields = [
            "labels",
            "domain_keywords",
            "seed_words",
            "name",
            "guideline",
            "votes",
            "target_ratio",
            "budget",
            "use_encoder",
            "evaluation_size",
            "seed",
            "domains_by",
            "quality_checks",
            "consensus",
            "recheck",
            "notice",
            "contact",
            "quota",
            "price",
            "cap",
            "pilot_size",
            "by_sentence",
        ]


class NewProjectSerializer(_SettingsSerializer):
    template = serializers.ChoiceField(list(TEMPLATES), required=False)
    block_sizes = api_field(rules.block_sizes(), required=False)

    class Meta(_SettingsSerializer.Meta):
        fields = ["template", "block_sizes", *_SettingsSerializer.Meta.fields]
        extra_kwargs = {"seed": {"required": False}}


class ProjectChangesSerializer(_SettingsSerializer):
    class Meta(_SettingsSerializer.Meta):
        # With `partial` instead, a label could leave out its name too.
        extra_kwargs = {"name": {"required": False}, "seed": {"required": False}}


class LabelSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    rare = serializers.BooleanField()
    alone = serializers.BooleanField()
    description = serializers.CharField()
    examples = serializers.CharField()


class DomainSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    keywords = text_list()


class ProjectSerializer(RowSerializer[Project]):
    labels = LabelSerializer(many=True)
    domain_keywords = DomainSerializer(many=True)
    seed_words = text_list()
    plan = serializers.CharField()
    stages = StageSerializer(many=True)
    block_sizes = serializers.ListField(child=serializers.IntegerField())
    cues = text_list()

    class Meta:
        model = Project
        fields = [
            "id",
            *_SettingsSerializer.Meta.fields,
            "plan",
            "stages",
            "block_sizes",
            "cues",
            "state",
            "end_reason",
            "created_at",
        ]

"""The shape of a project's progress."""

from typing import Any

from rest_framework import serializers

from annotation_site.api.replies import stored_json
from annotation_site.models import Project
from annotation_site.models.project import DECISIONS


class ShareSerializer(serializers.Serializer[Any]):
    ratio = serializers.FloatField(allow_null=True)
    positives = serializers.IntegerField()
    labelled = serializers.IntegerField()


class IntervalSerializer(serializers.Serializer[Any]):
    low = serializers.FloatField()
    high = serializers.FloatField()


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class ItemCountsSerializer(serializers.Serializer[Any]):
    settled = serializers.IntegerField()
    disputed = serializers.IntegerField()
    set_aside = serializers.IntegerField()
    to_go = serializers.IntegerField()
    planned = serializers.IntegerField()


class QuotaSerializer(serializers.Serializer[Any]):
    available = serializers.IntegerField()
    wanted = serializers.IntegerField()
    taken = serializers.IntegerField()


class StratumQuotaSerializer(QuotaSerializer):
    domains = serializers.DictField(child=QuotaSerializer())


class BlockSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    size = serializers.IntegerField()
    seed = serializers.IntegerField()
    strata = stored_json(serializers.DictField(child=StratumQuotaSerializer()))
    decision_ratio = serializers.FloatField(allow_null=True)
    ratio = serializers.FloatField(allow_null=True)
    positives = serializers.IntegerField()
    labelled = serializers.IntegerField()
    cumulative_ratio = serializers.FloatField(allow_null=True)
    decision = serializers.ChoiceField(list(DECISIONS), allow_null=True)


class ProblemSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()


class ProgressSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(Project.State.values)
    reason = serializers.ChoiceField([*DECISIONS, Project.STOPPED], allow_null=True)
    target_ratio = serializers.FloatField()
    ratio = serializers.FloatField(allow_null=True)
    positives = serializers.IntegerField()
    labelled = serializers.IntegerField()
    pool = serializers.IntegerField()
    items = ItemCountsSerializer()
    seconds_left = serializers.FloatField(allow_null=True)
    blocks = BlockSerializer(many=True)
    strata = serializers.DictField(child=ShareSerializer())
    domains = serializers.DictField(child=ShareSerializer())
    labels = serializers.DictField(child=ShareSerializer())
    sample_size = serializers.IntegerField()
    sample_labelled = serializers.IntegerField()
    measured = serializers.IntegerField()
    unmeasured = serializers.IntegerField()
    prevalence = EstimateSerializer(allow_null=True)
    gain = serializers.FloatField(allow_null=True)
    gain_interval = IntervalSerializer(allow_null=True)
    labels_saved = serializers.FloatField(allow_null=True)
    labels_saved_interval = IntervalSerializer(allow_null=True)
    forecast = EstimateSerializer(allow_null=True)
    reachable = serializers.ChoiceField(["likely", "possible", "unlikely"], allow_null=True)
    problems = ProblemSerializer(many=True)

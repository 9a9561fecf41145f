"""The request and the reply of the annotators' call, as the schema shows them.

For speed, the call reads and writes its JSON without them. The tests hold every real reply against them.
"""

from typing import Any

from rest_framework import serializers

from annotation_site.api.replies import text_list
from annotation_site.models import Annotator, Assignment

MOST_ANSWERS = 1000
MOST_ITEMS = 200
USUAL_ITEMS = 10
MAX_COMMENT_LENGTH = 500


class AnswerSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(min_value=0)
    labels = text_list(required=False, allow_null=True)
    skip = serializers.BooleanField(default=False)
    revision = serializers.IntegerField(min_value=0, required=False, allow_null=True)
    seconds = serializers.FloatField(min_value=0, required=False, allow_null=True)
    flag = serializers.ChoiceField(Assignment.Flag.values, required=False, allow_blank=True, allow_null=True)
    comment = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text=f"Only the first {MAX_COMMENT_LENGTH} characters are kept.",
    )


class VisitSerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(child=AnswerSerializer(), max_length=MOST_ANSWERS, required=False)
    want = serializers.IntegerField(
        min_value=0, default=USUAL_ITEMS, help_text=f"No more than {MOST_ITEMS} items are returned."
    )
    recall = serializers.ListField(
        child=serializers.IntegerField(min_value=0), max_length=MOST_ITEMS, required=False
    )
    release = serializers.BooleanField(default=False)
    finish = serializers.BooleanField(default=False)
    progress = serializers.BooleanField(default=False)


class SentenceContextSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    before = serializers.CharField()
    after = serializers.CharField()


class LeasedItemSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    text = serializers.CharField()
    practice = serializers.BooleanField(required=False)
    again = serializers.BooleanField(required=False)
    context = SentenceContextSerializer(required=False)  # type: ignore[assignment]


class RejectionSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(allow_null=True)
    reason = serializers.ChoiceField(["malformed", "invalid_labels", "not_yours"])


class FeedbackSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    right = serializers.BooleanField()
    labels = text_list()
    explanation = serializers.CharField()


class LinkProgressSerializer(serializers.Serializer[Any]):
    done = serializers.IntegerField()
    quota = serializers.IntegerField()
    code = serializers.CharField(allow_null=True)
    completion_url = serializers.CharField(required=False)


class StoredAnswerSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    labels = text_list(allow_null=True, help_text="It is null for a skip.")
    revision = serializers.IntegerField(allow_null=True)


class WorkSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(["open", "wait", "finished"])
    reason = serializers.ChoiceField(
        ["draft", "paused", "drawing", "others", "quota", "suspended"], allow_null=True
    )
    items = LeasedItemSerializer(many=True)
    rejected = RejectionSerializer(many=True)
    guideline_version = serializers.CharField()
    feedback = FeedbackSerializer(many=True, required=False)
    practice = serializers.ChoiceField(["passed", "again"], required=False)
    pause = serializers.IntegerField(required=False)
    suspension = serializers.ChoiceField(Annotator.Suspension.values, required=False)
    warning = serializers.ChoiceField(["skipping"], required=False)
    link = LinkProgressSerializer(required=False)
    stored = StoredAnswerSerializer(many=True, required=False)
    answered = serializers.IntegerField(required=False)
    block = serializers.IntegerField(required=False)
    left = serializers.IntegerField(required=False)

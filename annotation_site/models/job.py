"""Background work, and the signs of life of those who do it."""

from typing import TypeAlias

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation_site.celery import BERT_QUEUE
from annotation_site.jobs import kinds
from annotation_site.models.project import Project
from pssa_core.errors import worded


class Job(models.Model):
    """Background work. This row is the truth, because a broker can lose or repeat a message."""

    Kind: TypeAlias = kinds.Kind

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("In progress")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    PENDING = (State.QUEUED, State.RUNNING)

    started: float  # on the worker's clock, when it claimed the job

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20)  # It has no choices, so a new kind needs no migration.
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    parameters = models.JSONField(default=dict)
    source = models.FileField(upload_to="uploads", blank=True)  # what the job reads; removed when it ends
    output = models.FileField(upload_to="outputs", blank=True)  # what it made, to be downloaded
    progress = models.FloatField(default=0)
    pieces_done = models.PositiveIntegerField(default=0)  # See jobs/pieces/.
    seconds_left = models.FloatField(null=True)
    result = models.JSONField(null=True)
    failure = models.JSONField(null=True)  # {"template", "values"}, translated when it is shown
    attempt = models.PositiveIntegerField(default=0)  # only the latest may write
    restarts = models.PositiveIntegerField(default=0)  # the attempts that ended through no fault
    heard_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"],
                condition=models.Q(kind="draw") & ~models.Q(state="done"),
                name="one_draw_at_a_time",
            )
        ]

    @property
    def queue(self) -> str:
        return BERT_QUEUE if self.parameters.get("encoder") else self.Kind(self.kind).queue

    @property
    def pending(self) -> bool:
        return self.state in self.PENDING

    @property
    def error(self) -> str | None:
        return worded(gettext(self.failure["template"]), self.failure["values"]) if self.failure else None


class Heartbeat(models.Model):
    """It tells when a queue's worker, or beat, was last known to be alive."""

    name = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()

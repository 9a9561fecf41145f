"""Trained models, and the opinions that one found in the pool."""

from django.db import models
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation_site.models.job import Job
from annotation_site.models.pool import Post
from annotation_site.models.project import Project
from pssa_core.learning.kinds import Form, Kind

FORMS = {
    Form.COST_SENSITIVE.value: _("Cost-sensitive"),
    Form.UNDER_SAMPLED.value: _("Under-sampled"),
    Form.NORMAL.value: _("Normal"),
}


def kind_choices() -> list[tuple[str, Promise]]:
    """Return the kinds of model. Being a function, it lets a kind be added without a migration."""
    return [(kind.value, _(kind.label)) for kind in Kind]


class Source(models.TextChoices):
    """A source tells who gave a post its labels."""

    PERSON = "person", _("Labelled by people")
    RULING = "ruling", _("Decided by a ruling")
    IMPORTED = "imported", _("Labelled elsewhere")
    MODEL = "model", _("Labelled by the model")


class TrainedModel(models.Model):
    """Its job's `output` is the model's file, and its `result` holds the `record` and the `evaluation`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    job = models.OneToOneField(Job, models.CASCADE, related_name="trained_model")
    kind = models.CharField(_("Model"), max_length=20, choices=kind_choices, default=Kind.FAST.value)
    form = models.CharField(
        _("Form of the SVM"), max_length=20, choices=FORMS, default=Form.COST_SENSITIVE.value
    )
    carry = models.BooleanField(
        _("Carry time expressions into the next sentences (future expressions)"), default=True
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        form = f" · {self.get_form_display()}" if self.kind == Kind.PAPER else ""
        return f"#{self.pk} {self.get_kind_display()}{form}"


class Finding(models.Model):
    """A finding is a post that a model called an opinion. A job's findings count once it is done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="findings", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    score = models.FloatField()
    labels = models.TextField()  # with a comma before and after each, so that one can be searched for
    day = models.DateField(null=True)  # in Japan

    class Meta:
        indexes = [models.Index(fields=["job", "-score", "id"], name="findings_by_score")]


class Encoding(models.Model):
    """An encoding is an encoder's vector for a normalised text."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="encodings", db_index=False)
    encoder = models.CharField(max_length=500)
    digest = models.BigIntegerField()
    vector = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest", "encoder"], name="encoded_once")]

"""Batches of paid links, and the practice and check items that test annotators."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation_site.models.pool import Post, Upload
from annotation_site.models.project import Project

MOST_LINKS = 5000


class Batch(models.Model):
    """A batch is the paid links that were issued together, for one platform and on the same terms."""

    class Platform(models.TextChoices):
        CROWDWORKS = "crowdworks", _("CrowdWorks")
        LANCERS = "lancers", _("Lancers")
        YAHOO = "yahoo", _("Yahoo! Crowdsourcing")
        PROLIFIC = "prolific", "Prolific"

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    platform = models.CharField(_("Platform"), max_length=20, choices=Platform, default=Platform.CROWDWORKS)
    size = models.PositiveIntegerField(
        _("Number of links"), validators=[MinValueValidator(1), MaxValueValidator(MOST_LINKS)]
    )
    quota = models.PositiveIntegerField()
    price = models.PositiveIntegerField()
    # Prolific has one shared link, which makes a link for each participant who comes.
    shared_digest = models.CharField(max_length=64, null=True, blank=True, unique=True)
    completion_url = models.URLField(_("Completion URL (Prolific only)"), max_length=500, blank=True)
    revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]


class Link(models.Model):
    """A paid link is one task: a quota of answers, and then a code. An annotator may do several."""

    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="links")  # None in a rehearsal
    annotator = models.ForeignKey("Annotator", models.CASCADE, related_name="links")
    name = models.CharField(max_length=20)
    code = models.CharField(max_length=64)  # on Prolific, the participant's id, which its result file lists
    quota = models.PositiveIntegerField()
    done = models.IntegerField(default=0)  # answers towards the quota
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)  # when its code was shown
    seen_at = models.DateTimeField(null=True)  # None once its page has been closed
    revoked = models.BooleanField(default=False)
    submission = models.CharField(max_length=64, blank=True)  # Prolific's id for it

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["batch", "code"], name="one_link_a_code")]


class Check(models.Model):
    """A check item is a post whose labels are known. Its answers stay out of the ratio and the exports."""

    class Kind(models.TextChoices):
        CHECK = "check", _("Check item")
        PRACTICE = "practice", _("Practice item")
        SAMPLE = "sample"  # a post for the manager's rehearsal, with no right answer

    class State(models.TextChoices):
        LIVE = "live"
        RESTING = "resting"  # until a manager says whether it still fits the guideline and the labels
        RETIRED = "retired"

    project = models.ForeignKey(Project, models.CASCADE, related_name="checks")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CHECK)
    text = models.TextField(_("Text"), max_length=10_000)
    labels = models.JSONField(blank=True)
    explanation = models.TextField(_("Explanation, shown in the practice"), max_length=2000, blank=True)
    post = models.ForeignKey(Post, models.CASCADE, null=True, blank=True, related_name="+")  # if it is a copy
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, blank=True, related_name="checks")
    source_id = models.CharField(max_length=200, blank=True)
    builtin = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    reviewed_at = models.DateTimeField(null=True, blank=True)  # when it was kept, despite flags or failures

    class Meta:
        ordering = ["id"]

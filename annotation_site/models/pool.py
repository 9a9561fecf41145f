"""The posts that blocks are drawn from."""

import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation_site.models.job import Job
from annotation_site.models.project import Project
from pssa_core.text import DropReason

DROP_REASONS = {
    DropReason.EMPTY: _("No text"),
    DropReason.REPOST: _("Reposts"),
    DropReason.REPLY: _("Replies"),
    DropReason.MENTION: _("Posts with an @mention"),
    DropReason.DUPLICATE: _("Duplicates"),
    DropReason.NEAR_DUPLICATE: _("Near-duplicates, such as campaign templates"),
    DropReason.OVER_CAP: _("Over the keyword's cap"),
    DropReason.PRIVATE: _("Private and direct posts"),
    DropReason.REMOVED: _("Erased earlier"),
    DropReason.UNLABELLED: _("No labels"),
}


class Upload(models.Model):
    """Its posts are written in batches, and join the pool together when `complete` is set."""

    class Use(models.TextChoices):
        POOL = "pool", _("Posts to label")
        SEEDS = "seeds", _("Labelled examples for the prefilter to learn from")
        CHECKS = "checks", _("Check items")

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    job = models.OneToOneField(Job, models.CASCADE, related_name="upload")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads")  # removed when the import ends
    columns = models.JSONField(default=dict)  # the fields of pssa_core.readers.Columns
    rules = models.JSONField(default=dict)  # those of pssa_core.sifting.Rules
    use = models.CharField(max_length=10, choices=Use, default=Use.POOL)
    sentences = models.BooleanField(default=False)
    complete = models.BooleanField(default=False)
    kept = models.PositiveIntegerField(default=0)
    # The first block that could draw from it. Its share of the evaluation sample was drawn with that block.
    first_block = models.PositiveIntegerField(null=True)
    scored = models.BooleanField(default=False)  # The model that was last applied has read it.
    cache_key = models.UUIDField(default=uuid.uuid4)  # It is renewed whenever its posts change.
    undo = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the job that takes it back
    created_at = models.DateTimeField(auto_now_add=True)


class Document(models.Model):
    """What surrounds its sentences, which are posts."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="documents")
    source_id = models.CharField(max_length=200, blank=True)
    title = models.TextField(blank=True)
    sentences = models.JSONField()  # An erased one is blank.
    digest = models.BigIntegerField(default=0)  # of its normalised text, before any erasure


class PostFields(models.Model):
    source_id = models.CharField(max_length=200)  # not unique: Excel gives different posts one id
    text = models.TextField()
    digest = (
        models.BigIntegerField()
    )  # of the normalised text, and of whatever else makes a repeat its own post
    domain = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(null=True)  # when it was posted, if the file says

    class Meta:
        abstract = True


class Post(PostFields):
    project = models.ForeignKey(Project, models.CASCADE, related_name="posts", db_index=False)
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="posts", db_index=False)
    normalized = models.TextField()
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="posts", db_index=False)
    position = models.PositiveIntegerField(null=True)  # among its document's sentences

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="no_duplicate_posts")]
        indexes = [
            models.Index(fields=["upload", "id"], name="posts_in_file_order"),
            models.Index(fields=["document"], condition=models.Q(document__isnull=False), name="sentences"),
        ]


class DroppedRow(PostFields):
    """It holds all that is needed to take the row in after all, if the upload that it repeats is undone."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="dropped_rows")
    line = models.PositiveIntegerField()
    reason = models.CharField(max_length=20)
    document = models.ForeignKey(
        Document, models.CASCADE, null=True, related_name="dropped_rows", db_index=False
    )
    position = models.PositiveIntegerField(null=True)
    labels = models.JSONField(null=True)  # in a file of seeds or check items

    class Meta:
        indexes = [
            models.Index(
                fields=["document"], condition=models.Q(document__isnull=False), name="dropped_sentences"
            )
        ]


class SeedExample(models.Model):
    """A post labelled elsewhere. Models learn from it, and it is in neither the pool nor the ratio."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="seed_examples", db_index=False)
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="seed_examples")
    source_id = models.CharField(max_length=200)
    normalized = models.TextField()
    digest = models.BigIntegerField()
    labels = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="no_duplicate_seeds")]


class ErasureMark(models.Model):
    """Keeps an erased post out of later imports; see pssa_core.erasure."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="erasure_marks", db_index=False)
    mark = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "mark"], name="marked_once")]


class StagedFile(models.Model):
    """A file whose preview the manager has not confirmed yet."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads")

"""The posts that blocks are drawn from."""

from django.db import models

from annotation_site.models.job import Job
from annotation_site.models.project import Project


class Upload(models.Model):
    """Its posts are written in batches, and join the pool together when `complete` is set."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    job = models.OneToOneField(Job, models.CASCADE, related_name="upload")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads")  # removed when the import ends
    columns = models.JSONField(default=dict)  # the fields of pssa_core.readers.Columns
    complete = models.BooleanField(default=False)
    kept = models.PositiveIntegerField(default=0)
    sampled = models.BooleanField(default=False)  # it has given its share of the evaluation sample
    created_at = models.DateTimeField(auto_now_add=True)


class Post(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="posts", db_index=False)
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="posts", db_index=False)
    source_id = models.CharField(max_length=200)  # not unique: Excel gives different posts one id
    text = models.TextField()
    normalized = models.TextField()
    digest = models.BigIntegerField()  # of the normalised text
    domain = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(null=True)  # when it was posted, if the file says

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="no_duplicate_posts")]
        indexes = [models.Index(fields=["upload", "id"], name="posts_in_file_order")]


class Analysis(models.Model):
    """MeCab's work on a run of an upload's posts. It can be deleted, and is then done again."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="analyses", db_index=False)
    first_post = models.BigIntegerField()
    mecab_dictionary = models.CharField(max_length=50)
    corpus = models.BinaryField()  # a saved pssa_core.corpus.Corpus

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["upload", "first_post", "mecab_dictionary"], name="analysed_once")
        ]

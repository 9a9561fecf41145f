"""A project's latest upload, and whether an upload can be taken back."""

from django.utils.translation import gettext as _

from annotation_site.models import Project, Upload


def latest_upload(project: Project) -> Upload | None:
    return project.uploads.select_related("job").order_by("id").last()


def obstacle_to_undoing(upload: Upload) -> str | None:
    """Return why the upload cannot be taken back, or None if it can."""
    if upload.job.pending:
        return _("Wait until the import has finished.")
    if upload.project.items.filter(post__upload=upload).exists():
        return _(
            "Some of this file's posts have been drawn, so it cannot be taken back. "
            "Posts can still be erased by id."
        )
    return None

"""The audit log, which tells who did what in a project."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation_site.models.project import Project


class AuditEntry(models.Model):
    class Action(models.TextChoices):
        CHANGED = "changed", _("Changed the settings or the plan")
        STAGE = "stage", _("Added, changed or deleted a stage")
        DICTIONARY = "dictionary", _("Changed the dictionary")
        START = "start", _("Started or resumed the project")
        PAUSE = "pause", _("Paused the project")
        STOP = "stop", _("Finished the project")
        RULED = "ruled", _("Ruled on a post")
        RULING_UNDONE = "ruling_undone", _("Undid a ruling")
        CHECKS = "checks", _("Changed the check or practice items")
        SUSPENDED = "suspended", _("Paused an annotator")
        REINSTATED = "reinstated", _("Reinstated an annotator")
        DISCARDED = "discarded", _("Discarded an annotator's answers")
        RESTORED = "restored", _("Restored an annotator's answers")
        MERGED = "merged", _("Merged two links of one person")
        UNMERGED = "unmerged", _("Undid a merge")
        INVITED = "invited", _("Invited annotators")
        RENEWED = "renewed", _("Gave an annotator a new link")
        ISSUED = "issued", _("Issued links")
        REVOKED = "revoked", _("Revoked links")
        RECONCILED = "reconciled", _("Checked completion codes")
        OVERRULED = "overruled", _("Decided on a payment")
        PEOPLE = "people", _("Changed the managers or reviewers")
        REMOVED = "removed", _("Erased posts, or removed an upload")
        EXPORTED = "exported", _("Exported data")

    project = models.ForeignKey(Project, models.CASCADE, related_name="audit_entries")
    actor = models.CharField(max_length=150, blank=True)  # a user name, or blank where a rule acted
    action = models.CharField(max_length=20, choices=Action)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

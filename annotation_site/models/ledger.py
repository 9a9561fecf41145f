"""The lists of completion codes that a manager has checked, and the claims to be paid that they hold."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation_site.models.crowd import Link
from annotation_site.models.project import Project
from pssa_core.crowd.verdicts import APPROVE, CHECK, REJECT, Reason

VERDICTS = {CHECK: _("Check"), REJECT: _("Reject"), APPROVE: _("Approve")}
REASONS = {
    Reason.COMPLETE.value: _("The work is complete"),
    Reason.APPROVED_A_COPY.value: _(
        "A later list shows that this code was copied. Reject it, unless it is paid"
    ),
    Reason.OVERRULED.value: _("Decided by a manager"),
    Reason.UNFINISHED.value: _("Fewer answers than the quota"),
    Reason.FAILED_CHECKS.value: _("The worker is paused"),
    Reason.CONTESTED.value: _("Several people handed in this code, and nothing shows whose it is"),
    Reason.CLAIMED_BEFORE.value: _("This link was already approved for another row"),
    Reason.PROVEN_OWNER.value: _("This worker did the work, but a copy of their code was approved first"),
    Reason.MISTYPED.value: _("The code seems to have a typo"),
    Reason.OTHER_LINK.value: _("The code is not that of the link that this worker was given"),
    Reason.NO_CODE.value: _("The code is unknown, but work was done by this worker's link"),
    Reason.RETURNED.value: _("Returned, timed out or rejected on Prolific"),
    Reason.LEFT_OUT.value: _("A corrected list left this row out, and kept another with the same code"),
    Reason.REUSED_CODE.value: _("Reused code"),
    Reason.UNKNOWN_CODE.value: _("Unknown code"),
}


class CodeList(models.Model):
    """A list of codes is a platform's result file, or the codes that a manager has pasted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="code_lists")
    name = models.CharField(max_length=255, blank=True)
    digest = models.CharField(max_length=64, blank=True)  # of its rows, in any order
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]


class Claim(models.Model):
    """A claim is one worker's handing in of one code, however many lists repeat it.

    `pssa_core.crowd.claims.Claim` explains the fields.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="claims")
    code_link = models.CharField(max_length=20, blank=True)
    likely_link = models.CharField(max_length=20, blank=True)
    given_link = models.CharField(max_length=20, blank=True)
    ruled_link = models.CharField(max_length=20, blank=True)
    typed = models.CharField(max_length=200, blank=True)
    worker = models.CharField(max_length=200, blank=True)
    task = models.CharField(max_length=200, blank=True)
    name = models.CharField(max_length=200, blank=True)
    status = models.CharField(max_length=20, blank=True)
    is_left_out = models.BooleanField(default=False)
    lines = models.JSONField(default=dict)  # its line in each list that it was in, by the list's id
    ruling = models.CharField(max_length=10, choices=VERDICTS, blank=True)
    # The rest follows from all of the project's claims; see actions/crowd/ledger.py.
    link = models.ForeignKey(Link, models.CASCADE, null=True, related_name="claims")  # what it is paid for
    verdict = models.CharField(max_length=10, choices=VERDICTS)
    reason = models.CharField(max_length=20, choices=REASONS)
    approved_at = models.DateTimeField(null=True)

    @property
    def latest_list(self) -> int | None:
        return max(map(int, self.lines), default=None)

    @property
    def line(self) -> int | None:
        line: int | None = self.lines.get(str(self.latest_list))
        return line

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["link"], condition=models.Q(verdict=APPROVE), name="one_approval_a_link"
            )
        ]

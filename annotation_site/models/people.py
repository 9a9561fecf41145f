"""Annotators, and the tokens that identify them and managers."""

import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation_site.models.crowd import Link
from annotation_site.models.project import Project


class Annotator(models.Model):
    class Suspension(models.TextChoices):
        PRACTICE = "practice", _("The practice was not passed")
        CHECKS = "checks", _("Many answers to check items differed from the guideline")
        SPEED = "speed", _("Many answers came faster than a post can be read")
        SKIPPING = "skipping", _("Most posts were skipped")
        MANAGER = "manager", _("Paused by a manager")

    # These two are read with the token that a request came by.
    link_id: int | None = None
    disguise_key: int

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotators")
    name = models.CharField(_("Name"), max_length=150)
    manager = models.ForeignKey(  # set when a manager labels in their own project
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    revoked = models.BooleanField(default=False)
    answer_count = models.PositiveIntegerField(default=0)
    invited_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(null=True, blank=True)  # each visit renews all their leases
    qualified = models.BooleanField(default=False)
    practice_tries = models.PositiveSmallIntegerField(default=0)
    # The next three are the evidence for a pause; see pssa_core.crowd.screening.
    suspicion = models.FloatField(default=0)  # log odds, from the checks
    fast_answers = models.PositiveSmallIntegerField(default=0)  # their recent lead over the other answers
    skipping = models.PositiveSmallIntegerField(default=0)  # likewise, of the skips
    judged_from = models.DateTimeField(default=timezone.now)  # Reinstating forgives the checks before.
    suspension = models.CharField(max_length=10, choices=Suspension, blank=True)
    discarded = models.BooleanField(default=False)
    spent = models.BooleanField(default=False)  # all their paid links have ended
    rehearsal = models.BooleanField(default=False)
    platform_id = models.CharField(max_length=250, blank=True)  # on Prolific
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "manager"], name="one_seat_a_manager")]

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.pk)


def pseudonym(annotator_id: int) -> str:
    return f"A{annotator_id}"


class Merge(models.Model):
    """Two annotators were taken to be one person. It holds what is needed to part them again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="merges")
    kept = models.ForeignKey(Annotator, models.CASCADE, related_name="+")
    gone = models.ForeignKey(Annotator, models.CASCADE, related_name="+")
    by_rule = models.BooleanField()  # Both links were opened in one browser.
    links = models.JSONField()  # the ids of those that were moved
    assignments = models.JSONField()  # likewise
    standing = models.JSONField()  # {field: value} of what `kept` had, where it took on the other's
    is_undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]


class Reviewer(models.Model):
    """It lets an account rule on one project's posts, and do nothing else."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reviewers")
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reviewer")


class Sponsorship(models.Model):
    """It records which manager made another's account."""

    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    sponsor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")


class SignInLink(models.Model):
    """An account has one unused link. Only its hash is stored, so reading the database lets nobody in."""

    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # None if it was made on the server.
    maker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField()


class Token(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    manager = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    annotator = models.ForeignKey(Annotator, models.CASCADE, null=True, related_name="tokens")
    link = models.ForeignKey(Link, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(manager__isnull=True) ^ models.Q(annotator__isnull=True),
                name="token_has_one_owner",
            )
        ]

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

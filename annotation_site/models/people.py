"""Annotators, and the tokens that identify them and managers."""

import hashlib

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation_site.models.project import Project


class Annotator(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="annotators")
    name = models.CharField(_("Name"), max_length=150)
    manager = models.ForeignKey(  # set when a manager labels in their own project
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    revoked = models.BooleanField(default=False)
    answer_count = models.PositiveIntegerField(default=0)
    invited_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(null=True, blank=True)  # each visit renews all their leases

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "manager"], name="one_seat_a_manager")]

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.pk)


def pseudonym(annotator_id: int) -> str:
    return f"A{annotator_id}"


class Token(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    manager = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    annotator = models.ForeignKey(Annotator, models.CASCADE, null=True, related_name="tokens")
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

"""The record that keeps a form from being carried out twice. See `web/repeated_forms.py`."""

from django.conf import settings
from django.db import models


class Submission(models.Model):
    """A submission is the last form that a user sent."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    under_way = models.BooleanField(default=False)
    location = models.TextField(blank=True)  # where it led; blank if its reply cannot be given again
    expires_at = models.DateTimeField()

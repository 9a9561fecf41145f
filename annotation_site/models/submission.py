from django.conf import settings
from django.db import models


class Submission(models.Model):
    """The last form that a user sent, so that the same one is not carried out twice."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    under_way = models.BooleanField(default=False)
    location = models.TextField(blank=True)  # where it led; blank if its reply cannot be given again
    expires_at = models.DateTimeField()

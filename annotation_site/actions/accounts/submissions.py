"""The record of each user's last form, which all web processes share. See `web/repeated_forms.py`."""

import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation_site.models import Submission

REMEMBERED_FOR = timedelta(seconds=5)  # The same form after this long was sent on purpose.
LONGEST_UNDER_WAY = timedelta(seconds=30)  # After this, its process is taken to have died.
_PAUSE_SECONDS = 0.05


def begin(user: User, digest: str) -> bool:
    """Record that the form is under way. Return False if it is the user's last form over again."""
    now = timezone.now()
    Submission.objects.bulk_create([Submission(user=user, expires_at=now)], ignore_conflicts=True)
    replaceable = Submission.objects.filter(user=user).exclude(digest=digest, expires_at__gt=now)
    replaced = replaceable.update(
        digest=digest, under_way=True, location="", expires_at=now + LONGEST_UNDER_WAY
    )
    return replaced > 0


def end(user: User, digest: str, location: str) -> None:
    expires_at = timezone.now() + REMEMBERED_FOR
    Submission.objects.filter(user=user, digest=digest).update(
        under_way=False, location=location, expires_at=expires_at
    )


def forget(user: User, digest: str) -> None:
    """Let the same form be carried out again."""
    Submission.objects.filter(user=user, digest=digest).delete()


def outcome(user: User, digest: str) -> Submission | None:
    """Wait until the form has been carried out, and return its record, or None if it was forgotten."""
    while submission := Submission.objects.filter(user=user, digest=digest).first():
        if not submission.under_way or submission.expires_at <= timezone.now():
            return submission
        time.sleep(_PAUSE_SECONDS)
    return None

"""Keep track of each user's last form, across all web processes."""

import time
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation_site.models import Submission

REMEMBERED_FOR = timedelta(seconds=5)  # After this, the same form again is meant.
LONGEST = timedelta(seconds=30)  # that a form is taken to be under way
_PAUSE_SECONDS = 0.05


def begin(user: User, digest: str) -> bool:
    """False if this is the user's last form over again."""
    now = timezone.now()
    Submission.objects.bulk_create([Submission(user=user, expires_at=now)], ignore_conflicts=True)
    others = Submission.objects.filter(user=user).exclude(digest=digest, expires_at__gt=now)
    return bool(others.update(digest=digest, under_way=True, location="", expires_at=now + LONGEST))


def end(user: User, digest: str, location: str) -> None:
    expires_at = timezone.now() + REMEMBERED_FOR
    Submission.objects.filter(user=user, digest=digest).update(
        under_way=False, location=location, expires_at=expires_at
    )


def forget(user: User, digest: str) -> None:
    """It can be carried out again."""
    Submission.objects.filter(user=user, digest=digest).delete()


def outcome(user: User, digest: str) -> Submission | None:
    """Waits until the form has been carried out. None if it has been forgotten."""
    own = Submission.objects.filter(user=user, digest=digest)
    while (submission := own.first()) and submission.under_way and submission.expires_at > timezone.now():
        time.sleep(_PAUSE_SECONDS)
    return submission

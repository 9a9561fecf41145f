"""Signs of life from the workers and beat, for the health endpoint."""

import time
from collections.abc import Collection
from contextlib import suppress

from django.db import Error, connection
from django.utils import timezone

from annotation_site.models import Pulse
from annotation_site.queries.health import PULSE


def record(names: Collection[str]) -> None:
    pulses = [Pulse(name=name, at=timezone.now()) for name in sorted(names)]
    Pulse.objects.bulk_create(pulses, update_conflicts=True, update_fields=["at"], unique_fields=["name"])


def keep_recording(queues: Collection[str]) -> None:
    """In a thread of a worker, so that a long job does not pass for its death."""
    while True:
        with suppress(Error):
            record(queues)
        connection.close()
        time.sleep(PULSE.total_seconds())

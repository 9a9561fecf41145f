"""Signs of life. They come from threads, so that a long job does not pass for its worker's death."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, Error, connection
from django.utils import timezone

from annotation_site.jobs import lifecycle
from annotation_site.models import Heartbeat, Job
from annotation_site.queries.health import WORKER_HEARTBEAT
from annotation_site.queries.jobs import HEARTBEAT
from annotation_site.storage import cache


def record(names: Collection[str]) -> None:
    """Tell the health endpoint that these queues' workers, or beat, are alive."""
    beats = [Heartbeat(name=name, at=timezone.now()) for name in sorted(names)]
    Heartbeat.objects.bulk_create(beats, update_conflicts=True, update_fields=["at"], unique_fields=["name"])


def start_for_worker(queues: Collection[str]) -> None:
    """Each beat also clears the worker's disk of posts that another worker has erased."""

    def beat() -> None:
        while True:
            with suppress(Error):
                cache.delete_outdated_on_disk()
                record(queues)
            connection.close()
            time.sleep(WORKER_HEARTBEAT.total_seconds())

    threading.Thread(target=beat, daemon=True).start()


@contextmanager
def during(job: Job) -> Iterator[None]:
    """Keep the sweep from sending a job again while it is merely slow."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT.total_seconds()):
            with suppress(lifecycle.Superseded, DatabaseError):
                lifecycle.report(job)
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()

"""Which parts of the site are working."""

from datetime import timedelta

from django.db import Error
from django.utils import timezone

from annotation_site.celery import BULK_QUEUE, LOOP_QUEUE, MODEL_QUEUE, app
from annotation_site.models import Heartbeat

WORKER_HEARTBEAT = timedelta(seconds=10)
BEAT = "beat"


def parts_that_work() -> dict[str, bool]:
    try:
        alive = set(
            Heartbeat.objects.filter(at__gte=timezone.now() - 3 * WORKER_HEARTBEAT).values_list(
                "name", flat=True
            )
        )
        database = True
    except Error:
        alive = set()
        database = False
    workers = {f"{queue}_worker": queue in alive for queue in (LOOP_QUEUE, BULK_QUEUE, MODEL_QUEUE)}
    return {"database": database, "broker": _broker_answers(), **workers, BEAT: BEAT in alive}


def _broker_answers() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception:  # Each transport has errors of its own.
        return False
    return True

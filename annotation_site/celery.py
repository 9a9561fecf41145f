"""The Celery application. Jobs are rows in the database, and a message only says "look at this one"."""

import gc
import os
import sys

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
# Threads that spin while they wait would take the cores from annotators, and from each other.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
gc.set_threshold(50_000)  # By default, a fifth of a start-up or an import goes on looking for garbage.

# People wait for the loop queue, so nothing long may stand in it.
LOOP_QUEUE = "loop"
BULK_QUEUE = "bulk"  # imports, and the pieces that any job shares out
MODEL_QUEUE = "models"
BERT_QUEUE = "bert"  # These take so long that they run side by side, and at a low priority.
QUEUES = (LOOP_QUEUE, BULK_QUEUE, MODEL_QUEUE, BERT_QUEUE)
SWEEP_TASK = "pssa.sweep"
SWEEP_SECONDS = 5

_path = sys.path.copy()
app = Celery("pssa", include=["annotation_site.jobs.tasks"])
sys.path[:] = _path  # Celery has added the current folder, and the workers of `serve` would inherit it.
app.conf.update(
    task_queues={queue: {"routing_key": queue} for queue in QUEUES},
    task_default_queue=LOOP_QUEUE,
    task_ignore_result=True,
    # A request must not hang on a broker that is down: the sweep sends the job again.
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {"task": SWEEP_TASK, "schedule": SWEEP_SECONDS, "options": {"expires": 2 * SWEEP_SECONDS}}
    },
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 10, "max_retries": 0},
    )
else:
    app.conf.update(
        worker_prefetch_multiplier=0,  # With a limit, a worker rests two seconds every few messages.
        broker_url="filesystem://localhost",
        broker_transport="annotation_site.server.broker:FolderTransport",
        broker_transport_options={"folder": str(settings.DATA_DIR / "broker"), "polling_interval": 0.05},
    )

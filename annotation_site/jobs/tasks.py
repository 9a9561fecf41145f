"""Celery's entry points."""

import threading
from importlib import import_module

from celery.signals import beat_init, worker_init, worker_ready

from annotation_site.celery import LOOP_QUEUE, app
from annotation_site.environment import require_production_settings
from annotation_site.jobs import heartbeats, runner, sharing, sweeping
from annotation_site.queries.health import BEAT
from annotation_site.server import site_lock


def sweep() -> None:
    sweeping.sweep()
    heartbeats.record([BEAT])


def keep_restores_out(**details: object) -> None:
    site_lock.keep_sharing()


def prepare_to_draw(**details: object) -> None:
    if LOOP_QUEUE in app.amqp.queues.consume_from:
        import_module("sklearn.linear_model")  # Otherwise annotators would wait for it between two blocks.


def start_pulse(**details: object) -> None:
    threading.Thread(
        target=heartbeats.keep_recording, args=[list(app.amqp.queues.consume_from)], daemon=True
    ).start()


require_production_settings()
app.task(runner.run_job, name="pssa.run_job")
app.task(sharing.help_with, name="pssa.help")
app.task(sweep, name="pssa.sweep")
beat_init.connect(keep_restores_out)
worker_init.connect(keep_restores_out)
worker_init.connect(prepare_to_draw)
worker_ready.connect(start_pulse)

"""Celery's entry points: the named tasks, and what a worker does as it starts."""

from importlib import import_module

from celery.signals import beat_init, worker_init, worker_ready

from annotation_site.celery import LOOP_QUEUE, SWEEP_TASK, app
from annotation_site.environment import require_production_settings
from annotation_site.jobs import heartbeats, lifecycle, runner, sweeping
from annotation_site.jobs.pieces import normalizing, scoring, tokenizing
from annotation_site.models import Job
from annotation_site.server import site_lock
from annotation_site.server.storage_checks import require_storage


def keep_restores_out(**details: object) -> None:
    site_lock.keep_sharing()


def warm_up(**details: object) -> None:
    """Import what the first job needs, which people would otherwise wait for."""
    for kind in Job.Kind:
        runner.handler_of(kind)
    if LOOP_QUEUE in app.amqp.queues.consume_from:
        import_module("sklearn.linear_model")


def start_heartbeat(**details: object) -> None:
    heartbeats.start_for_worker(list(app.amqp.queues.consume_from))


require_production_settings()
app.task(runner.run_job, name=lifecycle.RUN_TASK)
app.task(normalizing.normalize_batch, name=normalizing.TASK)
app.task(tokenizing.tokenize_chunk, name=tokenizing.TASK)
app.task(scoring.score_chunk, name=scoring.TASK)
app.task(sweeping.sweep, name=SWEEP_TASK)
beat_init.connect(keep_restores_out)
worker_init.connect(require_storage)
worker_init.connect(keep_restores_out)
worker_init.connect(warm_up)
worker_ready.connect(start_heartbeat)

"""Celery's entry points."""

from annotation_site.actions import jobs, running
from annotation_site.celery import app

app.task(running.run_job, name="pssa.run_job")
app.task(jobs.resend_silent, name="pssa.sweep")

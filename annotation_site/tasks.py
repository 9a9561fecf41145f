"""Celery's entry points."""

from annotation_site.actions import jobs, running, sharing
from annotation_site.celery import app

app.task(running.run_job, name="pssa.run_job")
app.task(sharing.help_with, name="pssa.help")


@app.task(name="pssa.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    jobs.resend_silent()
    sharing.forget_abandoned()

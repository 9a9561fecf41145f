"""Background work: the life of a job, and the Celery tasks that run it."""

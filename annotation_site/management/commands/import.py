"""`pssa import` imports a file of posts into a project."""

import json
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.management import BaseCommand, CommandError
from django.utils import translation
from django.utils.datastructures import MultiValueDict

from annotation_site.actions.pool.import_form import ImportForm
from annotation_site.actions.pool.uploads import upload_posts
from annotation_site.jobs.lifecycle import in_line
from annotation_site.jobs.runner import run_job
from annotation_site.models import Job, Project
from annotation_site.server.database import migrate

_SECONDS_BETWEEN_LOOKS = 0.1


class Command(BaseCommand):
    help = "Imports a file into a project, and prints the report. The site need not be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", type=int, help="the number in the project's address")
        parser.add_argument("file", type=Path)
        for name in ImportForm.base_fields:
            parser.add_argument(f"--{name.replace('_', '-')}")

    def handle(self, *args: Any, **options: Any) -> str:
        migrate()
        with translation.override("en"):
            job = self._upload(options)
            _see_through(job)
            if job.error:
                raise CommandError(f"{options['file']}: {job.error}")
        return json.dumps(job.result, ensure_ascii=False)

    def _upload(self, options: dict[str, Any]) -> Job:
        project = Project.objects.filter(pk=options["project"]).first()
        if project is None:
            raise CommandError(f"There is no project {options['project']}.")
        given = {name: [options[name]] for name in ImportForm.base_fields if options[name] is not None}
        form = ImportForm(MultiValueDict(given))
        path = options["file"]
        try:
            with path.open("rb") as file:
                return upload_posts(project, File(file, path.name), form.options())
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}") from error


def _see_through(job: Job) -> None:
    """Run the job and those ahead of it, or wait for a worker that was first to them."""
    while job.pending:
        for waiting in in_line(job):
            run_job(waiting.pk)
        job.refresh_from_db()
        if job.pending:
            time.sleep(_SECONDS_BETWEEN_LOOKS)

"""The demo: two projects on invented posts about an invented theme park.

The labels in its file are model-labelled.
"""

import json
from importlib.resources import files
from typing import Any

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction

from annotation_site.actions.crowd.annotators import invite, join_own_project
from annotation_site.actions.labelling.answering import Answer
from annotation_site.actions.labelling.work import Visit, work
from annotation_site.actions.pool.uploads import ImportOptions, upload_posts
from annotation_site.actions.projects import control
from annotation_site.actions.projects.settings import create_project
from annotation_site.actions.results.job_requests import request_applying, request_preview, request_training
from annotation_site.jobs.runner import run_job
from annotation_site.models import Job, Project

POSTS = files(__name__).joinpath("posts.jsonl")
_ITEMS_A_VISIT = 100


@transaction.atomic
def create_demo(manager: User) -> None:
    if Project.objects.filter(is_demo=True).exists():
        return
    _create_finished_project(manager)
    _create_project_to_try(manager)


def _create_finished_project(manager: User) -> None:
    project = _started_project(
        manager,
        "デモ：完了したプロジェクト（モデルがラベル付け）",
        budget=120,
        quality_checks=False,
        evaluation_size=80,
    )
    _label_from_file(project)
    trained = request_training(project)
    _run_jobs(project)
    trained.job.refresh_from_db()
    request_applying(trained)
    request_preview(project)
    _run_jobs(project)


def _create_project_to_try(manager: User) -> None:
    project = _started_project(
        manager,
        "デモ：3分で体験するプロジェクト",
        template="paper",
        block_sizes=[10, 6, 8],
        evaluation_size=0,
    )
    join_own_project(project, manager)


def _started_project(manager: User, name: str, **plan: Any) -> Project:
    project = create_project(manager, name=name, votes=1, seed=3, is_demo=True, **plan)
    upload_posts(project, ContentFile(POSTS.read_bytes(), name="hoshikujira-invented.jsonl"), ImportOptions())
    control.start(project)
    _run_jobs(project)
    return project


def _label_from_file(project: Project) -> None:
    rows = [json.loads(line) for line in POSTS.read_bytes().splitlines()]
    labels_of = {row["text"]: row["labels"] for row in rows}
    [(annotator, _secret)] = invite(project, ["モデル (model)"])
    while leases := work(Visit(annotator, [], want=_ITEMS_A_VISIT)).items:
        answers = [Answer(lease.item, labels_of[lease.text]) for lease in leases]
        work(Visit(annotator, answers, want=0))
        _run_jobs(project)


def _run_jobs(project: Project) -> None:
    """Run the jobs here and not in a worker, so that the demo appears whole or not at all."""
    while job := project.jobs.filter(state=Job.State.QUEUED).order_by("id").first():
        run_job(job.pk)

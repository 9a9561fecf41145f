"""Two projects on invented posts about an invented theme park. The file's labels are model-labelled."""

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


@transaction.atomic
def create_demo(manager: User) -> None:
    if Project.objects.filter(is_demo=True).exists():
        return
    finished = _started(
        manager,
        "デモ：完了したプロジェクト（モデルがラベル付け）",
        budget=120,
        quality_checks=False,
        evaluation_size=80,
    )
    _label_from_file(finished)
    trained = request_training(finished)
    _run_jobs(finished)
    trained.job.refresh_from_db()
    request_applying(trained)
    request_preview(finished)
    _run_jobs(finished)
    small = _started(
        manager,
        "デモ：3分で体験するプロジェクト",
        template="paper",
        block_sizes=[10, 6, 8],
        evaluation_size=0,
    )
    join_own_project(small, manager)


def _started(manager: User, name: str, **plan: Any) -> Project:
    project = create_project(manager, name=name, votes=1, seed=3, is_demo=True, **plan)
    upload_posts(project, ContentFile(POSTS.read_bytes(), name="hoshikujira-invented.jsonl"), ImportOptions())
    control.start(project)
    _run_jobs(project)
    return project


def _label_from_file(project: Project) -> None:
    labels = {row["text"]: row["labels"] for row in map(json.loads, POSTS.read_bytes().splitlines())}
    [(model, _)] = invite(project, ["モデル (model)"])
    while items := work(Visit(model, [], want=100)).items:
        work(Visit(model, [Answer(item, labels[text]) for item, text, *_ in items], want=0))
        _run_jobs(project)


def _run_jobs(project: Project) -> None:
    """Here rather than in a worker, so that the demo appears whole or not at all."""
    while job := project.jobs.filter(state=Job.State.QUEUED).order_by("id").first():
        run_job(job.pk)

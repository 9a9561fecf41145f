from datetime import timedelta

import pytest
from django.conf import settings
from django.db import OperationalError
from django.utils import timezone

from annotation_site.jobs import lifecycle
from annotation_site.jobs.handlers import import_file
from annotation_site.jobs.runner import MOST_ATTEMPTS, run_job
from annotation_site.models import Block, Job, Post, Stage
from tests.support.api import ApiProject, run_jobs
from tests.support.posts import numbered_posts


def fall_silent():
    long_ago = timezone.now() - timedelta(seconds=31)
    Job.objects.update(heard_at=long_ago, sent_at=long_ago)


def test_a_repeated_message_draws_no_second_block():
    ApiProject().start()
    fall_silent()
    for job in Job.objects.all():
        run_job(job.pk)
    assert (Block.objects.count(), Post.objects.count()) == (1, 60)


def test_the_sweep_resends_only_silent_jobs(django_capture_on_commit_callbacks):
    project = ApiProject()
    project.send(numbered_posts(3))

    def sweep():
        folder = settings.DATA_DIR / "broker" / "bulk"
        before = len(list(folder.glob("*.json")))
        with django_capture_on_commit_callbacks(execute=True):
            lifecycle.resend_silent()
        return len(list(folder.glob("*.json"))) - before

    assert (sweep(), project.problems()) == (0, [])
    fall_silent()
    assert (sweep(), sweep(), project.problems()) == (1, 0, ["no_worker"])


@pytest.mark.causes("(import) failed")
def test_an_import_cut_off_is_invisible_and_starts_again(monkeypatch):
    project = ApiProject()
    job = project.send(numbered_posts(2500)).json()["job"]

    def database_goes_away(*arguments):
        raise OperationalError

    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(import_file, "locked", database_goes_away)
        run_job(job)
    assert (Post.objects.count(), project.export("posts"), project.get("progress")["pool"]) == (2500, [], 0)
    fall_silent()
    run_job(job)
    assert Job.objects.get(pk=job).result["kept"] == len(project.export("posts")) == 2500


def test_a_superseded_attempt_writes_nothing():
    job = ApiProject().send(numbered_posts(3)).json()["job"]
    slow = lifecycle.claim(job)
    assert lifecycle.claim(job) is None
    fall_silent()
    run_job(job)
    with pytest.raises(lifecycle.Superseded):
        import_file.run(slow)
    assert Post.objects.count() == 3


def test_imports_take_turns():
    project = ApiProject()
    first, second = (project.send(numbered_posts(3)).json()["job"] for _ in range(2))
    assert lifecycle.claim(second) is None
    run_job(first)
    assert lifecycle.claim(second)


def test_a_job_that_keeps_killing_its_worker_fails():
    ApiProject().send(numbered_posts(3))
    Job.objects.update(attempt=MOST_ATTEMPTS)
    run_jobs()
    assert Job.objects.get().state == "failed"


def test_a_failed_draw_says_why_and_can_be_retried(settings, tmp_path):
    project = ApiProject(template="paper")
    Stage.objects.update(matching="base_form")
    project.people(2)
    settings.MECAB_DICTIONARY = str(tmp_path)
    [problem] = project.start().progress()["problems"]
    assert problem["code"] == "draw_failed"
    assert "sys.dic" in problem["message"]
    settings.MECAB_DICTIONARY = ""
    project.post("retry")
    assert (len(project.progress()["blocks"]), project.problems()) == (1, [])


def test_the_dashboard_says_when_nobody_is_working():
    project = ApiProject(votes=1).start()
    [person] = project.people(1)
    person.fall_silent(minutes=6)
    assert project.problems() == ["nobody_working"]
    person.take()
    assert project.problems() == []

"""Errors have one shape, and logs hold no secrets."""

import logging
import sys
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.template import Context, Template

from annotation_site.celery import app
from annotation_site.logs import DiscreetFormatter
from annotation_site.models import Post
from tests.support import faults
from tests.support.api import ApiProject
from tests.support.posts import numbered_posts


@pytest.mark.causes("RequestDataTooBig")
@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/api/nothing/", "", 404),
        ("PUT", "/api/projects/", "", 405),
        ("POST", "/api/projects/", "{", 400),
        ("POST", "/api/projects/", "[" * 100_000, 400),
        ("POST", "/api/projects/", " " * (33 << 20), 400),
    ],
    ids=["path", "method", "syntax", "depth", "size"],
)
def test_bad_requests_have_the_one_shape(method, path, body, status):
    response = ApiProject().client.generic(method, path, body, "application/json")
    assert (response.status_code, set(response.json())) == (status, {"error", "fields"})


@pytest.mark.causes("/progress/")
@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (ZeroDivisionError, 500)])
def test_so_have_the_servers_own_faults(error, status, monkeypatch):
    def fail(*arguments):
        raise error

    project = ApiProject()
    project.client.raise_request_exception = False
    monkeypatch.setattr("annotation_site.api.projects.progress.own_project", fail)
    response = project.client.get(f"{project.path}/progress/")
    assert (response.status_code, set(response.json())) == (status, {"error", "fields"})


@pytest.mark.causes("(import) failed", "Insufficient Storage")
def test_an_import_gives_way_before_the_disk_is_full(monkeypatch):
    project, free = ApiProject(), iter([1 << 30, 1 << 30, 1000, 1000])
    project.client.raise_request_exception = False
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=next(free)))
    assert "disk is full" in project.upload(numbered_posts(2500))["error"]
    assert (Post.objects.count(), project.send(numbered_posts(1)).status_code) == (0, 507)


@pytest.mark.causes("absent")
@pytest.mark.parametrize("source", ["{{ absent }}", "{% if absent %}{% endif %}", "{{ present.absent }}"])
def test_an_undefined_template_variable_is_logged_as_an_error(source):
    Template(source).render(Context({"present": None}))
    assert any("absent" in fault for fault in faults.seen)


def test_an_error_about_a_file_does_not_start_with_the_fields_name():
    project = ApiProject()
    for response in (project.send(b""), project.post("imports")):
        assert response.status_code == 400
        assert not response.json()["error"].startswith("file")


def test_a_log_has_the_place_of_an_error_and_no_link_password_or_post():
    post, secrets = "誰かの投稿", ["a1" * 20, "sign-in-token", "shared", "db-password"]
    message = "/api {} /login/3/{}/ /join/{}/ postgres://pssa:{}@db/pssa".format(*secrets)
    try:
        int(post)
    except ValueError:
        record = logging.makeLogRecord({"msg": message, "exc_info": sys.exc_info()})
    line = DiscreetFormatter().format(record)
    assert all(part in line for part in ("/login/3/", "@db/pssa", "int(post)", "ValueError"))
    assert not any(secret in line for secret in (post, *secrets))


@pytest.mark.causes("raised unexpected")
def test_the_log_of_a_failed_task_quotes_no_post(caplog):
    def fail(text):
        raise KeyError(text)

    app.task(fail, name="test.fail").apply(["".join(["秘密", "の投稿"])])
    [record] = [each for each in caplog.records if each.name == "celery.app.trace"]
    line = DiscreetFormatter().format(record)
    assert "KeyError" in line
    assert "秘密の投稿" not in line

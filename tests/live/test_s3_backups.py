"""A site moves from a folder to S3 and back, and a restore into S3 is all or nothing."""

from types import SimpleNamespace

import pytest

from tests.support.backups import contents, tables, write
from tests.support.services import new_bucket, objects_in, stopped, wait_for
from tests.support.site import Site

ADD_A_PROJECT_WITH_FILES = """
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from annotation_site.actions.accounts.sign_in import ensure_manager
from annotation_site.actions.projects.settings import create_project
from annotation_site.server.database import migrate

migrate()
project = create_project(ensure_manager("admin"), name="former")
for name in ("outputs/same-name", "outputs/former"):
    project.jobs.create(kind="train", state="done", output=default_storage.save(name, ContentFile(b"former")))
"""
# It stops once it has stored a file, so that a test can act in the middle of a restore.
RESTORE_HALFWAY = """
import os, signal
from django.core.management import execute_from_command_line
from annotation_site.storage import files

def write_and_stop(name, source, write=files.write):
    write(name, source)
    if name.startswith("outputs/"):
        files.write = write
        os.kill(os.getpid(), signal.SIGSTOP)

files.write = write_and_stop
execute_from_command_line(["pssa", "restore", {path!r}, "--replace"])
"""
FORMER_FILES = {"site/outputs/same-name": b"former", "site/outputs/former": b"former"}


@pytest.fixture(scope="module")
def moved(tmp_path_factory, s3):
    """A site that began with its files in a folder, and was restored into a bucket."""
    folder = tmp_path_factory.mktemp("moved")
    in_a_folder = Site(folder)
    in_a_folder.run("shell", "-c", ADD_A_PROJECT_WITH_FILES)
    backup = in_a_folder.run("backup")
    bucket = new_bucket(s3.url, prefix="site")
    with Site(folder, **bucket) as site:
        site.run("restore", backup, "--replace")
        yield SimpleNamespace(site=site, bucket=bucket, backup=backup)


@pytest.fixture
def latter(moved, tmp_path):
    members = {
        name.replace("former", "latter"): content.replace(b"former", b"latter")
        for name, content in contents(moved.backup).items()
    }
    return write(tmp_path / "latter.zip", members)


def restore_halfway(site, backup):
    process = site.spawn("pssa", "shell", "-c", RESTORE_HALFWAY.format(path=backup))
    wait_for(lambda: process.status() in ("stopped", "zombie"))
    return process


def test_a_site_moves_from_a_folder_to_s3_and_back(moved, tmp_path):
    assert objects_in(moved.bucket) == FORMER_FILES
    from_s3 = moved.site.run("backup", str(tmp_path / "from-s3.zip"))
    assert tables(from_s3) == tables(moved.backup)
    Site(tmp_path).run("restore", from_s3)
    assert (tmp_path / "data/files/outputs/former").read_bytes() == b"former"


def test_a_site_without_the_setting_imports_no_s3_library(tmp_path):
    code = """
import sys, annotation_site.urls, annotation_site.jobs.tasks, annotation_site.server.restoring
from annotation_site.storage import files
files.check()
print({"boto3", "botocore", "storages"} & set(sys.modules))
"""
    assert Site(tmp_path).run("shell", "-v0", "-c", code) == "set()"


def test_a_missing_bucket_or_server_gets_one_line(moved, s3):
    """Otherwise a backup would take every file for deleted, and leave it out."""
    elsewhere = Site(moved.site.folder, **moved.bucket | {"PSSA_STORAGE_URL": "s3://no-such-bucket"})
    for command in (["serve", "--port", "0"], ["backup"], ["restore", moved.backup, "--replace"]):
        assert "NoSuchBucket" in elsewhere.refusal(*command)
    with stopped(s3):
        assert "Could not connect" in moved.site.refusal("backup")


def test_a_restore_that_loses_s3_or_is_killed_leaves_the_site_as_it_was(moved, latter, s3):
    restoring = restore_halfway(moved.site, latter)
    with stopped(s3):
        restoring.resume()
        assert restoring.wait() == 1
    assert "The backup was not restored: Could not connect" in moved.site.log

    restoring = restore_halfway(moved.site, latter)
    restoring.kill()
    restoring.wait()
    assert len(objects_in(moved.bucket)) > len(FORMER_FILES)
    moved.site.run("token", "admin")  # Any start tidies up.
    assert objects_in(moved.bucket) == FORMER_FILES
    assert moved.site.sql("SELECT name FROM annotation_site_project") == [("former",)]


def test_a_restore_leaves_no_file_of_the_former_site(moved, latter):
    """It replaces the site, so it is the last to use it."""
    moved.site.run("restore", latter, "--replace")
    named = [name for (name,) in moved.site.sql("SELECT output FROM annotation_site_job WHERE output != ''")]
    assert len(named) == 2
    assert objects_in(moved.bucket) == {f"site/{name}": b"latter" for name in named}

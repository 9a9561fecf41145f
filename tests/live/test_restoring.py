"""A restore is all or nothing, touches only PSSA's tables, and never runs beside the site.

The tests of one database share a site, since each restore that succeeds runs every migration.
"""

import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.backups import contents, tables, write
from tests.support.services import listening, new_database, wait_for
from tests.support.site import BIN, Site

WAITING = "A restore is running"
CELERY = ("celery", "-A", "annotation_site")
# One process tries them all, since starting one takes longer than most of the refusals.
RESTORE_EACH = """
from django.core.management import execute_from_command_line
for path in {paths}:
    try:
        execute_from_command_line(["pssa", "restore", path, "--replace"])
    except SystemExit as ending:
        print(ending.code)
"""
UPGRADE_A_SITE_OF_THE_FIRST_SCHEMA = """
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from annotation_site.server.database import migrate

old = MigrationExecutor(connection).migrate([("annotation_site", "0001_initial")]).apps
labels = [{"name": "意見", "rare": True}, {"name": "その他"}]
project = old.get_model("annotation_site", "Project").objects.create(name="former", labels=labels, seed=1)
for name in ("uploads/same-name", "uploads/former"):
    default_storage.save(name, ContentFile(b"the former file"))
    job = project.jobs.create(kind="import", state="done")
    upload = project.uploads.create(job=job, file=name, complete=True)
project.posts.create(upload=upload, source_id="1", text="the former post", digest=1)
migrate()
"""


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    """Upgraded from the first schema, in a database that has somebody else's table too."""
    variables = {}
    if request.param == "postgresql":
        variables["DATABASE_URL"] = new_database(request.getfixturevalue("postgres"))
    with Site(tmp_path_factory.mktemp("restoring"), **variables) as site:
        site.run("shell", "-c", UPGRADE_A_SITE_OF_THE_FIRST_SCHEMA)
        site.sql("CREATE TABLE auth_members AS SELECT 'theirs' AS name")
        analysis = site.folder / "data/cache/analyses/1/tokens.npz"
        analysis.parent.mkdir(parents=True)
        analysis.write_text("the former analysis")
        yield site


@pytest.fixture
def latter(site, tmp_path):
    """The backup from before the upgrade, with other words in it. Restoring it runs every migration."""
    [before_upgrade] = site.folder.glob("data/backups/before-upgrade-*.zip")
    members = {
        name.replace("former", "latter"): content.replace(b"former", b"latter")
        for name, content in contents(before_upgrade).items()
    }
    return write(tmp_path / "latter.zip", members | {"secret-key": "as the first backups had"})


def is_on_postgresql(site):
    return "DATABASE_URL" in site.options["env"]


def neighbour_of(site, folder):
    """Another process's view of the site. On PostgreSQL it has its own data folder, as on another machine."""
    variables = {"DATABASE_URL": site.options["env"].get("DATABASE_URL", "")}
    neighbour = Site(folder, **variables)
    if not is_on_postgresql(site):
        neighbour.options = site.options
    return neighbour


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def state_of(site):
    tables = ["django_migrations", *(f"annotation_site_{name}" for name in ("project", "upload", "post"))]
    return {
        **{table: site.sql(f"SELECT * FROM {table} ORDER BY id") for table in tables},
        **{folder: files_in(site.folder / "data" / folder) for folder in ("files", "cache")},
    }


def member(table):
    return f"tables/annotation_site_{table}.jsonl"


def changed(path, table, **values):
    backup = tables(path)
    backup[member(table)][0].update(values)
    return backup


def test_an_upgrade_is_backed_up_first(site):
    [backup] = site.folder.glob("data/backups/before-upgrade-*.zip")
    [project] = tables(backup)[member("project")]
    assert project["name"] == "former"
    assert "budget" not in project


def test_the_database_of_a_newer_version_is_refused(site):
    site.sql("INSERT INTO django_migrations VALUES (999, 'annotation_site', '9999_later', '2030-01-01')")
    refusal = site.refusal("token", "admin")
    site.sql("DELETE FROM django_migrations WHERE id = 999")
    assert "newer PSSA" in refusal


def test_a_broken_backup_gets_one_line_and_changes_nothing(site, latter, tmp_path):
    whole = tables(latter)
    broken = [
        ("line 1 of tables/annotation_site_post.jsonl is not JSON", whole | {member("post"): '{"id": 1,'}),
        ("has no name", whole | {member("project"): [{"id": 1}]}),
        ("has a wrong votes", changed(latter, "project", votes="many")),
        ("foreign key", changed(latter, "post", upload_id=99)),
        ("'../outside' leaves the files folder", whole | {"files/../outside": "text"}),
        ("'int' object", changed(latter, "project", labels=[1])),  # Only a data migration meets this.
    ]
    paths = [write(tmp_path / f"{number}.zip", backup) for number, (_, backup) in enumerate(broken)]
    before = state_of(site)
    command = [BIN / "pssa", "shell", "-v0", "-c", RESTORE_EACH.format(paths=paths)]
    result = subprocess.run(command, capture_output=True, text=True, **site.options)
    assert result.stdout.split() == ["1"] * len(broken)
    for (reason, _), line in zip(broken, result.stderr.splitlines(), strict=True):
        assert reason in line
    assert state_of(site) == before
    assert list(site.folder.glob("data/backups/before-restore-*")) == []
    assert not (site.folder / "data/outside").exists()


def test_what_depends_on_our_tables_is_not_dropped_with_them(site, latter):
    site.sql("CREATE VIEW their_view AS SELECT name FROM annotation_site_project")
    site.sql("CREATE TABLE their_notes (project_id bigint REFERENCES annotation_site_project (id))")
    site.sql("INSERT INTO their_notes VALUES (1)")
    refusal = site.refusal("restore", latter, "--replace")
    assert "view their_view" in refusal
    assert "table their_notes" in refusal
    assert site.sql("SELECT name FROM their_view, their_notes") == [("former",)]
    site.sql("DROP VIEW their_view")
    site.sql("DROP TABLE their_notes")


def test_the_site_waits_for_a_restore_and_is_whole_when_that_is_killed(site, latter, tmp_path):
    before = state_of(site)
    restoring = site.spawn("pssa", "restore", latter, "--replace")
    # Its rows and files are in by then, and all the migrations are still to come.
    wait_for((site.folder / "data/files/uploads/latter").exists, pause=0.005)
    restoring.suspend()
    site.spawn("pssa", "serve", "--no-workers", "--port", str(site.port))
    with neighbour_of(site, tmp_path) as neighbour:
        backing_up = neighbour.spawn("pssa", "backup", str(tmp_path / "backup.zip"))
        wait_for(lambda: WAITING in site.log and WAITING in neighbour.log)
        assert not listening(site.port)
        restoring.kill()
        assert backing_up.wait() == 0
    wait_for(lambda: "Data folder" in site.log)
    site.stop()
    assert state_of(site) == before


def test_a_worker_elsewhere_keeps_a_restore_out(site, latter, tmp_path):
    with neighbour_of(site, tmp_path) as neighbour:
        site.sql("DELETE FROM annotation_site_heartbeat")
        neighbour.spawn(*CELERY, "worker", "--queues=bulk", "--concurrency=1")
        wait_for(lambda: site.sql("SELECT 1 FROM annotation_site_heartbeat"))
        assert "running" in site.refusal("restore", latter, "--replace")


def test_beat_takes_its_lock_again_when_postgresql_has_dropped_it(postgres, tmp_path):
    locks = "pg_locks JOIN pg_database ON oid = database"
    holders = f"SELECT pid FROM {locks} WHERE locktype = 'advisory' AND datname = current_database()"
    with Site(tmp_path, DATABASE_URL=new_database(postgres)) as site:
        site.spawn(*CELERY, "beat")
        [(first,)] = wait_for(lambda: site.sql(holders))
        site.sql(f"SELECT pg_terminate_backend({first})")
        wait_for(lambda: set(site.sql(holders)) - {(first,)})


def test_a_restore_from_a_pipe_leaves_nothing_of_the_former_site_and_all_of_other_peoples(site, latter):
    """It replaces the site, so it is the last to use it."""
    data = site.folder / "data"
    secret = (data / "secret-key").read_text()
    site.sql("CREATE TABLE annotation_site_reconciliation (id integer)")  # as an earlier migration made
    site.sql("CREATE TABLE annotation_site_notes AS SELECT 'theirs' AS name")
    # SQLite would delete its log anyway when the last connection closes.
    with closing(sqlite3.connect(data / "pssa.sqlite3")) as onlooker:
        onlooker.execute("SELECT * FROM sqlite_master").fetchall()
        command = [BIN / "pssa", "restore", "-", "--replace"]
        said = subprocess.check_output(command, input=Path(latter).read_bytes(), **site.options).decode()
        holding_text = [name for name, content in files_in(data).items() if b"the former" in content]
    assert [name for name in holding_text if not name.startswith("backups/")] == []

    assert site.sql("SELECT text FROM annotation_site_post") == [("the latter post",)]
    assert site.sql("SELECT name, budget FROM annotation_site_project") == [("latter", None)]
    named = [name for (name,) in site.sql("SELECT file FROM annotation_site_upload")]
    assert files_in(data / "files") == dict.fromkeys(named, b"the latter file")
    assert len(set(named)) == 2
    assert site.sql("SELECT * FROM auth_members, annotation_site_notes") == [("theirs", "theirs")]
    assert (data / "secret-key").read_text() == secret
    former = contents(re.search(r"What was here is in (.+\.zip)", said)[1])
    assert former["files/uploads/same-name"] == b"the former file"

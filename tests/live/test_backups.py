import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.support.backups import contents, tables
from tests.support.plain_browser import browser, has_signed_in, submit
from tests.support.posts import demo_labels
from tests.support.services import new_database, wait_for
from tests.support.site import Client, RemoteProject, Site, label_until_finished

PASSWORD = "seven-quiet-herons"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A running site on SQLite, backed up once during a project's work and once after it."""
    with Site(tmp_path_factory.mktemp("original")) as site:
        site.serve()
        signed_in = browser()
        submit(signed_in, re.search(r"http://\S+/login/\S+", site.log)[0])
        submit(signed_in, f"{site.url}/password/", new_password1=PASSWORD, new_password2=PASSWORD)
        manager = site.manager()
        project = RemoteProject(manager, votes=1, block_sizes=[60, 200], target_ratio=1, name='"\\.\n,')
        project.post("start")
        person = project.annotator("作業者")
        with ThreadPoolExecutor(1) as threads:
            during = threads.submit(site.run, "backup", str(site.folder / "during.zip"))
            label_until_finished([person], demo_labels().get, want=1)
        job = project.post("models").json()["job"]
        wait_for(lambda: manager.get(f"/jobs/{job}/").json()["state"] == "done")
        site.sql(f"INSERT INTO annotation_site_encoding VALUES (1, 'encoder', -5, x'00ff5c', {project.id})")
        yield SimpleNamespace(
            site=site,
            project=project,
            model_path=f"/jobs/{job}/file/",
            secret_key=(site.folder / "data/secret-key").read_text(),
            session_id=signed_in.cookies["pssa_session"],
            api_token=manager.headers["Authorization"].split()[1],
            annotator_token=person.headers["Authorization"].split()[1],
            backup_during=during.result(),
            backup=site.run("backup"),
        )


@pytest.fixture(scope="module")
def copy(original, tmp_path_factory, postgres):
    """The original's backup, restored into PostgreSQL and running with the same secret key."""
    variables = {"DATABASE_URL": new_database(postgres), "PSSA_SECRET_KEY": original.secret_key}
    with Site(tmp_path_factory.mktemp("copy"), **variables) as site:
        site.run("restore", original.backup)
        backup = site.run("backup")
        site.serve("--no-workers")
        yield SimpleNamespace(site=site, backup=backup)


def test_a_backup_of_a_busy_site_is_of_one_moment(original):
    busy = tables(original.backup_during)
    practice = {row["id"] for row in busy["tables/annotation_site_check.jsonl"] if row["kind"] == "practice"}
    answered = sum(
        row["state"] == "answered" and row["check_item_id"] not in practice
        for row in busy["tables/annotation_site_assignment.jsonl"]
    )
    assert answered == busy["tables/annotation_site_annotator.jsonl"][0]["answer_count"]


def test_a_backup_is_private_and_holds_no_secret(original):
    assert Path(original.backup).stat().st_mode & 0o077 == 0
    members = contents(original.backup)
    everything = b"".join(members.values())
    secrets = [
        original.secret_key,
        original.session_id,
        original.api_token,
        original.annotator_token,
        PASSWORD,
    ]
    assert [secret for secret in secrets if secret.encode() in everything] == []
    assert [name for name in members if re.search("secret|session|signinlink", name)] == []


def test_passwords_api_tokens_and_annotators_links_work_after_a_restore(original, copy):
    url = copy.site.url
    assert has_signed_in(submit(browser(), f"{url}/login/", username="admin", password=PASSWORD))
    projects = Client(f"{url}/api", original.api_token).get("/projects/").json()
    assert [project["id"] for project in projects] == [original.project.id]
    assert browser().get(f"{url}/work/{original.annotator_token}/").status_code == 200


def test_a_link_made_on_a_copy_does_not_open_the_original(original, copy):
    path = urlsplit(copy.site.run("link", "admin")).path
    assert not has_signed_in(submit(browser(), original.site.url + path))
    assert has_signed_in(submit(browser(), copy.site.url + path))


def test_a_site_moves_from_sqlite_to_postgresql_and_back(original, copy, tmp_path):
    """It stops both sites, so it is the last to use them."""
    project, manager = original.project, Client(f"{copy.site.url}/api", original.api_token)
    model, answers = project.manager.get(original.model_path).content, project.export("answers")
    assert "running" in original.site.refusal("restore", original.backup, "--replace")
    original.site.stop()

    assert tables(copy.backup) == tables(original.backup)
    project.manager = manager
    assert manager.get(original.model_path).content == model
    assert project.export("answers") == answers
    assert RemoteProject(manager).id == project.id + 1
    copy.site.stop()
    assert "--replace" in copy.site.refusal("restore", original.backup)

    damaged = tmp_path / "damaged.zip"
    damaged.write_bytes(Path(copy.backup).read_bytes().replace(b"\x01", b"\x02"))
    assert "damaged" in original.site.refusal("restore", str(damaged), "--replace")
    original.site.run("restore", copy.backup, "--replace")
    assert tables(original.site.run("backup", str(tmp_path / "last.zip"))) == tables(original.backup)

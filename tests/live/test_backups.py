import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.posts import demo_labels
from tests.support.services import new_database, wait_for
from tests.support.site import Client, RemoteProject, Site, label_until_finished


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def site_in(folder, **variables):
    folder.mkdir()
    return Site(folder, **variables)


def tables(path):
    """PostgreSQL keeps the keys of JSON in an order of its own."""
    return {
        name: list(map(json.loads, data.splitlines())) if name.endswith(".jsonl") else data
        for name, data in contents(path).items()
    }


def test_a_running_site_moves_from_sqlite_to_postgresql_and_back(embedded, tmp_path, postgres):
    embedded.serve()
    project = RemoteProject(
        manager := embedded.manager(), votes=1, block_sizes=[60, 200], target_ratio=1, name='"\\.\n,'
    )
    project.post("start")
    person = project.annotator("作業者")
    with ThreadPoolExecutor(1) as threads:
        during = threads.submit(embedded.run, "backup", str(tmp_path / "during.zip"))
        label_until_finished([person], demo_labels().get, want=1)
    busy = tables(during.result())
    practice = {row["id"] for row in busy["tables/annotation_site_check.jsonl"] if row["kind"] == "practice"}
    answered = sum(
        row["state"] == "answered" and row["check_item_id"] not in practice
        for row in busy["tables/annotation_site_assignment.jsonl"]
    )
    assert answered == busy["tables/annotation_site_annotator.jsonl"][0]["answer_count"]

    job = project.post("models").json()["job"]
    wait_for(lambda: manager.get(f"/jobs/{job}/").json()["state"] == "done")
    model, answers = manager.get(f"/jobs/{job}/file/").content, project.export("answers")
    embedded.sql(f"INSERT INTO annotation_site_encoding VALUES (1, 'encoder', -5, x'00ff5c', {project.id})")
    first = embedded.run("backup")
    assert Path(first).stat().st_mode & 0o077 == 0
    assert "running" in embedded.refusal("restore", first, "--replace")
    embedded.stop()

    with site_in(tmp_path / "large", DATABASE_URL=new_database(postgres)) as large:
        large.run("restore", first)
        second = large.run("backup")
        assert tables(second) == tables(first)
        large.serve("--no-workers")
        project.manager = Client(f"{large.url}/api", manager.headers["Authorization"].split()[1])
        assert (project.manager.get(f"/jobs/{job}/file/").content, project.export("answers")) == (
            model,
            answers,
        )
        assert RemoteProject(project.manager).id == project.id + 1
        large.stop()
        assert "--replace" in large.refusal("restore", first)
        large.run("restore", first, "--replace")
        assert large.sql("SELECT COUNT(*) FROM annotation_site_project") == [(1,)]

    (damaged := tmp_path / "damaged.zip").write_bytes(Path(second).read_bytes().replace(b"\x01", b"\x02"))
    assert "damaged" in embedded.refusal("restore", str(damaged), "--replace")
    embedded.run("restore", second, "--replace")
    assert tables(embedded.run("backup", str(tmp_path / "last.zip"))) == tables(first)


def test_an_upgrade_is_backed_up_first_and_that_backup_restores(embedded, tmp_path):
    embedded.run("token", "admin")
    create = """
from annotation_site.actions.projects import create_project
create_project(User.objects.get(), name='旧', template='paper')
"""
    embedded.run("shell", "-c", create)
    embedded.run("migrate", "annotation_site", "0001")
    embedded.serve("--no-workers")
    [backup] = embedded.folder.glob("data/backups/before-upgrade-*.zip")
    assert "budget" not in tables(backup)["tables/annotation_site_project.jsonl"][0]
    other = site_in(tmp_path / "other")
    other.run("restore", str(backup))
    assert other.sql("SELECT name, budget FROM annotation_site_project") == [("旧", None)]
    other.sql("INSERT INTO django_migrations VALUES (999, 'annotation_site', '9999_later', '2030-01-01')")
    assert "newer PSSA" in other.refusal("token", "admin")

"""Schemathesis calls a real site with generated requests, and holds each reply against the schema."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.posts import demo_file, demo_labels
from tests.support.schema import closed
from tests.support.services import new_database, wait_for
from tests.support.site import Client, RemoteProject, Site

BLOCK_SIZE = 30
CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def fill(project):
    """Give the project something of every kind, and return the ids that the addresses take."""
    manager = project.manager

    def first(name):
        return manager.get(f"{project.path}/{name}/").json()[0]

    def wait_for_job(job_id):
        wait_for(lambda: manager.get(f"/jobs/{job_id}/").json()["state"] == "done")

    project.post("start")
    batch = project.post("batches", json={"size": 3}).json()
    worker = Client(manager.base + project.path, batch["links"][0]["token"])
    items = wait_for(lambda: worker.post("/work/", json={"want": BLOCK_SIZE}).json()["items"])
    answers = [
        {"item": each["item"], "labels": demo_labels()[each["text"]], "flag": "unsure"} for each in items
    ]
    code = worker.post("/work/", json={"answers": answers}).json()["link"]["code"]
    [claim] = project.post("payments", json={"codes": code}).json()["results"]
    model = project.post("models").json()
    wait_for_job(model["job"])
    wait_for_job(project.post(f"models/{model['id']}/apply").json()["job"])
    file = ("posts.csv", "text\n値段が高い\n")
    labelling_job = project.post(f"models/{model['id']}/files", files={"file": file}).json()["job"]
    wait_for_job(labelling_job)
    paid, *unused = manager.get(f"{project.path}/links/").json()
    merge = project.post("merges", json={"annotators": [link["annotator"] for link in unused]}).json()
    return {
        "project_id": project.id,
        "stage_id": manager.get(f"{project.path}/").json()["stages"][-1]["id"],
        "upload_id": first("imports")["id"],
        "item_id": first("review")["item"],
        "check_id": first("checks")["id"],
        "annotator_id": paid["annotator"],
        "link_id": paid["id"],
        "batch_id": batch["id"],
        "claim_id": claim["id"],
        "merge_id": merge["id"],
        "model_id": model["id"],
        "job_id": labelling_job,
        "manager_id": project.post("managers", json={"name": "同僚"}).json()["id"],
        "reviewer_id": project.post("reviewers", json={"name": "判定者"}).json()["id"],
        "token_id": manager.post("/tokens/").json()["id"],
    }


def reads_that_found_nothing(report):
    """Return the addresses that never answered a GET with data. Few pairs of table and format exist."""
    calls = json.loads(report.read_text(encoding="utf-8"))["log"]["entries"]
    reads = [
        (urlsplit(call["request"]["url"]).path, call["response"]["status"])
        for call in calls
        if call["request"]["method"] == "GET"
    ]
    asked = {path for path, _ in reads if "/export/" not in path}
    return asked - {path for path, status in reads if status == 200}


def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(tmp_path, postgres):
    with Site(tmp_path, DATABASE_URL=new_database(postgres)) as site:
        site.serve("--no-workers")
        celery = site.spawn(
            "celery", "-A", "annotation_site", "worker", "--pool=solo", "--queues=loop,bulk,models"
        )
        manager = site.manager()
        project = RemoteProject(
            manager,
            b"\n".join(demo_file().splitlines()[:100]),
            template="paper",
            block_sizes=[BLOCK_SIZE] * 3,
            quota=BLOCK_SIZE,
            evaluation_size=0,
            votes=1,
            quality_checks=False,
            target_ratio=1,
        )
        ids = fill(project)
        celery.kill()  # The jobs that the run asks for would only take time.
        annotator = project.annotator("作業者")
        parameters = ", ".join(f'"path.{name}" = {value}' for name, value in ids.items())
        (tmp_path / "schemathesis.toml").write_text(
            f"""
            parameters = {{ {parameters} }}
            headers = {{ Authorization = "{manager.headers["Authorization"]}" }}
            [[operations]]
            include-operation-id = "post_work"
            headers = {{ Authorization = "{annotator.headers["Authorization"]}" }}
            """
        )
        (tmp_path / "schema.json").write_text(json.dumps(closed(manager.get("/schema/").json())))
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", "schema.json", f"--url={site.url}"),
            *("--seed=1", "--phases=fuzzing", "--max-examples=5", "--max-redirects=0"),
            *("--suppress-health-check=all", f"--checks={CHECKS}", "--report-har-path=calls.har"),
        ]
        assert subprocess.run(command, cwd=tmp_path).returncode == 0
    assert reads_that_found_nothing(tmp_path / "calls.har") == set()

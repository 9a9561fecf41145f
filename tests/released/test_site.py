"""A site that the release stopped halfway opens as it was, runs its waiting jobs, and goes on."""

import gzip
import json
import shutil

import pytest
import requests

from tests.released import FIXTURES
from tests.support.posts import demo_labels
from tests.support.services import new_database, wait_for
from tests.support.site import Client, Site

RECORD = json.loads((FIXTURES / "site.json").read_bytes())
PROJECTS = {name: f"/projects/{number}" for name, number in RECORD["projects"].items()}
MODEL = f"{PROJECTS['adaptive']}/models/{RECORD['model']}"
OPINIONS = f"{PROJECTS['adaptive']}/export/opinions.jsonl"
ANSWERS = {address.removeprefix("/api"): answer for address, answer in RECORD["answers"].items()}
CHECKS = ANSWERS[f"{PROJECTS['adaptive']}/checks/"]
TRUTH = demo_labels() | {check["text"]: check["labels"] for check in CHECKS}

DEPEND_ON_THE_TIME = {"seconds_left", "problems"}
CHANGED_IN_THE_CHANGELOG = {"claim", "gain", "labels_saved", "prevalence", "forecast", "reachable"}
PAGES = [
    "",
    "plan/",
    "posts/",
    "annotators/",
    "review/",
    "crowd/",
    "approval/",
    "quality/",
    "log/",
    "opinions/",
]


# Celery logs and drops a call for help with a piece. The job that it belonged to starts again.
@pytest.mark.causes("unregistered task of type 'pssa.help'")
def test_the_data_folder_is_upgraded_by_starting_the_site(tmp_path):
    data = tmp_path / "data"
    shutil.unpack_archive(FIXTURES / "data.zip", data)
    messages = list(data.glob("broker/*/*.json"))
    copies_of_posts = [*data.glob("pieces/*/*"), *data.glob("cache/analyses/*/*")]
    assert messages and copies_of_posts
    with Site(tmp_path) as site:
        site.serve()
        check_and_go_on(site)
        assert list(data.glob("backups/before-upgrade-*.zip"))
        wait_for(lambda: not any(message.exists() for message in messages))
        assert not any(path.exists() for path in copies_of_posts)  # No erasure would reach them.


def test_the_postgresql_database_is_upgraded_by_starting_the_site(tmp_path, postgres):
    shutil.unpack_archive(FIXTURES / "data.zip", tmp_path / "embedded")
    shutil.copytree(tmp_path / "embedded/files", tmp_path / "data/files")
    with Site(tmp_path, DATABASE_URL=new_database(postgres)) as site:
        site.sql(gzip.decompress((FIXTURES / "postgresql.sql.gz").read_bytes()).decode())
        serve_with_one_worker(site)
        check_and_go_on(site)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_backup_is_restored(tmp_path, request, database):
    url = new_database(request.getfixturevalue("postgres")) if database == "postgresql" else ""
    with Site(tmp_path, DATABASE_URL=url) as site:
        site.run("restore", FIXTURES / "backup.zip")
        serve_with_one_worker(site)
        check_and_go_on(site)


def serve_with_one_worker(site):
    """Start fewer processes than `pssa serve` would, to save time."""
    site.serve("--no-workers")
    worker = ["worker", "--beat", "--pool=solo", "--queues=loop,bulk,models"]
    site.spawn("celery", "-A", "annotation_site", *worker)


def check_and_go_on(site):
    manager = Client(f"{site.url}/api", RECORD["manager"]["token"])
    people = {
        name: Client(f"{site.url}/api/projects/{person['project']}", person["token"])
        for name, person in RECORD["people"].items()
    }
    assert_answers_as_recorded(manager)
    assert_model_as_recorded(manager)
    assert_pages_open(site)
    assert_held_items_are_accepted(people)
    assert_waiting_jobs_finish(manager, people["waiting"])
    assert_the_paid_link_earns_its_code(manager, people["paid"])
    label_until_another_block(manager, "adaptive", [people["invited"]])
    label_until_another_block(manager, "paper", [people["first"], people["second"]])


def assert_answers_as_recorded(manager):
    for path in ANSWERS.keys() - {OPINIONS}:
        reply = manager.get(path)
        found = table(reply) if path.endswith(".jsonl") else reply.json()
        assert_holds(found, ANSWERS[path], path)


def assert_model_as_recorded(manager):
    # People's labels win over the model's among the opinions, as the changelog says.
    labelled = {row["id"] for row in ANSWERS[f"{PROJECTS['adaptive']}/export/labels.jsonl"]}
    recorded = [row for row in ANSWERS[OPINIONS] if row["id"] not in labelled]
    found = [row for row in table(manager.get(OPINIONS)) if row["source"] == "model"]
    assert_holds(found, recorded, OPINIONS)

    scores = manager.post(f"{MODEL}/score/", json={"texts": RECORD["texts"]}).json()["results"]
    assert_holds(scores, RECORD["scores"], "scores")


def assert_holds(found, recorded, where):
    """Assert that what was found is as recorded, though its objects may have more fields."""
    if isinstance(recorded, dict):
        for name in recorded.keys() - DEPEND_ON_THE_TIME - CHANGED_IN_THE_CHANGELOG:
            assert name in found, where
            assert_holds(found[name], recorded[name], f"{where} {name}")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), where
        for number, element in enumerate(recorded):
            assert_holds(found[number], element, f"{where} {number}")
    else:
        assert found == pytest.approx(recorded), where


def assert_pages_open(site):
    with requests.Session() as browser:
        browser.trust_env = False
        for person in RECORD["people"].values():
            assert browser.get(f"{site.url}/work/{person['token']}/").status_code == 200
            browser.cookies.clear()  # Paid links that are opened in one browser would be merged.

        browser.get(f"{site.url}/login/")
        form = {
            "username": RECORD["manager"]["name"],
            "password": RECORD["manager"]["password"],
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        browser.post(f"{site.url}/login/", form)
        paths = [f"{PROJECTS['adaptive']}/{page}" for page in PAGES]
        for path in [*paths, f"{MODEL}/", f"{PROJECTS['paper']}/", f"{PROJECTS['paper']}/review/"]:
            assert browser.get(site.url + path, allow_redirects=False).status_code == 200, path


def assert_held_items_are_accepted(people):
    """Send the answers that pages left open across the upgrade would still have."""
    for name, person in people.items():
        answer(person, RECORD["people"][name]["held"])


def assert_waiting_jobs_finish(manager, waiting_annotator):
    def job(name):
        return manager.get(f"/jobs/{RECORD['jobs'][name]}/").json()

    for name in RECORD["jobs"]:
        wait_for(lambda name=name: job(name)["state"] in ("done", "failed"), pause=0.2)
        assert job(name)["state"] == "done", job(name)["error"]
    assert "pssa_score" in manager.get(f"/jobs/{RECORD['jobs']['file']}/file/").text

    expected = RECORD["after_the_jobs"]
    pool = table(manager.get(f"{PROJECTS['uploading']}/export/posts.jsonl"))
    assert [post["id"] for post in pool] == expected["pool"]
    drawn = wait_for(lambda: take(waiting_annotator))
    assert sorted(item["text"] for item in drawn) == expected["drawn"]


def assert_the_paid_link_earns_its_code(manager, worker):
    code = wait_for(lambda: answer(worker, take(worker))["link"]["code"])
    codes = f"{RECORD['code']}\n{code}"
    results = manager.post(f"{PROJECTS['adaptive']}/payments/", json={"codes": codes}).json()["results"]
    assert [row["link"] for row in results] == ["b1n1", "b1n2"]
    assert results[1]["verdict"] == "approve"


def label_until_another_block(manager, project, annotators):
    path = f"{PROJECTS[project]}/progress/"
    blocks_before = len(ANSWERS[path]["blocks"])

    def label_and_count_blocks():
        for annotator in annotators:
            answer(annotator, take(annotator))
        return len(manager.get(path).json()["blocks"])

    wait_for(lambda: label_and_count_blocks() > blocks_before, pause=0.2)


def take(annotator):
    return annotator.post("/work/", json={"want": 50}).json()["items"]


def answer(annotator, items):
    answers = [{"item": item["item"], "labels": TRUTH[item["text"]]} for item in items]
    reply = annotator.post("/work/", json={"answers": answers, "want": 0}).json()
    assert reply["rejected"] == []
    return reply


def table(reply):
    return [json.loads(line) for line in reply.content.splitlines()]

"""Fill a site with commit 8bee6f9, stop it with jobs waiting, and record what that commit answers.

In an installed checkout of that commit, with PostgreSQL's programs at hand, run
`PYTHONPATH=. python PATH/TO/make_site.py`. The imports below are of that commit, its test helpers included.

| Fixture | Is |
|---|---|
| `data.zip` | The data folder, on SQLite |
| `backup.zip` | What `pssa backup` wrote at that moment |
| `postgresql.sql.gz` | A dump of the PostgreSQL database into which that commit restored the backup |
| `site.json` | The credentials, the API's answers, and what the waiting jobs gave when that commit ran them |
"""

# ruff: noqa: E402 (the clock and the data folder are set before the site is imported)
import gzip
import json
import os
import shutil
import socket
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

import django
from django.utils import timezone

FIXTURES = Path(__file__).resolve().parent / "fixtures"
DATA = Path(mkdtemp(), "data")
# Every stored time is long past, so no lease or silence depends on the day on which the tests run.
SET_BACK = datetime.now(UTC) - datetime(2025, 1, 6, tzinfo=UTC)

timezone.now = lambda: datetime.now(UTC) - SET_BACK
socket.gethostname = lambda: "localhost"  # Celery puts it in every message.
os.environ["PSSA_DATA_DIR"] = str(DATA)
os.environ["DJANGO_SETTINGS_MODULE"] = "annotation_site.settings"
django.setup()

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from annotation_site.actions import importing, running
from annotation_site.models import Job
from tests.support.api import ApiProject, run_jobs
from tests.support.posts import BOTH, demo_file, demo_labels
from tests.support.services import new_database, postgres_server, program

PASSWORD = "only for this fixture"
DEMO = demo_file().splitlines(keepends=True)
TEXTS_TO_SCORE = ["ベンチを増やしてほしい", "駅に着いた", "店員が親切で最高だった"]
ALWAYS_READ = ["export/labels.jsonl", "export/answers.jsonl"]
READ_WHILE_UNCHANGED = ["", "progress/", "annotators/", "review/", "agreement/", "imports/"]


def demo_posts(start, stop):
    return b"".join(DEMO[start:stop])


def answer(project, person, count):
    """Give so many true answers, one at a time, and let the blocks be drawn."""
    truth = demo_labels() | project.known_labels()
    for _ in range(count):
        run_jobs()
        reply = person.label(truth.get, 1, seconds=4)
    person.work(want=0, release=True)
    return reply


def started(posts, **plan):
    project = ApiProject(**plan)
    project.upload(posts)
    return project.start(posts=0)


def credentials(project, person):
    """Return their token, and the items that their page still holds."""
    return {"project": project.id, "token": person.details["token"], "held": person.work(want=6)["items"]}


def adaptive_project():
    """Return a project halfway through a block, and its people: one invited, and three on paid links."""
    plan = {"template": "adaptive", "budget": 100, "evaluation_size": 20, "quality_checks": True}
    project = started(demo_posts(0, 200), name="適応型", votes=1, quota=8, **plan)
    [invited] = project.people(1)
    finished, halfway, unused = project.hire(3)
    answer(project, invited, 60)
    code = answer(project, finished, 16)["link"]["code"]
    project.post("payments", codes=code)
    answer(project, halfway, 10)
    return project, [invited, halfway, unused], code


def paper_project():
    """Return a project halfway through its second block, with a dispute, a flag and a ruling."""
    plan = {"block_sizes": [8, 8, 8], "evaluation_size": 4, "target_ratio": 0.9}
    project = started(demo_posts(200, 300), name="論文の計画", **plan)
    first, second, third = project.people(3)
    for _ in range(16):
        answer(project, first, 1)
        answer(project, second, 1)
    for flag in ("unsure", "unreadable"):
        third.answer(third.take(1)[0], None, flag=flag, comment="判断に迷う")
    project.post(f"review/{project.get('review')[0]['item']}", labels=BOTH)
    third.answer(third.take(1)[0], BOTH)
    answer(project, first, 1)
    return project, [first, second]


def trained_and_applied(project):
    model = project.post("models").json()
    run_jobs()
    project.finished(project.post(f"models/{model['id']}/apply"))
    project.finished(project.post("preview"))
    return model["id"]


def kill_during_import(job_id):
    """Leave some rows stored, the other pieces in `pieces/`, and `pssa.help` messages for them."""
    connection.close()
    if child := os.fork():
        os.waitpid(child, 0)
        return
    importing.BATCH_SIZE = 10  # A small file then has several pieces.
    steps = iter([lambda: None, lambda: os._exit(0)])
    importing.disk.require_room = lambda: next(steps)()  # It is called before each piece is stored.
    running.run_job(job_id)
    os._exit(1)


def leave_jobs_waiting(adaptive, model_id):
    """Return the jobs' ids, a project waiting for a draw, its annotator, and one waiting for imports."""
    drawing = started(demo_posts(300, 360), name="抽出待ち", votes=1, block_sizes=[6, 6], target_ratio=0.9)
    uploading = ApiProject(name="取り込み待ち")
    cut_off = uploading.send(demo_posts(360, 400)).json()["job"]
    shutil.rmtree(DATA / "broker")  # Workers would have taken the messages so far.
    kill_during_import(cut_off)

    [annotator] = drawing.people(1)
    annotator.label(demo_labels().get, 6)
    table = "本文\nベンチを増やしてほしい\n".encode()
    replies = {
        "import": uploading.send(demo_posts(395, 420)),
        "removal": uploading.post("removals", ids=["demo-420"]),
        "training": adaptive.post("models", kind="paper"),
        "file": adaptive.send(table, "posts.csv", f"models/{model_id}/files"),
        "preview": drawing.post("preview"),
    }
    jobs = {"cut-off import": cut_off} | {name: reply.json()["job"] for name, reply in replies.items()}
    return jobs, drawing, annotator, uploading


def read(project, paths):
    answers = {}
    for path in paths:
        address = f"{project.path}/{path}"
        content = project.client.get(address).getvalue()
        is_table = path.endswith(".jsonl")
        answers[address] = list(map(json.loads, content.splitlines())) if is_table else json.loads(content)
    return answers


def store_the_site():
    (FIXTURES / "backup.zip").unlink(missing_ok=True)
    call_command("backup", FIXTURES / "backup.zip")
    connection.close()
    shutil.make_archive(FIXTURES / "data", "zip", DATA)
    with postgres_server() as server:
        url = new_database(server.url)
        environment = os.environ | {"DATABASE_URL": url, "PSSA_DATA_DIR": mkdtemp()}
        restore = [sys.executable, "manage.py", "restore", FIXTURES / "backup.zip"]
        subprocess.run(restore, env=environment, check=True)
        pg_dump = program("pg_dump", also_in="/usr/lib/postgresql/*/bin")
        dump = subprocess.check_output([pg_dump, "--no-owner", "--rows-per-insert=500", url])
    statements = [line for line in dump.splitlines(keepends=True) if not line.startswith(b"\\")]
    (FIXTURES / "postgresql.sql.gz").write_bytes(gzip.compress(b"".join(statements)))


def main():
    settings.ALLOWED_HOSTS.append("testserver")
    call_command("migrate", verbosity=0)
    adaptive, adaptive_people, code = adaptive_project()
    paper, paper_people = paper_project()
    model_id = trained_and_applied(adaptive)
    adaptive.owner.set_password(PASSWORD)
    adaptive.owner.save()
    jobs, drawing, annotator, uploading = leave_jobs_waiting(adaptive, model_id)

    invited, halfway, unused = adaptive_people
    model = f"models/{model_id}/"
    crowd = ["checks/", "links/", "batches/", "export/payments.jsonl"]
    record = {
        "manager": {
            "name": "owner",
            "password": PASSWORD,
            "token": adaptive.client.post("/api/tokens/").json()["token"],
        },
        "projects": {
            "adaptive": adaptive.id,
            "paper": paper.id,
            "drawing": drawing.id,
            "uploading": uploading.id,
        },
        "people": {
            "invited": credentials(adaptive, invited),
            "paid": credentials(adaptive, halfway),
            "newcomer": credentials(adaptive, unused),
            "first": credentials(paper, paper_people[0]),
            "second": credentials(paper, paper_people[1]),
            "waiting": credentials(drawing, annotator),
        },
        "code": code,
        "model": model_id,
        "texts": TEXTS_TO_SCORE,
        "scores": adaptive.post(f"{model}score", texts=TEXTS_TO_SCORE).json()["results"],
        "answers": {
            **read(adaptive, [*ALWAYS_READ, *READ_WHILE_UNCHANGED, *crowd, model, "export/opinions.jsonl"]),
            **read(paper, [*ALWAYS_READ, *READ_WHILE_UNCHANGED, "export/posts.jsonl"]),
            **read(drawing, ALWAYS_READ),
        },
        "jobs": jobs,
    }
    store_the_site()

    Job.objects.filter(state="running").update(state="queued")  # as the sweep would send it again
    run_jobs()
    record["after_the_jobs"] = {
        "pool": [post["id"] for post in uploading.export("posts")],
        "drawn": sorted(item["text"] for item in annotator.work(want=200)["items"]),
    }
    (FIXTURES / "site.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()

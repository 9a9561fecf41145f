"""Whatever dies, every acknowledged answer stays, and each block is drawn once."""

import resource
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
import requests

from tests.support.posts import FEELING, OTHER, numbered_posts
from tests.support.screening import builtin_answers
from tests.support.services import new_database, postgres_server, redis_server, wait_for
from tests.support.site import RemoteProject, Site

BLOCKS = [40, 40, 40]
EVALUATION_SIZE = 30
UNLIMITED = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)

# A process can report a fault after its test has ended, so these are allowed in all of them.
pytestmark = pytest.mark.causes("Service Unavailable", "Insufficient Storage", "celery.")


class Rig:
    """A web server, one worker for every queue, and beat."""

    def __init__(self, site, postgres=None, redis=None):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.web, self.worker = site.serve("--no-workers"), self.start_worker()
        site.spawn("celery", "-A", "annotation_site", "beat")
        self.manager = site.manager()

    def start_worker(self):
        return self.site.spawn("celery", "-A", "annotation_site", "worker", "--pool=solo")

    def project(self, posts=200, **settings):
        settings = {"block_sizes": BLOCKS, **settings}
        return RemoteProject(self.manager, numbered_posts(posts), **settings)

    def jobs(self, project, kind):
        own = f"project_id = {project.id} AND kind = '{kind}'"
        return self.site.sql(f"SELECT state, attempt FROM annotation_site_job WHERE {own} ORDER BY id")

    def skip_the_sweeps_wait(self):
        self.site.sql("UPDATE annotation_site_job SET heard_at = '2020-01-01', sent_at = '2020-01-01'")

    def kill_the_worker_in(self, project, kind, begun=lambda: True):
        def caught():
            """The worker stands still while it is looked at, so that the job cannot slip by."""
            self.worker.suspend()
            return (self.jobs(project, kind)[-1:] == [("running", 1)] and begun()) or self.worker.resume()

        wait_for(caught)
        self.worker.kill()
        self.worker.wait()
        self.worker = self.start_worker()
        self.skip_the_sweeps_wait()
        wait_for(lambda: self.jobs(project, kind)[-1] == ("done", 2))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def rig(request, tmp_path_factory):
    with ExitStack() as stack:
        servers, variables = [], {}
        if request.param == "postgresql":
            servers = [stack.enter_context(each()) for each in (postgres_server, redis_server)]
            variables = {"DATABASE_URL": new_database(servers[0].url), "REDIS_URL": servers[1].url}
        yield Rig(stack.enter_context(Site(tmp_path_factory.mktemp("faults"), **variables)), *servers)


def right_labels(text):
    return builtin_answers().get(text) or (FEELING if "高い" in text else OTHER)


class Crowd:
    """Like the page, each sends an answer until it is acknowledged. They stop at `limit` answers."""

    def __init__(self):
        self.acknowledged, self.limit, self.over = [], 0, threading.Event()

    def work(self, name, person):
        items = []
        while not self.over.wait(0.02):
            given = items[:1] if len(self.acknowledged) < self.limit else []
            answers = [{"item": each["item"], "labels": right_labels(each["text"])} for each in given]
            try:
                reply = requests.Session.request(
                    person, "POST", f"{person.base}/work/", json={"answers": answers, "want": 1}
                )
            except requests.RequestException:
                continue
            assert reply.status_code in (200, 503, 507), reply.text
            if reply.ok:
                posts = [each["text"] for each in given if each["text"] not in builtin_answers()]
                self.acknowledged += [(name, text.partition("番")[0]) for text in posts]
                items = reply.json()["items"]
                if reply.json()["state"] == "finished":
                    return

    def reach(self, answers):
        self.limit = answers
        wait_for(lambda: len(self.acknowledged) >= answers)


@contextmanager
def labelling(project):
    """On leaving, the crowd finishes the project, and nothing may be missing or doubled."""
    people, crowd = {name: project.annotator(name) for name in "ABCD"}, Crowd()
    project.post("start")
    with ThreadPoolExecutor(len(people)) as threads:
        try:
            working = [threads.submit(crowd.work, *each) for each in people.items()]
            yield crowd
            crowd.limit = 10**6
            for each in working:
                each.result(timeout=180)
        finally:
            crowd.over.set()
    stored = [(row["annotator"], row["id"]) for row in project.export("answers", "?names=1")]
    assert sorted(stored) == sorted(crowd.acknowledged)
    assert Counter(Counter(post for _, post in stored).values()) == {
        2: sum(BLOCKS) + project.progress()["sample_size"]
    }
    assert [block["size"] for block in project.progress()["blocks"]] == BLOCKS


def test_the_web_server_is_killed(rig):
    with labelling(rig.project()) as crowd:
        for answers in (30, 2 * (BLOCKS[0] + EVALUATION_SIZE) - 1):  # The second is as a block closes.
            crowd.limit = 10**6
            wait_for(lambda answers=answers: len(crowd.acknowledged) >= answers, pause=0.002)
            rig.web.kill()
            rig.web.wait()
            rig.web = rig.site.serve("--no-workers")
        rig.skip_the_sweeps_wait()


def test_a_worker_is_killed_in_an_import_a_draw_and_a_training(rig):
    project = rig.project(posts=30_000, evaluation_size=0)  # Every post would be a twin of the sample.
    stored = f"SELECT 1 FROM annotation_site_post WHERE project_id = {project.id} LIMIT 1"
    rig.kill_the_worker_in(project, "import", lambda: rig.site.sql(stored))
    assert len(project.export("posts")) == project.progress()["pool"] == 30_000
    with labelling(project):
        rig.kill_the_worker_in(project, "draw")
    project.post("models")
    rig.kill_the_worker_in(project, "train")
    assert [model["state"] for model in rig.manager.get(f"{project.path}/models/").json()] == ["done"]
    wait_for(lambda: not list(rig.site.folder.glob("data/cache/pool/job-*")))


def test_the_broker_stops_and_comes_back_empty(rig):
    with labelling(project := rig.project()) as crowd:
        crowd.reach(20)
        if rig.redis:
            rig.redis.stop()
            assert not rig.site.health()["broker"]
        else:
            rig.worker.suspend()
        crowd.reach(2 * (BLOCKS[0] + EVALUATION_SIZE))
        assert rig.jobs(project, "draw") == [("done", 1), ("queued", 0)]
        if rig.redis:
            rig.redis.start()
        else:
            shutil.rmtree(rig.site.folder / "data/broker")
            rig.worker.resume()
    assert wait_for(lambda: all(rig.site.health().values()))


def test_every_task_is_delivered_twice(rig):
    second = rig.start_worker()
    repeat = """
import time
from collections import Counter
from annotation_site.jobs import lifecycle
from annotation_site.models import Job
print("repeating", flush=True)
repeats = Counter()
while not time.sleep(0.05):
    for job in Job.objects.order_by("-id")[:1]:
        repeats[job.pk] += 1
        if repeats[job.pk] <= 20:  # An endless flood would keep the next tests' jobs waiting.
            lifecycle.send(job)
"""
    repeater = rig.site.spawn("pssa", "shell", "-c", repeat)
    wait_for(lambda: "repeating" in rig.site.log)
    with labelling(project := rig.project()):
        pass
    for process in (second, repeater):
        process.kill()
    assert rig.jobs(project, "import") + rig.jobs(project, "draw") == [("done", 1)] * 4


@pytest.mark.parametrize("rig", ["postgresql"], indirect=True)
def test_postgresql_is_restarted(rig):
    with labelling(rig.project()) as crowd:
        crowd.limit = 10**6
        wait_for(lambda: len(crowd.acknowledged) >= 100, pause=0.002)
        rig.postgres.stop()
        assert not rig.site.health()["database"]
        rig.postgres.start()
        rig.skip_the_sweeps_wait()


@pytest.mark.parametrize("posts", [2000, 40_000], ids=["as it is stored", "as it is received"])
def test_the_disk_is_full_during_an_upload(rig, posts):
    """A limit on the size of the web server's files makes its writes fail as on a full disk."""
    with labelling(project := rig.project()) as crowd:
        crowd.reach(20)
        url, file = (
            f"{rig.manager.base}{project.path}/imports/",
            {"file": ("more.jsonl", numbered_posts(posts, 200))},
        )
        rig.web.rlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
        try:
            refusal = requests.Session.request(rig.manager, "POST", url, files=file)
        finally:
            rig.web.rlimit(resource.RLIMIT_FSIZE, UNLIMITED)
        assert refusal.status_code == 507
        assert "ディスク" in refusal.json()["error"]
    assert (rig.jobs(project, "import"), project.progress()["pool"]) == ([("done", 1)], 200)
    assert list(rig.site.folder.glob("data/files/uploads/*")) == []

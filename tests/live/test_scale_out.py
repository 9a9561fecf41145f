"""A web server and four workers that share only PostgreSQL, Redis and S3. Each has its own data folder."""

import io
import secrets
from collections import Counter
from contextlib import ExitStack

import pytest

from annotation_site.jobs.pieces import scoring
from pssa_core.learning.model import load_model
from tests.support import traces
from tests.support.posts import FEELING, OTHER, numbered_posts
from tests.support.services import new_bucket, new_database, objects_in, redis_server, wait_for
from tests.support.site import RemoteProject, Site, label_until_finished

POSTS = scoring.FEWEST_POSTS
BLOCKS = [30, 20, 20]
ERASED_ID = str(POSTS - 2)
ERASED_TEXT = f"{ERASED_ID}番の店は値段が高い"


class Cluster:
    def __init__(self, stack, folder, variables):
        self.stack = stack
        self.folder = folder
        self.variables = variables
        self.web = self.machine("web")
        self.web.serve("--no-workers")
        self.workers = [self.new_worker(f"worker{number}") for number in range(4)]
        self.machine("beat").spawn("celery", "-A", "annotation_site", "beat")
        wait_for(lambda: all("[queues]" in worker.log for worker in self.workers))

    def machine(self, name):
        (self.folder / name).mkdir()
        return self.stack.enter_context(Site(self.folder / name, **self.variables))

    def new_worker(self, name):
        worker = self.machine(name)
        worker.spawn("celery", "-A", "annotation_site", "worker", "--pool=solo", f"--hostname={name}")
        return worker

    def jobs(self, kind):
        return self.web.sql(
            f"SELECT state, attempt FROM annotation_site_job WHERE kind = '{kind}' ORDER BY id"
        )

    def kill(self, worker):
        """Its machine is gone, disk and all."""
        worker.stop()
        self.workers.remove(worker)
        self.web.sql("UPDATE annotation_site_job SET heard_at = '2020-01-01', sent_at = '2020-01-01'")


def cached(site, pattern):
    return list(site.folder.glob(f"data/cache/pool/{pattern}"))


def text_on(site):
    """A worker may delete a file while it is being read here."""
    try:
        return traces.in_paths(cached(site, "*/*"))
    except FileNotFoundError:
        return text_on(site)


@pytest.fixture
def cluster(tmp_path, postgres, s3):
    with ExitStack() as stack:
        variables = {
            "DATABASE_URL": new_database(postgres),
            "REDIS_URL": stack.enter_context(redis_server()).url,
            "PSSA_SECRET_KEY": secrets.token_hex(32),
            **new_bucket(s3.url),
        }
        yield Cluster(stack, tmp_path, variables)


def test_workers_with_no_common_disk_share_a_project_and_survive_a_kill(cluster):
    manager = cluster.web.manager()
    project = RemoteProject(manager, numbered_posts(POSTS), block_sizes=BLOCKS, evaluation_size=0)

    def ended(job):
        wait_for(lambda: manager.get(f"/jobs/{job}/").json()["state"] in ("done", "failed"))
        reply = manager.get(f"/jobs/{job}/").json()
        assert reply["state"] == "done", reply
        return reply["result"]

    # The import's own worker has written every batch that is on offer, and so has the most.
    wait_for(
        lambda: cluster.web.sql("SELECT count(*) FROM annotation_site_post")[0][0] >= POSTS / 4, pause=0.01
    )
    cluster.kill(max(cluster.workers, key=lambda worker: len(cached(worker, "job-*/*.posts.json"))))
    cluster.workers.append(cluster.new_worker("newcomer"))
    assert ended(project.job)["kept"] == POSTS
    assert cluster.jobs("import") == [("done", 2)]
    assert len({row["id"] for row in project.export("posts")}) == POSTS

    project.post("start")
    label_until_finished(project.pair(), lambda text: FEELING if "高い" in text else OTHER, want=30)
    assert [block["size"] for block in project.progress()["blocks"]] == BLOCKS
    answers = Counter(row["id"] for row in project.export("answers"))
    assert Counter(answers.values()) == {2: sum(BLOCKS)}

    model = project.post("models").json()
    ended(model["job"])
    assert ended(project.post(f"models/{model['id']}/apply").json()["job"]) == {
        "posts": POSTS,
        "found": POSTS // 2,
    }
    downloaded = load_model(io.BytesIO(manager.get(f"/jobs/{model['job']}/file/").content))
    assert [each.positive for each in downloaded.predict(["8番の店は値段が高い", "9番の店は駅前にある"])] == [
        True,
        False,
    ]

    assert sum(ERASED_TEXT in text_on(worker) for worker in cluster.workers) > 1
    assert ended(project.post("removals", json={"ids": [ERASED_ID]}).json()["job"])["removed"] == 1
    assert not any(ERASED_TEXT.encode() in content for content in objects_in(cluster.variables).values())
    wait_for(lambda: not any(ERASED_TEXT in text_on(worker) for worker in cluster.workers))
    assert not list(cluster.folder.glob("*/data/files/**/*"))

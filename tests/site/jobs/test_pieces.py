"""Whatever becomes of a job's pieces, it ends as it would with one worker alone."""

import json
import random
from collections import Counter

import pytest
from django.conf import settings

from annotation_site.celery import app
from annotation_site.jobs import lifecycle, runner
from annotation_site.jobs.kinds import Kind
from annotation_site.jobs.pieces import normalizing, scoring, tokenizing
from annotation_site.models import Finding, Item, Job, Post, Upload, sql
from annotation_site.storage import cache, chunks
from pssa_core.text import normalize
from tests.support import traces
from tests.support.api import ApiProject, run_jobs
from tests.support.posts import demo_file, jsonl

TASKS = {
    normalizing.TASK: normalizing.normalize_batch,
    tokenizing.TASK: tokenizing.tokenize_chunk,
    scoring.TASK: scoring.score_chunk,
}
ROWS = [
    {**row, "created_at": f"2026年{number % 12 + 1}月3日 9:05"}
    for number, row in enumerate(map(json.loads, demo_file().splitlines()))
]


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch, own_files):
    monkeypatch.setattr(chunks, "CORPUS_SIZE", 90)
    monkeypatch.setattr(scoring, "FEWEST_POSTS", 300)
    monkeypatch.setattr(sql, "BATCH_SIZE", 50)


class Broker:
    """It loses a message, keeps it for later, or has it done at once, as `fate` says."""

    def __init__(self, monkeypatch, fate):
        self.fate = fate
        self.kept = []
        self.sent = Counter()
        monkeypatch.setattr(app, "send_task", self.send)

    def send(self, name, arguments, queue):
        if name == lifecycle.RUN_TASK:
            return
        self.sent[name] += 1
        message = (name, json.loads(json.dumps(arguments)))
        match self.fate():
            case "done":
                self.deliver(message)
            case "twice":
                self.deliver(message)
                self.deliver(message)
            case "late":
                self.kept.append(message)
            case "down":
                raise ConnectionError

    def deliver(self, message):
        name, arguments = message
        TASKS[name](*arguments)


def outcome():
    project = ApiProject(block_sizes=[30, 20], evaluation_size=10)
    project.upload(jsonl(ROWS))
    project.start(posts=0).label_truly()
    model = project.post("models").json()
    run_jobs()
    project.finished(project.post(f"models/{model['id']}/apply"))
    posts = Post.objects.filter(project=project.id).order_by("id")
    items = Item.objects.filter(project=project.id).order_by("id")
    findings = Finding.objects.filter(job__project=project.id).order_by("id")
    return [
        list(posts.values_list("source_id", "normalized", "digest", "created_at")),
        list(items.values_list("post__source_id", "stratum", "probability")),
        list(findings.values_list("post__source_id", "score", "labels", "day")),
    ]


def test_pieces_that_are_done_lost_repeated_or_late_change_nothing(monkeypatch):
    Broker(monkeypatch, lambda: "down")
    alone = outcome()
    assert all(alone)

    generator = random.Random(1)
    broker = Broker(monkeypatch, lambda: generator.choice(["done", "twice", "lost", "late"]))
    assert outcome() == alone
    assert set(broker.sent) == set(TASKS)

    files = set(settings.CACHE_DIR.rglob("*"))
    for message in broker.kept:
        broker.deliver(message)
    assert set(settings.CACHE_DIR.rglob("*")) == files
    assert not list(settings.CACHE_DIR.glob("*/job-*"))


def test_the_jobs_own_worker_does_no_piece_that_another_has_done(monkeypatch):
    Broker(monkeypatch, lambda: "done")
    normalized = []
    monkeypatch.setattr(normalizing, "normalize", lambda text: normalized.append(text) or normalize(text))
    ApiProject().upload(jsonl(ROWS))
    assert sorted(normalized) == sorted(row["text"] for row in ROWS)


def test_a_chunk_that_is_saved_after_an_erasure_does_not_stay():
    project = ApiProject()
    project.upload(jsonl(ROWS))
    upload = Upload.objects.get()
    post = upload.posts.order_by("id").first()
    [chunk, *_] = chunks.chunks_of(upload, chunks.listing_of(upload))
    analyzer = tokenizing.site_analyzer()
    corpus = chunks.tokenized_corpus(chunk, analyzer)
    assert post.normalized in traces.in_files()

    project.erase(post.source_id)
    cache.save(chunk.cache_name(analyzer), corpus.save)
    assert post.normalized not in traces.in_files()


def test_a_damaged_cache_is_made_again():
    project = ApiProject()
    project.upload(jsonl(ROWS))
    for path in settings.CACHE_DIR.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:100])
    assert len(project.start(posts=0).progress()["blocks"]) == 1
    assert not Job.objects.filter(state="failed").exists()


@pytest.mark.parametrize("kind", Kind)
def test_every_kind_of_job_has_a_handler(kind):
    assert callable(runner.handler_of(kind).run)


def test_the_cache_of_a_released_data_folder_is_deleted(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    folders = [settings.CACHE_DIR / "analyses", tmp_path / "pieces"]
    for folder in folders:
        (folder / "1").mkdir(parents=True)
    cache.delete_outdated_on_disk()
    assert not any(folder.exists() for folder in folders)

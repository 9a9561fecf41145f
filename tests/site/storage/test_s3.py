"""The site with its files in S3, also while S3 is away."""

import gzip
import io
import zipfile
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation_site.environment import file_storage
from annotation_site.jobs import sweeping
from annotation_site.jobs.runner import MOST_ATTEMPTS, run_job
from annotation_site.jobs.sweeping import sweep
from annotation_site.models import Job, StagedFile
from annotation_site.server import storage_checks
from annotation_site.storage import files, unwanted_uploads
from annotation_site.storage.errors import StorageError
from pssa_core.readers import read_rows
from tests.support.api import ApiProject, demo_project
from tests.support.posts import numbered_posts
from tests.support.services import new_bucket, objects_in, stopped

MEGABYTE = 1 << 20


@pytest.fixture(autouse=True)
def bucket(s3, settings, monkeypatch, own_files):
    variables = new_bucket(s3.url, prefix="a/site")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings.STORAGE_URL = variables["PSSA_STORAGE_URL"]
    settings.STORAGES = settings.STORAGES | {"default": file_storage(settings.STORAGE_URL)}
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    monkeypatch.setattr(sweeping, "_next_s3_sweep_at", 0)
    return variables


def stored_in(bucket, folder):
    return sorted(key for key in objects_in(bucket) if key.startswith(f"a/site/{folder}/"))


def replies_of_s3(operation):
    """Return a list that fills with the size of each reply."""
    sizes = []

    def count(parsed, **details):
        sizes.append(parsed.get("ContentLength"))

    default_storage.bucket.meta.client.meta.events.register(f"after-call.s3.{operation}", count)
    return sizes


def large_table(megabytes):
    row = "とても長い投稿です。".encode() * 30 + b"\n"
    return b"text\n" + row * (megabytes * MEGABYTE // len(row))


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("posts.csv", content)
    return packed.getvalue()


def check_page(client, project):
    client.force_login(project.owner)
    return client.get(f"/projects/{project.id}/posts/check/")


def test_uploads_models_and_labelled_files_are_in_the_bucket_alone(
    bucket, settings, django_capture_on_commit_callbacks
):
    project = demo_project(block_sizes=[60], evaluation_size=0, quality_checks=False)
    training = project.finished(project.post("models"))
    [model] = project.get("models")
    table = "text\n値段を下げてほしい\n".encode()
    labelling = project.finished(project.send(table, "posts.csv", f"models/{model['id']}/files"))

    def download(job):
        return project.client.get(f"/api/jobs/{job['id']}/file/").getvalue()

    assert "値段を下げてほしい".encode() in download(labelling)
    outputs = {objects_in(bucket)[key] for key in stored_in(bucket, "outputs")}
    assert outputs == {download(training), download(labelling)}
    assert not settings.MEDIA_ROOT.exists()
    with django_capture_on_commit_callbacks(execute=True):
        project.client.delete(f"/api/jobs/{training['id']}/")
    assert stored_in(bucket, "outputs") == []


@pytest.mark.parametrize(("name", "pack"), [("posts.csv", bytes), ("posts.zip", zipped)])
def test_the_check_page_downloads_only_the_start_of_a_file(client, name, pack):
    project = ApiProject()
    project.send(pack(large_table(megabytes=20)), name, endpoint="staged")
    downloads = replies_of_s3("GetObject")
    assert "とても長い投稿です。" in check_page(client, project).text
    assert 0 < sum(downloads) < 8 * MEGABYTE


@pytest.mark.parametrize(
    ("name", "content"), [("posts.zip", b"PK"), ("posts.csv.gz", gzip.compress(b"a", mtime=0)[:-4])]
)
def test_the_check_page_still_tells_of_a_damaged_file(client, name, content):
    project = ApiProject()
    project.send(content, name, endpoint="staged")
    assert "壊れて" in check_page(client, project).text


def test_a_file_is_not_called_damaged_when_s3_goes_away_in_its_preview(s3):
    name = default_storage.save("uploads/zip", ContentFile(zipped(b"text\na")))
    with pytest.raises(StorageError), files.open_for_preview(name) as file, stopped(s3):
        next(read_rows(file, "posts.zip"))


def test_a_large_file_is_sent_in_one_request_and_not_kept_in_memory():
    requests = replies_of_s3("PutObject")
    name = default_storage.save("uploads/large", ContentFile(large_table(megabytes=20)))
    assert len(requests) == 1
    with default_storage.open(name) as file:
        assert file.file._rolled


@pytest.mark.causes("StorageError", "Service Unavailable")
def test_requests_get_a_clear_error_and_change_nothing_while_s3_is_away(s3, client):
    project = ApiProject()
    project.send(numbered_posts(3), "first.jsonl", endpoint="staged")
    project.client.raise_request_exception = client.raise_request_exception = False
    with stopped(s3):
        refusal = project.send(numbered_posts(5), "second.jsonl", endpoint="staged")
        assert (refusal.status_code, refusal.json()["error"]) == (
            503,
            "The file storage is not answering. Try again in a moment.",
        )
        assert "ファイルの保存先が応答しません" in check_page(client, project).text
        assert client.get("/health/").json()["storage"] is False
    assert StagedFile.objects.get().name == "first.jsonl"
    assert check_page(client, project).status_code == 200
    assert client.get("/health/").json()["storage"] is True


def test_a_job_waits_for_s3_however_long_it_is_away(s3):
    project = ApiProject()
    job = project.send(numbered_posts(5)).json()["job"]
    with stopped(s3):
        for _ in range(MOST_ATTEMPTS + 1):
            run_job(job)
            Job.objects.update(heard_at="2020-01-01T00:00Z")
            sweep()
    run_job(job)
    assert len(project.pool()) == 5


def test_the_sweep_deletes_old_uploads_that_nothing_waits_for_and_seldom_asks_s3(bucket, monkeypatch):
    project = ApiProject()
    project.send(numbered_posts(3), endpoint="staged")
    project.send(numbered_posts(3))
    wanted = stored_in(bucket, "uploads")
    default_storage.save("uploads/left-behind", ContentFile(b"posts"))
    listings = replies_of_s3("ListObjects")
    sweep()
    asked = len(listings)
    sweep()
    assert len(listings) == asked > 0
    assert len(stored_in(bucket, "uploads")) == 3

    monkeypatch.setattr(unwanted_uploads, "_UNWANTED_FOR", timedelta(0))
    monkeypatch.setattr(sweeping, "_next_s3_sweep_at", 0)
    sweep()
    assert stored_in(bucket, "uploads") == wanted


@pytest.mark.parametrize(
    "url", ["bucket", "s3://", "https://host/bucket", "s3://key:secret@host", "s3://a/../b"]
)
def test_a_bad_url_is_explained_and_not_quoted(url):
    with pytest.raises(SystemExit, match=r"^PSSA_STORAGE_URL must be s3://bucket or") as refusal:
        file_storage(url)
    assert "secret" not in str(refusal.value)


def test_wrong_keys_are_named_at_the_start(monkeypatch):
    monkeypatch.setattr("moto.settings.INITIAL_NO_AUTH_ACTION_COUNT", 0)
    with pytest.raises(SystemExit, match="InvalidAccessKeyId"):
        storage_checks.require_storage()


def test_the_start_warns_of_old_versions_and_of_files_left_in_the_folder(settings, caplog):
    storage_checks.warn_of_copies_that_erasure_misses()
    assert caplog.messages == []
    default_storage.bucket.Versioning().enable()
    (settings.MEDIA_ROOT / "outputs").mkdir(parents=True)
    (settings.MEDIA_ROOT / "outputs/model").touch()
    storage_checks.warn_of_copies_that_erasure_misses()
    assert "old versions" in caplog.text
    assert "are not used" in caplog.text

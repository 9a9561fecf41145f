"""An upload is taken back as if it had never been made."""

import os
from unittest import mock

import pytest

from annotation_site.jobs import lifecycle
from annotation_site.jobs.sweeping import sweep
from annotation_site.models import SeedExample
from pssa_core.errors import InputError
from tests.support import traces
from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER, jsonl, numbered_posts


def upload_ids(project):
    return [each["id"] for each in project.get("imports")]


def test_it_can_be_undone_until_a_post_is_drawn_and_a_later_file_keeps_its_own():
    project = ApiProject(block_sizes=[1])
    project.upload(numbered_posts(3))
    later = project.upload(numbered_posts(3, start=2))
    first, second = upload_ids(project)
    assert project.undo(first).status_code == 204
    assert ([post_id for post_id, _ in project.pool()], project.progress()["pool"]) == (["2", "3", "4"], 3)
    report = project.client.get(f"/api/jobs/{later['id']}/").json()["result"]
    assert (report["kept"], report["dropped"], report["examples"]) == (3, {}, {"duplicate": []})
    assert project.start(posts=0).undo(second).status_code == 400


def test_an_import_and_a_start_during_the_undo_wait_for_it(client):
    project = ApiProject(block_sizes=[5], evaluation_size=0)
    client.force_login(project.owner)
    project.upload(numbered_posts(5))
    project.upload(numbered_posts(2))
    client.post(f"/projects/{project.id}/posts/{upload_ids(project)[0]}/remove/")
    assert (project.pool(), project.post("start").status_code) == ([], 200)
    project.upload(numbered_posts(5))
    assert (len(project.pool()), project.progress()["blocks"][0]["size"]) == (5, 5)


def test_an_undo_that_failed_is_shown_and_can_be_finished(client):
    project = ApiProject()
    client.force_login(project.owner)
    project.upload(numbered_posts(5))
    [upload] = upload_ids(project)
    with mock.patch.object(lifecycle, "delete_batch", side_effect=InputError("It was cancelled.")):
        assert project.undo(upload).status_code == 202
    assert f"/posts/{upload}/remove/" in client.get(f"/projects/{project.id}/posts/").text
    assert project.undo(upload).status_code == 204
    assert "番" not in traces.in_tables().replace("番号", "")


def test_near_duplicates_are_handed_on_unless_they_repeat_something_else():
    project, template = ApiProject(), "春の新生活応援キャンペーンに応募しました。当たりますように{}"
    other = "駅前の新しい喫茶店は珈琲がとても美味しくて店員さんも親切でした{}"
    project.upload(jsonl([{"id": "1", "text": template.format("！")}]))
    texts = [template.format("ね"), template.format("よ"), other.format("！"), other.format("ね")]
    project.upload(
        jsonl({"id": f"b{n}", "text": text} for n, text in enumerate(texts)), drop="near_duplicate"
    )
    project.undo(upload_ids(project)[0])
    assert [post_id for post_id, _ in project.pool()] == ["b0", "b2"]


@pytest.mark.parametrize("use", ["seeds", "checks"])
def test_labels_made_elsewhere_are_handed_on_with_the_later_files_labels(use):
    project = ApiProject()
    for labels in (OTHER, FEELING):
        project.upload(jsonl([{"text": "値段が高い", "labels": labels}] * 2), use=use)
    project.undo(upload_ids(project)[0])
    seeds = list(SeedExample.objects.values_list("labels", flat=True))
    checks = [each["labels"] for each in project.get("checks") if each["text"] == "値段が高い"]
    assert seeds + checks == [FEELING]


def test_a_document_is_handed_on_with_its_context():
    project = ApiProject(by_sentence=True, votes=1, quality_checks=False)
    for name in "12":
        project.upload(
            jsonl([{"id": name, "title": f"題{name}", "text": "朝。昼。", "created_at": "2026-04-03"}])
        )
    project.undo(upload_ids(project)[0])
    items = project.start(posts=0).people(1)[0].work()["items"]
    context = {each["text"]: each["context"] for each in items}["昼。"]
    assert context == {"title": "題2", "date": "2026-04-03", "before": "朝。", "after": ""}


def test_the_sweep_deletes_only_old_uploads_that_nothing_waits_for(own_files, settings):
    project = ApiProject()
    for endpoint in ("imports", "staged"):
        project.send(numbered_posts(1), endpoint=endpoint)
    folder = settings.MEDIA_ROOT / "uploads"
    wanted = set(folder.iterdir())
    (folder / "left by a kill").touch()
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    (arriving := folder / "arriving").touch()
    sweep()
    assert set(folder.iterdir()) == {*wanted, arriving}

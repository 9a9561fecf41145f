import io
import json
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from annotation_site.models import Block, Item, Post
from tests.support.api import ApiProject, demo_project
from tests.support.posts import FEELING, OTHER, demo_file, demo_labels, jsonl

FIXTURES = Path(__file__).parents[2] / "fixtures"


def download(project, name):
    return project.client.get(f"{project.path}/export/{name}").getvalue()


@pytest.mark.parametrize("ids", [True, False])
def test_duplicates_can_be_kept_and_a_second_import_still_adds_nothing(ids):
    project = ApiProject()
    content = jsonl(
        {"text": text, "id": str(n) if ids else None} for n, text in enumerate(["同じ", "同じ", "RT @a: 声"])
    )
    assert [
        project.upload(content, drop=drop)["result"]["kept"]
        for drop in ("duplicate,repost", "", "", "duplicate")
    ] == [1, 2, 0, 0]


def test_dropped_rows_can_be_downloaded_with_their_reasons():
    project = ApiProject()
    project.upload((FIXTURES / "mastodon.json").read_bytes(), "a.json")
    assert [(row["id"], row["reason"], row["text"]) for row in project.export("dropped")] == [
        ("2", "repost", "最高"),
        ("3", "reply", "同感"),
        ("4", "private", ""),
    ]
    assert project.send(b"text\na", "a.csv", drop="everything").status_code == 400


def test_labels_made_elsewhere_teach_the_first_block_and_are_not_paid_for_again():
    rows = list(map(json.loads, demo_file().splitlines()))
    seeds = [
        {"text": row["text"], "label": ["要望"] if row["domain"] == "ホテル" else OTHER} for row in rows[:200]
    ]
    project = ApiProject(budget=20, domains_by="none", evaluation_size=0)
    assert project.upload(jsonl(seeds), use="seeds")["result"]["kept"] == 200
    project.upload(demo_file())
    progress, drawn = project.start(posts=0).progress(), Post.objects.exclude(item=None)
    assert (progress["pool"], progress["labelled"]) == (420, 0)
    assert drawn.filter(domain="ホテル").count() >= 15
    assert not {post.text for post in drawn} & {row["text"] for row in seeds}


def test_labels_made_elsewhere_can_be_check_items_and_must_be_the_projects():
    project = ApiProject()
    result = project.upload((FIXTURES / "label-studio.json").read_bytes(), "a.json", use="checks")["result"]
    assert (result["kept"], result["dropped"], project.known_labels()["駅に着いた"]) == (
        2,
        {"unlabelled": 1},
        OTHER,
    )
    assert (
        "Line 2 has the labels “苦情”"
        in project.upload("本文,ラベル\nあ,苦情".encode(), "a.csv", use="seeds")["error"]
    )


def test_a_block_keeps_its_dictionary(client):
    project = ApiProject(budget=40)
    client.force_login(project.owner)
    client.post(f"/projects/{project.id}/dictionary/edit/", {"entries": "高い\r\n親切"})
    project.start()
    client.post(f"/projects/{project.id}/dictionary/edit/", {"entries": "駅前"})
    assert Block.objects.get().dictionary.entries == ["高い", "親切"]


def test_the_import_command(tmp_path, monkeypatch):
    monkeypatch.setattr("annotation_site.server.database.call_command", lambda *args, **options: None)
    project, path = ApiProject(), tmp_path / "声.csv"
    path.write_bytes("感想\n@a うまい\n".encode("cp932"))
    with pytest.raises(CommandError, match="no column"):
        call_command("import", project.id, path)
    assert (
        json.loads(call_command("import", project.id, path, "--text-column", "感想", "--drop", "repost"))[
            "kept"
        ]
        == 1
    )
    assert project.client.get(f"{project.path}/posts/?q=うまい").json()["count"] == 1


def test_our_exports_read_back():
    texts = ["=1+1", "'-安い\n高い", '①髙い, "店"']
    project = ApiProject(votes=1, block_sizes=[3])
    project.upload(
        jsonl(
            {"id": "1.47872E+18" if n else "0012", "text": text, "created_at": "2026/4/3"}
            for n, text in enumerate(texts)
        )
    )
    project.start(posts=0).people(1)[0].label_all([*FEELING, "要望"])
    for name in ("posts.csv", "posts.xlsx", "posts.jsonl"):
        (other := ApiProject()).upload(download(project, name), name)
        assert other.export("posts") == project.export("posts")
    for name in ("labels.csv", "labels.xlsx", "doccano.jsonl", "label-studio.json", "huggingface.zip"):
        (other := ApiProject()).upload(download(project, name), name, use="checks")
        assert [other.known_labels()[text] for text in texts] == [["感情・批評", "要望"]] * 3
    assert len({line.split(",")[0] for line in download(project, "crowd-kit.csv").decode().splitlines()}) == 4


def test_the_release_holds_no_text_and_the_dataset_tests_on_the_sample():
    project = demo_project(budget=40, evaluation_size=20, name="<b>名前</b>")
    project.post(f"review/{Item.objects.first().pk}", labels=FEELING, example=True)
    release, dataset = (
        zipfile.ZipFile(io.BytesIO(download(project, f"{name}.zip"))) for name in ("release", "huggingface")
    )
    content = "".join(release.read(name).decode() for name in release.namelist())
    assert not any(text in content for text in [*demo_labels(), "作業者0", "<b>"])
    assert all(text in content for text in ("Pool: 420 posts", "the seed 1", "Krippendorff", "demo-"))
    assert [len(dataset.read(f"{split}.jsonl").splitlines()) for split in ("train", "test")] == [40, 20]

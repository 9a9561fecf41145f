import csv
import io

import pytest
from django.core.files.storage import default_storage

from annotation_site.models import Post, Upload
from tests.support.api import ApiProject
from tests.support.posts import BOTH, OTHER, jsonl, numbered_posts

MIXED = """ID,本文
1478720000000000001,ﾊﾟｰｸ最高 https://example.com/1
2,パーク最高 https://example.com/2
3,RT @someone: 最高
4,@someone 最高
5,最高 @someone
6,
,=1+1
1.47872E+18,丸められた
1.47872E+18,これも丸められた
"""


def test_the_report_says_what_was_kept_and_dropped():
    project = ApiProject()
    job = project.upload(MIXED.encode("cp932"), "投稿.csv")
    assert (job["state"], job["progress"], job["error"]) == ("done", 1, None)
    assert [job["result"][name] for name in ("rows", "kept", "rounded_ids")] == [9, 4, 2]
    assert job["result"]["dropped"] == dict.fromkeys(["duplicate", "repost", "reply", "mention", "empty"], 1)
    assert job["result"]["examples"]["reply"] == [{"line": 5, "text": "@someone 最高"}]
    assert [(post["id"], post["text"]) for post in project.export("posts")] == [
        ("1478720000000000001", "ﾊﾟｰｸ最高 https://example.com/1"),
        (f"upload{Upload.objects.get().pk}-line8", "=1+1"),
        ("1.47872E+18", "丸められた"),
        ("1.47872E+18", "これも丸められた"),
    ]


def test_a_file_imported_twice_adds_nothing_but_other_projects_have_their_own_pool():
    project = ApiProject()
    results = [
        owner.upload(numbered_posts(5))["result"]["kept"] for owner in (project, project, ApiProject())
    ]
    assert results == [5, 0, 5]


def test_a_fault_late_in_a_file_leaves_nothing(django_capture_on_commit_callbacks):
    project = ApiProject()
    project.send(numbered_posts(4500) + b"{broken\n")
    stored = Upload.objects.get().file.name
    with django_capture_on_commit_callbacks(execute=True):
        problem = project.progress()["problems"][0]
    assert "Line 4501 is not valid JSON" in problem["message"]
    assert (Post.objects.count(), default_storage.exists(stored)) == (0, False)
    assert project.upload(numbered_posts(4500))["result"]["kept"] == 4500
    assert project.problems() == []


@pytest.mark.parametrize("content", [b"id,text\n", b"\n\n"])
def test_a_file_without_posts_fails(content):
    assert ApiProject().upload(content, "a.csv")["error"] == "The file has no posts."


def test_an_error_is_japanese_by_default():
    project = ApiProject()
    job = project.upload(b"a,b\n1,2\n", "a.csv")["id"]
    error = project.client.get(f"/api/jobs/{job}/", headers={"Accept-Language": ""}).json()["error"]
    assert error.startswith("1行目に「text」という列がありません")


def test_columns_can_be_named():
    project = ApiProject()
    project.upload("感想,店\nうまい,東\n".encode(), "a.csv", text_column="感想", domain_column="店")
    assert [(post["text"], post["domain"]) for post in project.export("posts")] == [("うまい", "東")]


def test_exports():
    project = ApiProject(block_sizes=[1], template="paper")
    project.upload(jsonl([{"id": "007", "text": "=高い\n店", "domain": "東"}]))
    people = project.start(posts=0).people(2)
    people[0].label_all(BOTH)
    assert project.export("labels") == []
    people[1].label_all(BOTH)
    where = {"id": "007", "labels": BOTH, "disputed": False, "block": 1, "stratum": "hit"}
    final = {"text": "=高い\n店", "rare": True, "status": "settled", "domain": "東", "probability": 1}
    final |= {"votes": 2, "counted_answers": 2}
    assert project.export("labels") == [where | final | dict.fromkeys(["confidence", "document", "position"])]
    for row, person in zip(project.export("answers"), people, strict=True):
        assert row.pop("answered_at")
        assert [row.pop(name) for name in ("discarded", "first_labels", "seconds")] == [False, None, None]
        assert row == where | {"annotator": person.details["pseudonym"], "counted": True, "task": "007"}
    assert [row["annotator"] for row in project.export("answers", "?names=1")] == ["作業者0", "作業者1"]

    content = project.client.get(
        f"{project.path}/export/labels.csv", headers={"Accept": "text/csv"}
    ).getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["id"], row["text"], row["labels"], row["disputed"]) == (
        "007",
        "'=高い\n店",
        "感情・批評,要望",
        "false",
    )
    assert project.client.get(f"{project.path}/export/labels.pdf").status_code == 404


def test_an_export_holds_only_its_own_project():
    for project in [ApiProject(votes=1, block_sizes=[size]).start(posts=size + 1) for size in (2, 3)]:
        project.people(1)[0].label_all(OTHER)
    assert [len(project.export(table)) for table in ("posts", "labels", "answers")] == [4, 3, 3]

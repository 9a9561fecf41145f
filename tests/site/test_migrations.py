import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation_site.actions.accounts.sign_in import ensure_manager
from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.models import Check, Document, Item, Post, Project
from tests.support import traces
from tests.support.api import ApiProject, demo_project, run_jobs, token_client
from tests.support.posts import FEELING, REQUEST, jsonl, numbered_posts
from tests.support.result_files import Row, check, code_of

APP = "annotation_site"


@pytest.mark.django_db(transaction=True)
def test_a_project_from_the_first_schema_goes_on():
    executor = MigrationExecutor(connection)
    old = executor.migrate([(APP, "0001_initial")]).apps

    def create(model, **fields):
        return old.get_model(APP, model).objects.create(**fields)

    labels = [{"name": "意見", "rare": True}, {"name": "その他"}]
    own = {
        "project": create(
            "Project", name="旧", labels=labels, seed=1, votes=1, state="paused", target_ratio=1
        )
    }
    upload = create(
        "Upload", **own, job=create("Job", **own, kind="import", state="done"), complete=True, kept=2
    )
    posts = [
        create("Post", **own, upload=upload, source_id=str(n), text="高い", normalized="高い", digest=n)
        for n in (1, 2)
    ]
    stages = [create("Stage", **own, size=1, hit_weight=1, miss_weight=0) for _ in posts]
    block = create("Block", **own, stage=stages[0], number=1, seed=1, size=1, strata={})
    counts = {"probability": 0.5, "votes": 1, "missing": 0, "room": 0}
    create(
        "Item",
        **own,
        **counts,
        block=block,
        post=posts[0],
        stratum="hit",
        state="settled",
        labels=["その他"],
        rare=False,
    )
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    project, manager = Project.objects.get(), ensure_manager("owner")
    project.managers.add(manager)
    client = token_client(issue_token(manager=manager))
    client.post(f"/api/projects/{project.pk}/resume/")
    run_jobs()
    progress = client.get(f"/api/projects/{project.pk}/progress/").json()
    assert (project.plan, progress["labelled"], len(progress["blocks"]), progress["sample_size"]) == (
        "paper",
        1,
        2,
        0,
    )


def go_back_to_the_release():
    """Returns the models as they were at migration 0006."""
    executor = MigrationExecutor(connection)
    [released] = (key for key in executor.loader.graph.nodes if key[0] == APP and key[1].startswith("0006"))
    return executor.migrate([released]).apps


def upgrade():
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


@pytest.mark.django_db(transaction=True)
def test_a_released_project_keeps_its_labels_figures_and_results():
    project = demo_project(budget=60)
    model = project.post("models").json()["id"]
    run_jobs()
    project.finished(project.post(f"models/{model}/apply"))
    project.client.delete(f"{project.path}/models/{model}/")
    project.upload(numbered_posts(30))

    def contents():
        return [
            *map(project.export, ("labels", "answers", "opinions")),
            project.progress(),
            project.get("opinions"),
        ]

    before = contents()
    released = go_back_to_the_release()
    released.get_model(APP, "Check").objects.filter(kind="practice").update(retired=True)
    released.get_model(APP, "Upload").objects.filter(kept=420).update(sampled=True)
    upgrade()
    assert contents() == before
    assert Project.objects.get().plan == "adaptive"
    assert set(Check.objects.values_list("kind", "state")) == {("practice", "retired"), ("check", "live")}


@pytest.mark.django_db(transaction=True)
def test_the_upgrade_marks_the_disputes_that_the_release_missed():
    project = ApiProject(template="paper", block_sizes=[3]).start()
    first, second = project.people(2)
    first.label_all(FEELING)
    for labels in (FEELING, REQUEST, None):
        second.answer(second.take(1)[0], labels)
    before = project.export("labels")
    go_back_to_the_release().get_model(APP, "Item").objects.update(disputed=False)
    upgrade()
    assert (project.export("labels"), Item.objects.filter(disputed=True).count()) == (before, 2)


@pytest.mark.django_db(transaction=True)
def test_a_released_project_keeps_the_approvals_of_every_list():
    project = ApiProject(block_sizes=[20], quota=2, quality_checks=False).start()
    people = project.hire(3)
    first, second = map(code_of, people[:2])
    held = people[2].take()
    names = [person.details["name"] for person in people]

    def row(line, worker, code, link, verdict, reason):
        return {
            "line": line,
            "worker": worker,
            "task": "",
            "code": code,
            "link": link,
            "verdict": verdict,
            "reason": reason,
        }

    lists = go_back_to_the_release().get_model(APP, "Reconciliation").objects
    earlier = [
        row(2, "甲", first, names[0], "approve", "complete"),
        row(3, "乙", first, names[0], "reject", "reused_code"),
        row(4, "丙", "AAAAAAAA", None, "reject", "unknown_code"),
    ]
    later = [
        row(1, "", first, names[0], "check", "claimed_before"),
        row(2, "", second, names[1], "approve", "complete"),
    ]
    lists.create(project_id=project.id, name="結果.csv", rows=earlier)
    lists.create(project_id=project.id, rows=later)
    upgrade()
    project.post(f"annotators/{project.get('links')[0]['annotator']}/suspend")
    assert [(each["worker"], each["link"], each["verdict"]) for each in project.export("payments")] == [
        ("甲", names[0], "approve"),
        ("乙", names[0], "check"),
        ("丙", None, "reject"),
        ("", names[1], "approve"),
    ]
    assert [each["name"] for each in project.get("payments")["lists"]] == ["", "結果.csv"]
    assert check(project, Row(first, "甲"), Row(second, "丁")) == [("approve", "complete")] * 2
    assert (project.get("costs")["spent"]["approved"], people[2].take()) == (300, held)


@pytest.mark.django_db(transaction=True)
def test_a_released_projects_erasures_documents_and_broken_undo_are_taken_over():
    project = ApiProject(by_sentence=True)
    document = {"title": "題", "text": "朝。@a 内緒。@b 極秘。夜。"}
    for post_id in "78":
        project.upload(jsonl([{"id": post_id, **document}]))
    project.upload(numbered_posts(3, start=100), sentences=False)
    project.upload(numbered_posts(2, start=100), sentences=False)
    first, _, broken, _ = (each["id"] for each in project.get("imports"))
    dropped = project.export("dropped")
    released = go_back_to_the_release()

    def rows(model):
        return released.get_model(APP, model).objects

    # What that release left: no document without a post, an erasure of 7#2, and an undo that was killed.
    rows("Document").filter(posts=None).delete()
    rows("DroppedRow").filter(source_id__in=["7#2", "8#2"]).delete()
    rows("RemovedId").create(project_id=project.id, source_id="7#2")
    rows("Upload").filter(pk=broken).update(complete=False, kept=0)
    upgrade()
    run_jobs()
    assert [post_id for post_id, _ in project.pool()] == ["100", "101", "7#1", "7#4"]
    assert project.export("dropped") == [row for row in dropped if row["id"] in ("7#3", "8#1", "8#3", "8#4")]
    assert (
        list(Document.objects.values_list("sentences", flat=True)) == [["朝。", "", "@b 極秘。", "夜。"]] * 2
    )
    assert "内緒" not in traces.in_tables()
    assert project.upload(jsonl([{"id": "7#2", "text": "内緒"}]), sentences=False)["result"]["kept"] == 0
    project.erase("7#3", "8#3")
    assert "極秘" not in traces.in_tables()
    project.undo(first)
    assert set(Post.objects.exclude(document=None).values_list("source_id", "document__title")) == {
        ("8#1", "題"),
        ("8#4", "題"),
    }

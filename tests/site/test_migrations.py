import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation_site.actions.people import ensure_manager, issue_token
from annotation_site.models import Project
from tests.support.api import run_jobs, token_client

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

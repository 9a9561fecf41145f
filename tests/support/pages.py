"""Take a project with default settings through its life, and open everything at each step."""

import re

from django.urls import get_resolver, reverse

from annotation_site.models import Project
from tests.support.api import ApiProject, run_jobs
from tests.support.posts import jsonl, posts_for

TABLES = ["labels", "answers", "posts", "dropped", "payments", "opinions"]
EXPORTS = [f"{table}.csv" for table in TABLES] + ["huggingface.zip", "release.zip"]
NOT_FOR_A_MANAGERS_GET = {"api:work", "api:schema", "health", "sign-in-link", "join"}


def routes(resolver=None, namespace="", parameters=()):
    """Each route's name, and the names of its parameters."""
    for each in (resolver or get_resolver()).url_patterns:
        own = (*parameters, *each.pattern.converters)
        if hasattr(each, "url_patterns"):
            yield from routes(each, f"{each.namespace}:" if each.namespace else namespace, own)
        else:
            yield namespace + each.name, own


def paths_of(project, tokens):
    """Every route whose parameters have values by now."""
    row = Project.objects.get(pk=project.id)
    newest = {"stage_id": row.stages.last(), "model_id": row.trained_models.first(), "project_id": row}
    values = {name: each.pk for name, each in newest.items() if each}
    for name, parameters in routes():
        if name not in NOT_FOR_A_MANAGERS_GET and set(parameters) <= set(values):
            yield reverse(name, kwargs={each: values[each] for each in parameters})
    yield from (f"/work/{token}/" for token in tokens)
    yield from (f"{project.path}/export/{name}" for name in EXPORTS)
    yield from (f"/projects/{project.id}/{page}/?q=の&label=要望" for page in ("opinions", "posts/browse"))


def open_everything(client, project, tokens, state):
    """A live part is refreshed by fetching its page again, so each needs an id to be found by."""
    paths = list(paths_of(project, tokens))
    for language in ("ja", "en"):
        client.cookies["pssa_language"] = language
        for path in paths:
            response = client.get(path)
            assert response.status_code in (200, 302, 405), (state, path)
            content = response.getvalue()
            if response.status_code == 200 and "html" in response["Content-Type"]:
                assert f'<html lang="{language}">'.encode() in content
                assert not re.search(rb"\b(None|nan)\b(?!<)", content), (state, path)
                assert all(b" id=" in tag for tag in re.findall(rb"<[^>]* data-live[^>]*>", content))
        paths = [path for path in paths if not path.startswith("/api/")]


def states_of(project, people, rows):
    """Each is named once the project is in it."""
    truth = {row["text"]: row["labels"] for row in rows}
    yield "empty"
    project.upload(jsonl(rows[:80]))
    project.finished(project.post("preview"))
    project.send(jsonl(rows[80:]), endpoint="staged")
    yield "draft"
    project.post("start")
    assert project.get("progress")["blocks"] == []
    yield "drawing"
    assert len(project.progress()["blocks"]) == 1
    yield "started with no answer"
    project.post("pause")
    yield "paused"
    project.upload(jsonl(rows[80:]))
    project.change(target_ratio=1)  # The paper's plan would end with its first block.
    assert project.post("resume").json() == {"state": "running"}
    while project.get("progress")["blocks"][0]["decision"] is None:
        for person in people:
            person.label(truth.get, 5)
    assert [block["decision"] for block in project.get("progress")["blocks"]] == ["continue"]
    yield "between blocks"
    while sum(person.label_what_is_open(truth) for person in people):
        pass
    assert project.progress()["state"] == "finished"
    model = project.post("models").json()["id"]
    yield "finished, and training"
    run_jobs()
    assert project.finished(project.post(f"models/{model}/apply"))["state"] == "done"
    yield "with a model"


def open_every_page_in_every_state(client, template):
    project = ApiProject(template=template)
    client.force_login(project.owner)
    people = project.people(2)
    tokens = [person.details["token"] for person in (people[0], *project.hire(1))]
    for state in states_of(project, people, posts_for(template, 120)):
        open_everything(client, project, tokens, state)

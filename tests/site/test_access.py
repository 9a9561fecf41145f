import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from annotation_site import urls
from annotation_site.api import urls as api_urls
from annotation_site.links import sign_in_path
from annotation_site.models import Check, Item, Job, Link, Stage, Token, TrainedModel, Upload
from tests.support.api import ApiProject

METHODS = ["GET", "POST", "PATCH", "DELETE"]


def addresses(patterns, namespace, project):
    """Every route under a project, with ids that exist."""
    values = {
        "stage_id": Stage.objects.filter(project=project.id).last().pk,
        "item_id": Item.objects.first().pk,
        "upload_id": Upload.objects.get().pk,
        "annotator_id": project.people(1)[0].details["id"],
        "job_id": Job.objects.first().pk,
        "model_id": TrainedModel.objects.create(project_id=project.id, job=Job.objects.first()).pk,
        "check_id": Check.objects.filter(project=project.id).first().pk,
        "batch_id": project.post("batches", size=1).json()["id"],
        "link_id": Link.objects.get().pk,
        "reviewer_id": project.post("reviewers", name="reviewer").json()["id"],
        "table": "labels",
        "extension": "csv",
    }
    for route in patterns:
        arguments = {name: values[name] for name in route.pattern.converters}
        yield reverse(namespace + route.name, kwargs={"project_id": project.id, **arguments})


def statuses(client, paths):
    return {client.generic(method, path).status_code for path in paths for method in METHODS} - {405}


def test_the_api_refuses_all_but_the_projects_manager():
    project, outsider = ApiProject().start(), ApiProject("outsider")
    work, *paths = addresses(api_urls.project_patterns, "api:", project)
    paths += [f"/api/jobs/{Job.objects.first().pk}/{ending}" for ending in ("", "file/")]
    assert statuses(Client(), [work, *paths, "/api/projects/"]) == {401}
    assert statuses(outsider.client, paths) == {404}
    assert statuses(project.people(1)[0].client, [*paths, "/api/projects/"]) == {403}
    assert statuses(outsider.people(1)[0].client, [work]) == {404}
    assert statuses(project.client, [work]) == {403}
    assert [row["id"] for row in outsider.client.get("/api/projects/").json()] == [outsider.id]


def test_pages_refuse_all_but_the_projects_manager(client):
    project = ApiProject().start()
    paths = list(addresses(urls.project_patterns, "", project))
    assert statuses(project.people(1)[0].client, [*paths, "/"]) == {302}
    client.force_login(ApiProject("outsider").owner)
    assert statuses(client, paths) == {404}


def test_a_stage_cannot_use_another_projects_dictionary():
    dictionary = ApiProject("outsider").send("高い".encode(), "a.txt", "dictionaries").json()["id"]
    assert ApiProject().post("stages", dictionary=dictionary).status_code == 400


def test_a_session_needs_its_csrf_token():
    project, client = ApiProject(), Client(enforce_csrf_checks=True)
    client.force_login(project.owner)
    assert client.get(f"{project.path}/progress/").status_code == 200
    assert client.post(f"{project.path}/start/").status_code == 403


def test_tokens_are_stored_hashed():
    token = ApiProject().people(1)[0].details["token"]
    assert token not in str(list(Token.objects.values()))


def test_a_sign_in_link_works_once_and_lets_a_password_be_set(client):
    path = sign_in_path(ApiProject().owner)
    assert client.get(path, follow=True).request["PATH_INFO"] == "/"
    assert Client().get(path, follow=True).request["PATH_INFO"] == "/login/"
    client.post("/password/", dict.fromkeys(["new_password1", "new_password2"], "くじらと星の長い夜"))
    assert User.objects.get().check_password("くじらと星の長い夜")
    assert "old_password" in client.get("/password/").text


@pytest.mark.parametrize("password", ["", "admin", "owner", "!"])
def test_a_new_manager_has_no_password(client, password):
    ApiProject()
    assert not client.login(username="owner", password=password)

"""Managers, their tokens, and deleting a project."""

from django.apps import apps
from django.contrib.auth.models import User
from django.test import Client

from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.models import Job
from tests.support.api import ApiProject, demo_project, run_jobs, token_client
from tests.support.posts import numbered_posts

PASSWORD = dict.fromkeys(["new_password1", "new_password2"], "くじらと星の長い夜")


def test_a_new_manager_gets_a_link_and_can_be_helped_to_a_new_password(client):
    project = ApiProject()
    added = project.post("managers", name="同僚").json()
    client.post(added["link"])
    assert client.get(f"/projects/{project.id}/").status_code == 200
    (forgetful := Client()).post(project.post(f"managers/{added['id']}/link").json()["link"])
    forgetful.post("/password/", PASSWORD)
    assert Client().login(username="同僚", password=PASSWORD["new_password1"])
    assert client.get("/").status_code == 302


def test_a_link_never_opens_more_than_its_maker_could():
    project = ApiProject()
    User.objects.create_user("stranger")
    stranger, colleague = (project.post("managers", name=name).json() for name in ("stranger", "colleague"))
    ApiProject("colleague")
    assert stranger["link"] is project.post("managers", name="colleague").json()["link"] is None
    assert {project.post(f"managers/{each['id']}/link").status_code for each in (stranger, colleague)} == {
        400
    }
    ApiProject("other").post("reviewers", name="reviewer")
    assert project.post("managers", name="reviewer").status_code == 400


def test_a_removed_manager_loses_the_project_and_their_seat_and_the_last_one_stays(client):
    project = ApiProject()
    added = project.post("managers", name="colleague").json()
    client.post(added["link"])
    seat = client.post(f"/projects/{project.id}/label/")["Location"]
    assert project.client.delete(f"{project.path}/managers/{added['id']}/").status_code == 204
    assert {client.get(path).status_code for path in (seat, f"/projects/{project.id}/")} == {404}
    assert project.client.delete(f"{project.path}/managers/{project.owner.pk}/").status_code == 400


def test_a_token_can_be_revoked(client):
    project = ApiProject()
    made, other = project.client.post("/api/tokens/").json(), issue_token(manager=project.owner)
    assert token_client(made["token"]).get("/api/projects/").status_code == 200
    client.force_login(project.owner)
    client.post("/tokens/", {"revoke": made["id"]})
    assert [token_client(each).get("/api/projects/").status_code for each in (made["token"], other)] == [
        401,
        200,
    ]


def rows():
    tables = apps.get_app_config("annotation_site").get_models()
    return {table.__name__: table.objects.count() for table in (*tables, User)}


def test_deleting_a_project_takes_its_name_and_leaves_nothing(
    settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT, settings.CACHE_DIR = tmp_path / "files", tmp_path / "cache"

    def files():
        return {path for path in tmp_path.rglob("*") if path.is_file()}

    with django_capture_on_commit_callbacks(execute=True):
        kept = ApiProject().start()
    before, files_before = rows(), files()
    with django_capture_on_commit_callbacks(execute=True):
        project = demo_project(budget=40)
    project.finished(model := project.post("models"))
    project.finished(project.post(f"models/{model.json()['id']}/apply"))
    project.post("reviewers", name="reviewer")
    project.post(f"review/{Job.objects.last().project.items.first().pk}/promote")
    [worker] = project.hire(1)
    project.send(numbered_posts(3), endpoint="staged")
    project.send(numbered_posts(3))
    assert {project.client.delete(f"{project.path}/{query}").status_code for query in ("", "?name=試")} == {
        400
    }
    with django_capture_on_commit_callbacks(execute=True):
        assert project.client.delete(f"{project.path}/?name=試験").status_code == 204
        assert (
            project.client.get(f"{project.path}/").status_code,
            worker.client.post(worker.path).status_code,
        ) == (404, 401)
        run_jobs()
    assert rows() == {**before, "Token": before["Token"] + 1}
    assert files() == files_before
    assert kept.people(1)[0].take()

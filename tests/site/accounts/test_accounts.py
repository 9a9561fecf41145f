"""Who gets in: sign-in links, passwords and names."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotation_site.actions.accounts.sign_in import ensure_manager, new_sign_in_path
from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.models import SignInLink
from tests.support import traces
from tests.support.api import ApiProject, token_client

PASSWORD = "くじらと星の長い夜"
NEW_PASSWORD = dict.fromkeys(["new_password1", "new_password2"], PASSWORD)


@pytest.fixture(autouse=True)
def _quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def is_signed_in(client):
    return client.get("/password/").status_code == 200


def signs_in(link):
    (client := Client()).post(link)
    return is_signed_in(client)


def test_only_a_post_from_its_page_spends_a_link_and_only_once(client):
    link, scanner = new_sign_in_path(ApiProject().owner), Client(enforce_csrf_checks=True)
    assert [ask(link).status_code for ask in (scanner.head, scanner.get, scanner.post)] == [200, 200, 403]
    assert not is_signed_in(scanner)
    assert link.split("/")[-2] not in traces.in_tables()
    assert client.post(link, follow=True).request["PATH_INFO"] == "/"
    assert not signs_in(link)
    client.post("/password/", NEW_PASSWORD)
    assert User.objects.get().check_password(PASSWORD)
    assert "old_password" in client.get("/password/").text


@pytest.mark.parametrize(
    "then",
    [
        lambda project, added: ApiProject("colleague"),
        lambda project, added: ApiProject("third").post("managers", name="colleague"),
        lambda project, added: project.client.delete(f"{project.path}/managers/{added['id']}/"),
        lambda project, added: project.client.delete(f"{project.path}/managers/{project.owner.pk}/"),
        lambda project, added: project.post(f"managers/{added['id']}/link"),
        lambda project, added: new_sign_in_path(ensure_manager("colleague")),
        lambda project, added: SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
    ],
    ids=["own project", "third's project", "removed", "maker left", "new link", "server's link", "expired"],
)
def test_a_link_ends(client, then):
    project = ApiProject()
    added = project.post("managers", name="colleague").json()
    assert client.get(added["link"]).status_code == 200
    then(project, added)
    assert (client.get(added["link"]).status_code, signs_in(added["link"])) == (302, False)


def test_a_reviewers_link_ends_when_its_maker_is_removed():
    project = ApiProject()
    first, second = (project.post("reviewers", name=name).json()["link"] for name in "ab")
    assert signs_in(first)
    project.post("managers", name="colleague")
    project.client.delete(f"{project.path}/managers/{project.owner.pk}/")
    assert not signs_in(second)


def test_the_maker_of_a_link_cannot_stay_in_the_account_beside_its_owner():
    project, maker, colleague = ApiProject(), Client(), Client()
    added = project.post("managers", name="colleague").json()
    maker.post(added["link"])
    token = maker.post("/api/tokens/").json()["token"]
    seat = maker.post(f"/projects/{project.id}/label/")["Location"]
    colleague.post(project.post(f"managers/{added['id']}/link").json()["link"])
    assert (is_signed_in(colleague), is_signed_in(maker)) == (True, False)
    assert (token_client(token).get("/api/projects/").status_code, maker.get(seat).status_code) == (401, 404)


def test_a_new_password_ends_the_tokens_and_says_so(client):
    project = ApiProject()
    client.cookies["pssa_language"] = "en"
    client.post(new_sign_in_path(project.owner))
    unused, others = new_sign_in_path(project.owner), issue_token(manager=ensure_manager("other"))
    assert project.client.get("/api/projects/").status_code == 200
    assert "ends your API tokens" in client.get("/password/").text
    assert "API tokens have ended" in client.post("/password/", NEW_PASSWORD, follow=True).text
    assert [each.get("/api/projects/").status_code for each in (project.client, token_client(others))] == [
        401,
        200,
    ]
    assert not signs_in(unused)


@pytest.mark.parametrize(
    ("name", "typed"),
    [("佐藤 花子", "佐藤　花子"), ("佐藤 花子", "佐藤花子"), ("ito", "Ｉto"), ("Émile", "émile")],
)
def test_a_name_is_one_account_however_it_is_typed(client, name, typed):
    project = ApiProject()
    client.post(project.post("managers", name=name).json()["link"])
    client.post("/password/", NEW_PASSWORD)
    assert project.post("managers", name=typed).json()["link"] is None
    assert project.post("reviewers", name=typed).status_code == 400
    assert [each["name"] for each in project.get("managers")] == ["owner", name]
    assert Client().post("/login/", {"username": typed, "password": PASSWORD}).status_code == 302


def test_two_accounts_that_differ_only_in_case_both_open():
    for name in ("ito", "Ito"):
        User.objects.create_user(name, password=name)
    assert {
        Client().post("/login/", {"username": each, "password": each}).status_code for each in ("ito", "Ito")
    } == {302}


@pytest.mark.parametrize("name", ["　", "a\u202eb", "㍿" * 40])
def test_a_name_that_cannot_be_shown_is_refused(name):
    assert ApiProject().post("managers", name=name).status_code == 400


@pytest.mark.parametrize("password", ["", "admin", "owner", "!"])
def test_a_new_manager_has_no_password(client, password):
    ApiProject()
    assert not client.login(username="owner", password=password)

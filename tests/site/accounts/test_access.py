"""Every route against every role."""

from collections import Counter

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import reverse

from annotation_site.actions.accounts.sign_in import ensure_manager
from annotation_site.actions.pool.erasure_preview import preview_ids
from annotation_site.models import Batch, Project, Reviewer, Token
from annotation_site.web import rate_limits
from tests.support.api import ApiProject, demo_project, token_client
from tests.support.pages import routes

ACCOUNTS = {"owner", "teammate", "removed teammate", "reviewer", "outsider"}
ROLES = {"stranger", "annotator", *ACCOUNTS}
MANAGERS = {"owner", "teammate"}
LET_IN = {
    # The first three have their credential in the address.
    "work join sign-in-link login language health api:schema": ROLES,
    "logout projects password tokens api:projects api:tokens": ACCOUNTS,
    "new-project": ACCOUNTS - {"reviewer"},
    "api:token": {"owner"},
    "api:work": {"annotator"},
    "review ruled rule-on-check api:review api:ruling api:doubtful-checks api:check-ruling": {
        *MANAGERS,
        "reviewer",
    },
    """dashboard start pilot pause resume stop retry posts check-file pool edit-dictionary remove-upload
    annotators label-myself hiring issue revoke-batch rehearse payment quality resting retire promote log
    exports settings managers delete plan prepare preview new-stage stage dictionary models model apply
    experiment remove-job opinions overrule overrule-link merge undo-merge api:claim api:merges api:merge
    api:project api:start api:pilot api:pause api:resume api:stop api:retry api:stages api:stage api:imports
    api:upload api:staged api:posts api:removals api:dictionaries api:export api:annotators api:annotator
    api:suspend api:reinstate api:discard api:restore api:agreement api:checks api:resting api:check
    api:promote api:reviewers api:reviewer api:managers api:manager api:let-in api:log api:batches api:batch
    api:links api:link api:rehearsal api:costs api:payments api:progress api:preview api:models api:model
    api:apply api:score api:label-file api:opinions api:experiments api:job api:job-file erase
    erasure""": MANAGERS,
}


@pytest.fixture
def cast():
    """A client for each role, and a value for each parameter of a route."""
    project = demo_project(budget=40)
    project.finished(project.post("models"))
    row, person = Project.objects.get(), project.people(1)[0]
    project.post("reviewers", name="reviewer")
    _, removed = (project.post("managers", name=name).json() for name in ("teammate", "removed"))
    project.client.delete(f"{project.path}/managers/{removed['id']}/")
    project.hire(2)
    project.post("payments", codes="AAAAAAAA")
    merge = project.post("merges", annotators=[each["annotator"] for each in project.get("links")]).json()
    outsider = ApiProject("outsider")
    clients = {"stranger": Client, "annotator": lambda: token_client(person.details["token"])}
    for role, user in {
        "reviewer": ensure_manager("reviewer"),
        "owner": project.owner,
        "teammate": ensure_manager("teammate"),
        "removed teammate": ensure_manager("removed"),
        "outsider": outsider.owner,
    }.items():
        clients[role] = lambda user=user: (client := Client()).force_login(user) or client
    model, batch = row.trained_models.get(), Batch.objects.get()
    Batch.objects.update(shared_digest=Token.digest_of(person.details["token"]))
    values = {
        **{"project_id": row.pk, "stage_id": row.stages.create(size=1, hit_weight=1, miss_weight=1).pk},
        **{
            "item_id": row.items.first().pk,
            "upload_id": row.uploads.get().pk,
            "check_id": row.checks.first().pk,
        },
        **{"annotator_id": person.details["id"], "reviewer_id": Reviewer.objects.get().pk},
        **{
            "model_id": model.pk,
            "job_id": model.job_id,
            "batch_id": batch.pk,
            "link_id": batch.links.first().pk,
            "claim_id": row.claims.get().pk,
            "merge_id": merge["id"],
        },
        **{"manager_id": project.owner.pk, "token_id": Token.objects.get(manager=project.owner).pk},
        **{"token": person.details["token"], "table": "labels", "extension": "csv"},
    }
    return clients, values, outsider


def gets_in(make_client, path):
    """By any method. Whatever it does is undone."""
    for method in ["GET", "POST", "PATCH", "DELETE"]:
        rate_limits.counts.reset()
        with transaction.atomic():
            response = make_client().generic(method, path)
            transaction.set_rollback(True)
        asked_to_sign_in = response.get("Location", "").startswith("/login/?next=")
        if response.status_code not in (401, 403, 404, 405) and not asked_to_sign_in:
            return True
    return False


def test_every_route_lets_in_the_roles_listed_for_it(cast):
    clients, values, _ = cast
    found = {}
    preview = preview_ids(Project.objects.get(pk=values["project_id"]), ["1"], None)
    for name, parameters in routes():
        own = {**values, "job_id": preview.pk} if name == "erasure" else values
        path = reverse(name, kwargs={each: own[each] for each in parameters})
        found[name] = {role for role in ROLES if gets_in(clients[role], path)}
    assert found == {name: roles for names, roles in LET_IN.items() for name in names.split()}


def test_nothing_can_be_reached_through_another_project(cast):
    clients, values, outsider = cast
    values["project_id"] = outsider.id
    for name, parameters in routes():
        path = reverse(name, kwargs={each: values[each] for each in parameters})
        if "project_id" in parameters and any(each.endswith("_id") for each in parameters[1:]):
            assert not gets_in(clients["outsider"], path), name
    assert not gets_in(clients["annotator"], f"{outsider.path}/work/")
    assert [row["id"] for row in outsider.client.get("/api/projects/").json()] == [outsider.id]
    assert clients["reviewer"]().post("/api/projects/", {"name": "mine"}).status_code == 403


def test_wrong_links_are_limited_and_right_ones_from_the_same_address_are_not(client):
    [person] = ApiProject().people(1)
    assert Counter(client.get(f"/work/{number}/").status_code for number in range(32)) == {404: 30, 429: 2}
    assert [client.get(path).status_code for path in ("/join/a/", "/login/1/a/")] == [429, 429]
    refusal = token_client("guess").post(person.path)
    assert (refusal.status_code, set(refusal.json())) == (429, {"error", "fields"})
    assert client.get("/work/a/", REMOTE_ADDR="192.0.2.1").status_code == 404
    assert {client.get(person.details["link"]).status_code for _ in range(40)} == {200}
    assert person.work()["state"] == "wait"


def test_wrong_passwords_are_limited_without_locking_out_others(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    for name in ("a", "b"):
        User.objects.create_user(name, password="right")

    def sign_in(name, password, address="192.0.2.1"):
        return (
            Client()
            .post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address)
            .status_code
        )

    assert [sign_in(name, "wrong") for name in ("a", "ａ", " a", "a", "a", "a")] == [*[200] * 5, 429]
    assert (sign_in("a", "right"), sign_in("a", "right", "192.0.2.2")) == (429, 302)
    assert {sign_in("b", "right") for _ in range(8)} == {302}
    assert [sign_in("b", "wrong", f"198.51.100.{number}") for number in range(51)][-2:] == [200, 429]


def test_pages_allow_only_their_own_scripts(client):
    policy = client.get("/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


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

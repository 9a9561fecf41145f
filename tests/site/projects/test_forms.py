"""Forms that are sent twice, or from a tab that has been open for a while."""

import pytest
from django.utils import timezone

from annotation_site.models import Annotator, Project, Stage, Submission
from tests.support.api import ApiProject
from tests.support.forms import OpenForm


@pytest.fixture
def project(client):
    project = ApiProject(template="paper")
    project.page = f"/projects/{project.id}"
    client.force_login(project.owner)
    return project


def saved(project):
    return project.client.get(f"{project.path}/").json()


def test_a_form_that_is_sent_twice_is_carried_out_once(client, project):
    for model, path, field, typed in (
        (Project, "/projects/new/", "budget", {"name": "新"}),
        (Stage, f"{project.page}/stages/new/", "size", {}),
    ):
        before, form = model.objects.count(), OpenForm(client, path, field)
        assert form.send(**typed).url == form.send(**typed).url
        assert model.objects.count() == before + 1


def test_links_that_are_asked_for_twice_are_made_once(client, project):
    form = OpenForm(client, f"{project.page}/crowd/", "size")
    statuses = [client.post(f"{project.page}/crowd/links/", form.values).status_code for _ in range(2)]
    assert (statuses, len(project.get("batches"))) == ([200, 409], 1)

    form = OpenForm(client, f"{project.page}/annotators/", "names")
    values = form.values | {"names": "甲"}
    assert [client.post(form.path, values).status_code for _ in range(2)] == [200, 409]
    assert Annotator.objects.filter(name="甲").count() == 1


def test_the_same_form_counts_again_from_a_new_page_or_after_a_while(client, project):
    for _ in range(2):
        form = OpenForm(client, f"{project.page}/stages/new/", "size")
        form.send()
    Submission.objects.update(expires_at=timezone.now())
    form.send()
    assert Stage.objects.count() == 3 + 3


def test_an_older_tab_saves_only_what_was_changed_in_it(client, project):
    older, newer = (OpenForm(client, f"{project.page}/settings/", "guideline") for _ in range(2))
    newer.send(guideline="新しい基準", **{"labels-0-description": "新しい定義"})
    assert older.send(name="別名").status_code == 302
    now = saved(project)
    assert (now["name"], now["guideline"], now["labels"][0]["description"]) == (
        "別名",
        "新しい基準",
        "新しい定義",
    )


@pytest.mark.parametrize(
    ("page", "field", "first", "second"),
    [
        ("settings", "guideline", "先の基準", "後の基準"),
        ("plan", "target_ratio", "0.25", "0.75"),
        ("crowd", "contact", "先の連絡先", "後の連絡先"),
        ("stages/{stage}", "size", "123", "456"),
        ("dictionary/edit", "entries", "先の語", "後の語"),
    ],
)
def test_a_value_that_was_changed_in_both_tabs_is_shown_before_it_is_replaced(
    client, project, page, field, first, second
):
    path = f"{project.page}/{page.format(stage=Stage.objects.first().pk)}/"
    older, newer = OpenForm(client, path, field), OpenForm(client, path, field)
    assert newer.send(**{field: first}).status_code == 302
    refusal = older.send(**{field: second})
    assert (first in refusal.text, older.values[field]) == (True, [second])
    assert OpenForm(client, path, field).values[field] == [first]
    assert older.send().status_code == 302
    assert OpenForm(client, path, field).values[field] == [second]

"""The pages and the API accept and refuse the same settings, and the actions refuse them too."""

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction

from annotation_site.actions.projects.settings import update_project
from annotation_site.actions.projects.stages import update_stage
from annotation_site.models import Project, Stage
from tests.support.api import ApiProject
from tests.support.forms import OpenForm

ACCEPTED, REFUSED = True, False
OTHER = {"name": "その他"}


def label(name="意見", **more):
    return {"labels": [{"name": name, "rare": True, **more}, OTHER]}


def labels(count):
    return {"labels": [*({"name": f"意見{number}", "rare": True} for number in range(count - 1)), OTHER]}


def domains(*names, keywords=("宿",)):
    return {"domain_keywords": [{"name": name, "keywords": list(keywords)} for name in names]}


def words(count):
    return [f"語{number}" for number in range(count)]


# Each limit has the last value that it accepts, and the first that it refuses.
SETTINGS = [
    (ACCEPTED, {"name": "名" * 200, "votes": 10, "guideline": "基" * 20_000, "seed": 2**31 - 1}),
    (ACCEPTED, label("名" * 40, description="定" * 2000, examples="例" * 4000)),
    (ACCEPTED, labels(12)),
    (ACCEPTED, domains("名" * 200, keywords=["語" * 200] * 60)),
    (REFUSED, {"name": "名" * 201}),
    (REFUSED, {"name": ""}),
    (REFUSED, {"votes": 11}),
    (REFUSED, {"guideline": "基" * 20_001}),
    (REFUSED, {"seed": 2**31}),
    (REFUSED, {"consensus": "lottery"}),
    (REFUSED, {"domains_by": "keywords"}),
    (REFUSED, label("名" * 41)),
    (REFUSED, label("")),
    (REFUSED, label("甲,乙")),
    (REFUSED, label("その他")),
    (REFUSED, label(rare=False)),
    (REFUSED, label(description="定" * 2001)),
    (REFUSED, label(examples="例" * 4001)),
    (REFUSED, labels(13)),
    (REFUSED, domains("名" * 201)),
    (REFUSED, domains("宿", "宿")),
    (REFUSED, domains("宿", keywords=["語" * 201])),
    (REFUSED, domains("宿", keywords=[""] * 2)),
]
PLANS = [
    (ACCEPTED, {"budget": 100_000, "target_ratio": 1, "evaluation_size": 100_000, "seed_words": words(200)}),
    (REFUSED, {"budget": 100_001}),
    (REFUSED, {"budget": 0}),
    (REFUSED, {"budget": None}),
    (REFUSED, {"target_ratio": 0}),
    (REFUSED, {"evaluation_size": 100_001}),
    (REFUSED, {"seed_words": words(201)}),
    (REFUSED, {"seed_words": ["語" * 201]}),
    (REFUSED, {"seed_words": ["[品詞]"]}),
]
NEW_PROJECTS = [
    (ACCEPTED, {"template": "paper", "budget": 100_000}),
    (REFUSED, {"template": "paper", "budget": 100_001}),
    (REFUSED, {"budget": 0}),
    (REFUSED, {"template": "unknown"}),
]
STAGES = [
    (ACCEPTED, {"size": 100_000, "hit_weight": 1000, "miss_weight": 0, "parts_of_speech": ["動詞"]}),
    (ACCEPTED, {"filters": [], "patterns": words(200)}),
    (REFUSED, {"size": 100_001}),
    (REFUSED, {"hit_weight": 0}),
    (REFUSED, {"min_length": 10_001}),
    (REFUSED, {"filters": []}),
    (REFUSED, {"filters": ["unknown"]}),
    (REFUSED, {"parts_of_speech": ["品詞"]}),
    (REFUSED, {"patterns": words(201)}),
    (REFUSED, {"patterns": ["[品詞]"]}),
]


def as_typed(settings):
    """Return the settings as a page's form sends them."""
    typed = {}
    for name, value in settings.items():
        if name == "labels":
            typed |= as_formset(
                "labels", value, blank={"description": "", "examples": "", "rare": "", "alone": ""}
            )
        elif name == "domain_keywords":
            typed |= as_formset(
                "domains", [{**row, "keywords": "、".join(row["keywords"])} for row in value], blank={}
            )
        elif name in ("seed_words", "patterns"):
            typed[name] = "\r\n".join(value)
        else:
            typed[name] = "" if value is None else value
    return typed


def as_formset(prefix, rows, blank):
    typed = {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": 0}
    for number, row in enumerate(rows):
        typed |= {f"{prefix}-{number}-{name}": value for name, value in (blank | row).items()}
    return typed


def is_accepted(send, settings):
    """Whatever is saved is undone, so that each way in starts from the same project."""
    with transaction.atomic():
        try:
            accepted = send(settings)
        except ValidationError:
            accepted = False
        transaction.set_rollback(True)
    return accepted


def assert_verdicts(cases, **ways_in):
    for expected, settings in cases:
        verdicts = {name: is_accepted(send, settings) for name, send in ways_in.items()}
        assert verdicts == dict.fromkeys(ways_in, expected), str(settings)[:200]


def by_page(client, path, field):
    shown = OpenForm(client, path, field).values
    return lambda settings: client.post(path, shown | as_typed(settings)).status_code == 302


def by_api(send, path):
    return lambda settings: send(path, settings, format="json").status_code in (200, 201)


def signed_in(client, **settings):
    project = ApiProject(**settings)
    client.force_login(project.owner)
    return project


@pytest.mark.parametrize(
    ("page", "field", "cases"), [("settings", "guideline", SETTINGS), ("plan", "budget", PLANS)]
)
def test_a_projects_settings(client, page, field, cases):
    project = signed_in(client)
    assert_verdicts(
        cases,
        page=by_page(client, f"/projects/{project.id}/{page}/", field),
        api=by_api(project.client.patch, f"{project.path}/"),
        action=lambda settings: bool(update_project(Project.objects.get(), **settings)),
    )


def test_a_new_project(client):
    project = signed_in(client)
    assert_verdicts(
        [(expected, {"name": "新", **settings}) for expected, settings in NEW_PROJECTS],
        page=by_page(client, "/projects/new/", "budget"),
        api=by_api(project.client.post, "/api/projects/"),
    )


def test_a_stage(client):
    project = signed_in(client, template="paper")
    stage = Stage.objects.first()
    assert_verdicts(
        STAGES,
        page=by_page(client, f"/projects/{project.id}/stages/{stage.pk}/", "size"),
        api=by_api(project.client.patch, f"{project.path}/stages/{stage.pk}/"),
        action=lambda settings: bool(update_stage(stage, **settings)),
    )


def test_examples_that_rulings_made_too_long_do_not_block_another_setting():
    project = ApiProject()
    saved = Project.objects.get()
    saved.labels[0]["examples"] = "例" * 4001
    saved.save()
    assert project.change(name="別名").status_code == 200

import pytest

from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER, REQUEST


@pytest.fixture
def project():
    """Its 45 posts are all disputed."""
    project = ApiProject(block_sizes=[45], evaluation_size=0, quality_checks=False).start()
    for person, labels in zip(project.people(3), (FEELING, OTHER, REQUEST), strict=True):
        person.label_all(labels)
    return project


def test_the_next_page_passes_over_nothing_after_rulings(client, project):
    client.force_login(project.owner)
    path, query, seen = f"/projects/{project.id}/review/", "", []
    waiting = [row["item"] for row in project.get("review")]
    for _ in range(3):
        page = client.get(path + query).context
        seen += [item.pk for item, _ in page["rows"]]
        for item, _ in page["rows"][1:]:
            project.post(f"review/{item.pk}", labels=OTHER)
        query = page["next_page"]
    assert (seen, len(seen), query) == (waiting, 45, "")
    first = client.get(f"{path}ruled/").context
    second = client.get(f"{path}ruled/{first['next_page']}").context
    ruled = [item for number, item in enumerate(waiting) if number % 20]
    assert [item.pk for item, _ in first["rows"] + second["rows"]] == ruled[::-1][:40]


@pytest.mark.parametrize("ruling", [{"labels": OTHER, "example": True}, {"exclude": True}])
def test_rulings_are_listed_with_the_latest_first_and_can_be_undone(project, ruling):
    def contents():
        return project.get("review"), project.export("labels"), project.client.get(f"{project.path}/").json()

    before = contents()
    items = [before[0][at]["item"] for at in (1, 0, 2)]
    for item in items:
        project.post(f"review/{item}", **ruling)
    assert [row["item"] for row in project.client.get(f"{project.path}/review/?ruled=1").json()] == items[
        ::-1
    ]
    for item in items * 2:
        assert project.client.delete(f"{project.path}/review/{item}/").status_code == 204
    assert contents() == before


def test_the_log_has_invitations_and_new_links_and_names_leaving_out(client, project):
    client.force_login(project.owner)
    annotator = project.get("annotators")[0]
    client.post(f"/projects/{project.id}/annotators/", {"renew": annotator["id"]})
    project.post(f"review/{project.get('review')[0]['item']}", exclude=True)
    entries = [(entry["action"], entry["actor"]) for entry in project.get("log")["results"]]
    assert entries[:5] == [("ruled", "owner"), ("renewed", "owner"), *[("invited", "owner")] * 3]
    assert "ラベル: 対象外にする" in client.get(f"/projects/{project.id}/log/").text

import pytest

from tests.support.api import ApiProject
from tests.support.posts import OTHER
from tests.support.result_files import Row, check, code_of


def start(**settings):
    return ApiProject(block_sizes=[20], quota=5, evaluation_size=0, quality_checks=False, **settings).start()


def contents(project):
    people = [
        (each["id"], each["answer_count"], each["suspension"], each["discarded"])
        for each in project.get("annotators")
    ]
    return people, project.export("answers"), project.export("labels")


def test_a_result_file_only_proposes_a_merge_whose_effect_is_seen_first_and_can_be_undone():
    project = start()
    codes = list(map(code_of, project.hire(2)))
    before = contents(project)
    assert check(project, *(Row(code, "甲") for code in codes)) == [("approve", "complete")] * 2
    [proposal] = project.get("merges")["proposed"]
    effect = project.post("merges", annotators=proposal["annotators"], preview=True).json()
    assert (effect["before"], effect["after"]) == (
        {"labelled": 5, "answers": 10},
        {"labelled": 0, "answers": 5},
    )
    assert contents(project) == before

    merge = project.post("merges", annotators=proposal["annotators"]).json()["id"]
    assert (project.progress()["labelled"], len(project.get("annotators"))) == (0, 1)
    assert project.get("merges")["proposed"] == []
    assert project.post("merges", annotators=proposal["annotators"]).status_code == 400
    for _ in range(2):
        project.client.delete(f"{project.path}/merges/{merge}/")
        assert contents(project) == before


@pytest.mark.parametrize("honest_answers", [3, 5])
def test_a_merge_with_a_discarded_worker_is_one_log_entry_and_is_undone_whole(client, honest_answers):
    """Whoever has answered more goes on, so each of the two is tried in that role."""
    project = start(votes=1)
    careless, honest = project.hire(2)
    careless.label(lambda text: OTHER, 4)
    honest.label(lambda text: OTHER, honest_answers)
    one, other = (link["annotator"] for link in project.get("links"))
    project.post(f"annotators/{one}/discard")
    before, logged = contents(project), len(project.get("log")["results"])
    client.force_login(project.owner)
    page = f"/projects/{project.id}/approval/merge/?one={one}&other={other}"
    assert "もう一方の回答もすべて除外されます" in client.get(page).text
    client.post(page)
    assert project.progress()["labelled"] == 0
    assert [entry["action"] for entry in project.get("log")["results"][:-logged]] == ["merged"]
    honest.work()
    [merge] = project.get("merges")["made"]
    client.post(f"/projects/{project.id}/approval/merges/{merge['id']}/undo/")
    assert contents(project) == before
    assert honest.work()["state"] == ("open" if honest_answers < 5 else "finished")


def test_a_contested_code_proposes_nothing():
    project = start()
    own, copied = map(code_of, project.hire(2))
    check(project, Row(own, "甲"), Row(copied, "甲"), Row(copied, "乙"))
    assert project.get("merges") == {"proposed": [], "made": []}


def test_two_people_who_share_a_browser_can_be_parted_for_good(client):
    project = start()
    people = project.hire(2)
    for person in people:
        client.get(person.details["link"])
        person.label(lambda text: OTHER, 3)
    [merge] = project.get("merges")["made"]
    project.client.delete(f"{project.path}/merges/{merge['id']}/")
    for person in people:
        client.get(person.details["link"])
    assert [each["answer_count"] for each in project.get("annotators")] == [3, 3]
    assert [row["annotator"] for row in project.export("answers")] == [
        f"A{merge[name]}" for name in ("kept", "gone") for _ in range(3)
    ]


def test_a_browser_does_not_merge_an_honest_worker_into_a_discarded_one(client):
    project = start(votes=1)
    careless, honest = project.hire(2)
    client.get(careless.details["link"])
    for person in (careless, honest):
        person.label(lambda text: OTHER, 3)
    project.post(f"annotators/{project.get('links')[0]['annotator']}/discard")
    assert "data-token" in client.get(honest.details["link"]).text
    assert (project.progress()["labelled"], project.get("merges")["made"]) == (3, [])

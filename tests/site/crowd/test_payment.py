"""Paid links: their quota, their code and their cost."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation_site.models import Link
from tests.support.api import ApiProject
from tests.support.posts import OTHER
from tests.support.result_files import code_of, verdicts


@pytest.fixture
def project():
    return ApiProject(block_sizes=[20], quota=5, price=100, evaluation_size=0, quality_checks=False).start()


def pause(project, number=0):
    path = f"annotators/{project.get('links')[number]['annotator']}"
    project.post(f"{path}/suspend")
    return path


def test_a_link_ends_at_its_quota_and_late_answers_count(project):
    project.change(votes=1)
    [late], [other] = project.hire(1), project.people(1)
    held = late.take(20)
    assert (len(held), late.work()["link"]) == (5, {"done": 0, "quota": 5, "code": None})
    late.details["id"] = project.get("links")[0]["annotator"]
    late.fall_silent(minutes=1)
    other.label_all(OTHER)
    reply = late.work(*({"item": item, "labels": OTHER} for item in held))
    assert (reply["state"], reply["reason"], reply["link"]["done"]) == ("finished", "quota", 5)
    assert verdicts(project.post("payments", codes=reply["link"]["code"])) == [("approve", "complete")]


def test_a_worker_with_nothing_to_do_can_wait_or_take_a_code():
    project = ApiProject(block_sizes=[3], quota=5, quality_checks=False).start()
    [person] = project.hire(1)
    assert person.work(finish=True)["link"]["code"] is code_of(person) is None
    code = person.work(finish=True)["link"]["code"]
    assert verdicts(project.post("payments", codes=code)) == [("check", "unfinished")]


def test_no_answer_earns_no_code(project):
    [person] = project.hire(1)
    project.post("pause")
    assert person.work(finish=True)["link"]["code"] is None
    project.post("stop")
    assert (person.work()["state"], person.work()["link"]["code"]) == ("finished", None)


def test_the_cost_is_what_is_approved_and_what_waits_by_its_share(project):
    finished, stopped, _unused = project.hire(3)
    project.post("payments", codes=code_of(finished))
    stopped.label(lambda text: OTHER, 1)
    pause(project, 1)
    [row] = project.post("payments", codes=code_of(stopped)).json()["results"]

    def figures():
        spent = project.get("costs")["spent"]
        return [spent[name] for name in ("approved", "waiting", "yen", "most")]

    assert figures() == [100, 20, 120, 300]
    project.post(f"payments/{row['id']}", verdict="approve")
    assert figures() == [200, 0, 200, 300]
    project.post(f"payments/{row['id']}", verdict="reject")
    assert figures() == [100, 0, 100, 200]


def test_a_paused_worker_leaves_another_link_unused(client, project):
    first, second = project.hire(2)
    client.get(first.details["link"])
    first.label(lambda text: OTHER, 1)
    pause(project)
    page = client.get(second.details["link"]).text
    assert "このリンクは未使用のまま" in page
    assert "data-token" not in page
    assert project.get("links")[1]["opened_at"] is None
    assert verdicts(project.post("payments", codes=code_of(second))) == [("approve", "complete")]


def test_a_link_that_was_open_when_its_worker_was_paused_gives_no_code(client, project):
    first, second = project.hire(2)
    for person in (first, second):
        client.get(person.details["link"])
        person.take()
    first.label(lambda text: OTHER, 1)
    pause(project)
    assert [bool(code_of(person)) for person in (first, second)] == [True, False]


def test_reinstating_lets_a_worker_finish_a_link_whose_code_was_checked(project):
    [person] = project.hire(1)
    person.label(lambda text: OTHER, 2)
    path = pause(project)
    assert verdicts(project.post("payments", codes=code_of(person))) == [("check", "failed_checks")]
    project.post(f"{path}/reinstate")
    assert (person.work()["state"], project.export("payments")[0]["reason"]) == ("open", "unfinished")
    code_of(person)
    assert [row["verdict"] for row in project.export("payments")] == ["approve"]


def test_reinstating_says_so_if_no_link_is_left_to_work_by(client, project):
    [person] = project.hire(1)
    code = code_of(person)
    pause(project)
    assert verdicts(project.post("payments", codes=code)) == [("check", "failed_checks")]
    client.force_login(project.owner)
    form = {"reinstate": project.get("links")[0]["annotator"]}
    assert (
        "別のリンクが必要です" in client.post(f"/projects/{project.id}/annotators/", form, follow=True).text
    )
    assert [row["verdict"] for row in project.export("payments")] == ["approve"]


def test_two_links_of_one_person_hold_different_posts_and_each_is_credited(client, project):
    people = project.hire(2)
    for person in people:
        client.get(person.details["link"])
    held = [person.take() for person in people]
    assert len({*held[0], *held[1]}) == 10
    people[0].work(release=True)
    assert people[1].take() == held[1]
    replies = [
        person.work(*({"item": item, "labels": OTHER} for item in own))
        for person, own in zip(people, held, strict=True)
    ]
    assert [(reply["link"]["done"], reply["reason"]) for reply in replies] == [(5, "quota")] * 2


def test_a_link_takes_over_the_posts_of_its_workers_other_link_once_that_is_silent(client):
    project = ApiProject(block_sizes=[3], votes=1, evaluation_size=0, quality_checks=False).start()
    left_open, in_use = project.hire(2)
    client.get(left_open.details["link"])
    client.get(in_use.details["link"])
    held = left_open.take()
    assert (len(held), in_use.take()) == (3, [])
    Link.objects.update(seen_at="2020-01-01T00:00Z")
    assert in_use.take() == held


def test_a_second_link_in_one_browser_continues_the_same_annotator(client, project):
    for person in project.hire(2):
        client.get(person.details["link"])
        assert code_of(person)
    rows = project.export("answers")
    assert (len({row["id"] for row in rows}), len({row["annotator"] for row in rows})) == (10, 1)


def test_the_cap_holds_and_revoking_unused_links_makes_room(project):
    project.change(cap=350)
    begun, unused = project.hire(2)
    begun.take()
    assert "room for 1 more" in project.post("batches", size=2).json()["error"]
    project.client.delete(f"{project.path}/batches/{project.get('batches')[0]['id']}/")
    assert unused.client.post(unused.path).status_code == 401
    assert code_of(begun)
    assert project.post("batches", size=2).status_code == 201


def test_the_page_fills_the_platforms_template_and_warns_of_a_local_address(client, project, settings):
    client.force_login(project.owner)
    page, form = f"/projects/{project.id}/crowd/", {"platform": "lancers", "size": 2}
    for address, warned in (
        ("http://192.168.1.5:8000", True),
        ("http://pssa.local", True),
        ("https://pssa.example.com", False),
    ):
        settings.PUBLIC_URL = address
        assert ('id="unreachable"' in client.get(page).text) == warned
    picker = client.post(
        f"{page}links/", {**form, "template": SimpleUploadedFile("t.csv", b"title,address\nA,\n")}
    ).text
    assert project.get("links") == []
    content = re.search('name="content" value="(.*?)"', picker)[1]
    filled = client.post(f"{page}links/", {**form, "content": content, "column": "address"}).text
    assert re.fullmatch(r"title,address\r\n(A,https://pssa\.example\.com/work/\w{40}/\r\n){2}", filled)

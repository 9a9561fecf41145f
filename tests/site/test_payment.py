import re
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.support.api import ApiProject, Person
from tests.support.posts import OTHER


@pytest.fixture
def project():
    return ApiProject(block_sizes=[20], quota=5, price=100, evaluation_size=0, quality_checks=False).start()


def code_of(person):
    return person.label(lambda text: OTHER, 99)["link"]["code"]


def verdicts(response):
    return [(row["verdict"], row["reason"]) for row in response.json()["results"]]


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


def test_each_code_gets_its_verdict_and_the_same_file_the_same_ones(project):
    people = project.hire(4)
    good, failed, unclaimed = map(code_of, people[:3])
    project.post(f"annotators/{project.get('links')[1]['annotator']}/discard")
    wide = good.lower().translate({code: code + 0xFEE0 for code in range(33, 127)})
    content = f"作業ID,作業者,コード\n1,甲,{wide}\n2,乙,{failed}\n3,丙,{good}\n4,丁,AAAAAAAA\n".encode(
        "cp932"
    )
    for _ in range(2):
        response = project.send(content, "結果.csv", "payments")
        assert verdicts(response) == [
            ("approve", "complete"),
            ("check", "failed_checks"),
            ("reject", "reused_code"),
            ("reject", "unknown_code"),
        ]
    assert [link["name"] for link in response.json()["unclaimed"]] == [people[2].details["name"]]
    assert verdicts(project.send(f"作業ID,コード\n9,{good}\n".encode(), "a.csv", "payments")) == [
        ("reject", "reused_code")
    ]
    assert verdicts(project.post("payments", codes=f"{good}\n{unclaimed}")) == [
        ("check", "claimed_before"),
        ("approve", "complete"),
    ]
    assert [row["verdict"] for row in project.export("payments")] == ["check", "approve"]
    assert project.get("costs")["spent"]["yen"] == 300


def test_links_that_the_platform_shows_to_be_one_workers_vote_once(project):
    codes = list(map(code_of, project.hire(2)))
    assert project.progress()["labelled"] == 5
    response = project.send(f"作業者,コード\n甲,{codes[0]}\n甲,{codes[1]}\n".encode(), "a.csv", "payments")
    assert verdicts(response) == [("approve", "complete")] * 2
    assert (
        project.progress()["labelled"],
        len(project.get("annotators")),
        len(project.export("answers")),
    ) == (0, 1, 10)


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


def test_prolific_shares_one_link_and_knows_who_comes_back(project):
    assert (
        project.post("batches", platform="prolific", size=1, completion_url="javascript:alert(1)").status_code
        == 400
    )
    done = "https://app.prolific.com/submissions/complete?cc=C1"
    [shared] = project.post("batches", platform="prolific", size=1, completion_url=done).json()["links"]
    path, participant = urlsplit(shared["link"]).path, "5f" * 12
    first, again = (Client().get(path, {"PROLIFIC_PID": participant}).url for _ in range(2))
    assert [
        Client().get(path, {"PROLIFIC_PID": each}).status_code for each in ("6e" * 12, "{{%PROLIFIC_PID%}}")
    ] == [400, 400]
    assert done in Client().get(first).text
    assert code_of(Person(project, details={"token": again.split("/")[2]}))
    result = f"Submission id,Participant id,Completion code\ns1,{participant},C1\n".encode()
    assert verdicts(project.send(result, "prolific.csv", "payments")) == [("approve", "complete")]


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

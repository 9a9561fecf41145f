"""Each crowd platform, from the links that it is given to the result file that it gives back."""

import csv
import io
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F
from django.test import Client

from annotation_site.models import Link
from tests.support.api import ApiProject, Person
from tests.support.posts import OTHER
from tests.support.result_files import code_of, mistyped, table, verdicts

DONE = "https://app.prolific.com/submissions/complete?cc=C1NQ7XYZ"
PROLIFIC_COLUMNS = [
    "Submission id",
    "Participant id",
    "Status",
    "Started at",
    "Time taken",
    "Completion code",
]


@pytest.fixture
def project():
    return ApiProject(block_sizes=[30], quota=4, price=100, evaluation_size=0).start()


def crowdworks(tasks, codes):
    header = ["作業ID", "作業者", "作業者ページURL", "承認日時", "url", "1. 完了コード"]
    rows = [
        [9000 + at, f"髙橋{at}", f"https://example.com/public/employees/{at}", "", task["url"], code]
        for at, (task, code) in enumerate(zip(tasks, codes, strict=True))
    ]
    return table(header, rows, encoding="cp932")


def lancers(tasks, codes):
    rows = [
        [700 + at, f"lancer{at}", task["url"], code]
        for at, (task, code) in enumerate(zip(tasks, codes, strict=True))
    ]
    return table(["TaskID", "ランサー", "url", "完了コード"], rows, encoding="utf-8-sig")


def yahoo(tasks, codes):
    """It names the link by the question's id, and does not repeat its address."""
    rows = [
        [next(iter(task.values())), f"u{at}", code]
        for at, (task, code) in enumerate(zip(tasks, codes, strict=True))
    ]
    return table(["設問ID", "ユーザーID", "回答"], rows, "\t", "cp932")


@pytest.mark.parametrize("platform", [crowdworks, lancers, yahoo])
def test_from_the_file_of_links_to_the_result_file(client, project, platform):
    client.force_login(project.owner)
    content = client.post(
        f"/projects/{project.id}/crowd/links/", {"platform": platform.__name__, "size": 3}
    ).content
    tasks = list(
        csv.DictReader(io.StringIO(content.decode("cp932")), delimiter="\t" if platform is yahoo else ",")
    )
    codes = []
    for task in tasks[1:]:
        assert Client().get(task["url"]).status_code == 200
        codes.append(code_of(Person(project, details={"token": task["url"].split("/")[-2]})))
    results = platform(tasks, [codes[0], codes[0].lower(), mistyped(codes[1])])
    assert verdicts(project.send(results, "結果.csv", "payments")) == [
        ("reject", "reused_code"),
        ("approve", "complete"),
        ("check", "mistyped"),
    ]


class Study:
    def __init__(self, project, size=1):
        self.project = project
        [shared] = project.post("batches", platform="prolific", size=size, completion_url=DONE).json()[
            "links"
        ]
        self.path = urlsplit(shared["link"]).path

    def arrive(self, participant, browser=None, submission="5e"):
        query = {"PROLIFIC_PID": participant * 12, "STUDY_ID": "ab" * 12, "SESSION_ID": submission * 12}
        return (browser or Client()).get(self.path, query, follow=True)

    def begin(self, *arguments, **options):
        return Person(self.project, details={"token": self.arrive(*arguments, **options).context["token"]})

    def check(self, *submissions):
        rows = [
            [task * 12, participant * 12, status, "2027-01-05T01:00:00Z", 300, "C1NQ7XYZ"]
            for task, participant, status in submissions
        ]
        return verdicts(self.project.send(table(PROLIFIC_COLUMNS, rows), "prolific_export.csv", "payments"))


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("", "Give the completion URL"),
        ("http://app.prolific.com/?cc=1", "must start with https://"),
        ("javascript:alert(1)", "valid URL"),
    ],
)
def test_a_completion_url_is_refused_with_its_reason(project, url, words):
    assert words in project.post("batches", platform="prolific", size=1, completion_url=url).json()["error"]


def test_the_completion_code_is_sent_only_once_it_is_earned(project):
    study = Study(project)
    assert "C1NQ7XYZ" not in study.arrive("5f").text
    unfinished = study.begin("5f").label(lambda text: OTHER, 1)
    assert (unfinished["state"], "C1NQ7XYZ" in str(unfinished)) == ("open", False)
    assert study.begin("5f").label(lambda text: OTHER, 3)["link"]["completion_url"] == DONE
    assert study.check(("5e", "5f", "AWAITING REVIEW")) == [("approve", "complete")]
    assert Client().get(study.path, {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}).status_code == 400


def test_a_failed_practice_is_returned_and_frees_its_place(project):
    study = Study(project)
    person = study.begin("5f")
    person.see_checks = True
    reply = person.label(lambda text: OTHER, 16)
    assert (reply["suspension"], reply["link"]) == ("practice", {"done": 0, "quota": 4, "code": None})
    assert study.arrive("6e").status_code == 200
    assert "停止されています" in Study(project).arrive("5f").text


@pytest.mark.parametrize("how", ["closes the page", "falls silent", "is revoked", "returns it"])
def test_a_place_comes_free_for_the_replacement(project, how):
    study = Study(project)
    first = study.begin("5f")
    first.label(lambda text: OTHER, 1)
    waiting = study.arrive("6e")
    assert (waiting.status_code, waiting["Refresh"]) == (409, "10")
    if how == "closes the page":
        first.work(release=True)
    elif how == "falls silent":
        Link.objects.update(seen_at=F("seen_at") - timedelta(seconds=61))
    elif how == "is revoked":
        project.client.delete(f"{project.path}/links/{project.get('links')[0]['id']}/")
    else:
        assert study.check(("5e", "5f", "RETURNED")) == [("reject", "returned")]
    assert code_of(study.begin("6e"))
    assert study.arrive("7d").status_code == 400
    assert project.get("costs")["committed"] == (100 if how == "returns it" else 200)


def test_finished_work_that_timed_out_waits_for_the_manager_and_a_later_status_is_taken_up(project):
    study = Study(project)
    code_of(study.begin("5f"))
    assert study.check(("5e", "5f", "TIMED-OUT"), ("6a", "6b", "RETURNED")) == [
        ("check", "returned"),
        ("reject", "returned"),
    ]
    assert study.check(("5e", "5f", "APPROVED")) == [("approve", "complete")]


def test_a_participant_who_has_not_come_yet_is_not_rejected(client, project):
    study = Study(project, size=3)
    code_of(study.begin("5f"))
    rows = [("5e", "5f", "AWAITING REVIEW"), ("6a", "6b", "ACTIVE"), ("7a", "7b", "AWAITING REVIEW")]
    assert [verdict for verdict, _ in study.check(*rows)] == ["approve", "check", "reject"]
    client.force_login(project.owner)
    assert client.get(f"/projects/{project.id}/approval/").text.count("調査のリンクを開いていません") == 2
    code_of(study.begin("6b", submission="6a"))
    assert study.check(("6a", "6b", "AWAITING REVIEW")) == [("approve", "complete")]
    assert len(project.export("payments")) == 3


def test_two_participants_in_one_browser_are_two_annotators(project):
    study, browser = Study(project, size=2), Client()
    code_of(study.begin("5f", browser))
    assert 'id="introduction"' in study.arrive("6e", browser).text
    second = study.begin("6e", browser)
    assert second.send({})["items"][0]["practice"]
    assert len(project.get("annotators")) == 2


def test_a_participant_of_two_studies_is_paid_for_the_link_of_the_submission(project):
    earlier, later = Study(project), Study(project)
    earlier.begin("5f", submission="1a").label(lambda text: OTHER, 1)
    code_of(later.begin("5f", submission="2b"))
    assert later.check(("2b", "5f", "AWAITING REVIEW")) == [("approve", "complete")]
    assert earlier.check(("1a", "5f", "AWAITING REVIEW")) == [("check", "unfinished")]

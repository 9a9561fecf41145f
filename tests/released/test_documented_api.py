"""Every call in the released docs/api.md answers with its status and its documented fields.

The one field left out is `claim` of `links/`, whose removal is in the changelog.
"""

import csv
import io
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.api import ApiProject, Person, run_jobs
from tests.support.posts import FEELING, OTHER, REQUEST, demo_file, demo_labels

pytestmark = pytest.mark.django_db

POSTS = b"\n".join(demo_file().splitlines()[:60])
SMALL_PLAN = {"template": "paper", "block_sizes": [40], "evaluation_size": 0, "quality_checks": False}
SETTINGS = {
    "name": "Opinions",
    "guideline": "意見を選びます。",
    "labels": [
        {"name": "要望", "rare": True, "alone": False, "description": "頼み", "examples": "直して"},
        {"name": "その他", "rare": False, "alone": True, "description": "残り", "examples": ""},
    ],
    "votes": 3,
    "target_ratio": 0.4,
    "seed": 7,
    "budget": 2000,
    "seed_words": ["値段〜高い"],
    "evaluation_size": 10,
    "quality_checks": False,
    "consensus": "dawid-skene",
    "recheck": True,
    "notice": "お知らせ",
    "contact": "連絡先",
    "quota": 20,
    "price": 100,
    "cap": 5000,
    "pilot_size": 5,
    "use_encoder": False,
    "by_sentence": True,
    "domains_by": "keywords",
    "domain_keywords": [{"name": "食事", "keywords": ["うどん"]}],
}
STAGE = {
    "size": 5,
    "filters": ["dictionary", "requests", "reasons", "future", "learned"],
    "patterns": ["〜てほしい"],
    "combine": "all",
    "dictionary": None,
    "matching": "base_form",
    "parts_of_speech": ["形容詞"],
    "min_length": 10,
    "hit_weight": 3,
    "miss_weight": 1,
}
EXPORT_COLUMNS = {
    "labels": "id text labels rare status disputed block stratum domain probability confidence "
    "document position",
    "answers": "id task annotator labels counted disputed block stratum discarded first_labels "
    "seconds answered_at",
    "posts": "id text domain created_at",
    "dropped": "file line reason id text",
    "payments": "line worker task code verdict reason annotator link done quota",
    "opinions": "id text labels score domain created_at",
}
OTHER_EXPORTS = ["doccano.jsonl", "label-studio.json", "crowd-kit.csv", "huggingface.zip", "release.zip"]


class Project(ApiProject):
    def call(self, line, status=200, **body):
        """Return the answer to a line such as "GET progress/". A path is the project's, unless absolute."""
        method, _, path = line.partition(" ")
        if not path.startswith("/"):
            path = f"{self.path}/{path}"
        send = getattr(self.client, method.lower())
        response = send(path, body or None, format="multipart" if "file" in body else "json")
        assert response.status_code == status, (line, response.getvalue())
        is_json = response.get("Content-Type") == "application/json"
        if is_json and not response.streaming:
            return response.json()
        return response.getvalue()

    def result(self, line, **body):
        """Return the result of the job that the call starts."""
        job_id = self.call(line, 202, **body)["job"]
        run_jobs()
        job = self.call(f"GET /api/jobs/{job_id}/")
        assert_fields(job, "state progress seconds_left result error")
        assert job["state"] == "done", job["error"]
        return job["result"]


def assert_fields(answer, names):
    assert answer.keys() >= set(names.split())


def text_file(name, text):
    return SimpleUploadedFile(name, text.encode())


def started(**settings):
    project = Project(**SMALL_PLAN | settings)
    project.upload(POSTS)
    return project.start(posts=0)


def label_truly(person):
    items = person.work(want=200)["items"]
    return person.work(*({"item": each["item"], "labels": demo_labels()[each["text"]]} for each in items))


def test_projects_and_their_settings():
    project = Project(template="adaptive")
    for template in ("adaptive", "paper", "future"):
        made = project.call("POST /api/projects/", 201, name=template, template=template, block_sizes=[9, 9])
        assert_fields(made, "id plan stages")
    made = project.call("POST /api/projects/", 201, **SETTINGS)
    assert made.items() >= SETTINGS.items()
    assert made["id"] in [each["id"] for each in project.call("GET /api/projects/")]

    project.call("PATCH ", **SETTINGS)
    assert project.call("GET ").items() >= SETTINGS.items()
    assert_fields(project.call("PATCH ", 400, votes=0), "error fields")
    project.call("DELETE ?name=Opinions", 204)
    project.call("GET ", 404)


def test_tokens_managers_reviewers_and_the_schema():
    project = Project()
    token = project.call("POST /api/tokens/", 201)
    assert_fields(token, "id token")
    assert token["id"] in [each["id"] for each in project.call("GET /api/tokens/")]
    project.call(f"DELETE /api/tokens/{token['id']}/", 204)

    manager = project.call("POST managers/", 201, name="second")
    assert "/login/" in manager["link"]
    assert len(project.call("GET managers/")) == 2
    assert "/login/" in project.call(f"POST managers/{manager['id']}/link/", 201)["link"]
    project.call(f"DELETE managers/{manager['id']}/", 204)

    reviewer = project.call("POST reviewers/", 201, name="third")
    assert "/login/" in reviewer["link"]
    project.call(f"DELETE reviewers/{reviewer['id']}/", 204)

    assert_fields(project.call("GET log/?page=1")["results"][0], "at actor action details")
    assert "openapi" in project.call("GET /api/schema/")


def test_the_pool():
    project = Project()
    file = text_file("posts.csv", "a,b,c,d\n値段が高い,1,店,2026-01-02\n駅に着いた,2,駅,2026-01-03\n")
    columns = {"text_column": "a", "id_column": "b", "domain_column": "c", "date_column": "d"}
    options = {"drop": "repost,near_duplicate", "keyword_cap": 5, "sentences": "false", "use": "pool"}
    report = project.result("POST imports/", file=file, **columns, **options)
    assert_fields(report, "rows kept dropped examples rounded_ids unread_dates")
    assert report["kept"] == 2

    found = project.call("GET posts/?q=値段&page=1")
    assert_fields(found, "count pages results")
    assert [post["id"] for post in found["results"]] == ["1"]
    assert_fields(project.result("POST removals/", ids=["1", "9"]), "removed unknown")

    [upload] = project.call("GET imports/")
    assert project.undo(upload["id"]).status_code == 204
    assert_fields(project.call("POST imports/", 202, file=text_file("more.txt", "雨だ")), "job upload")


def test_the_plan_and_its_controls():
    project = Project(**SMALL_PLAN)
    project.upload(POSTS)
    assert_fields(project.call("POST dictionaries/", 201, file=text_file("words.txt", "高い")), "id entries")
    stage = project.call("POST stages/", 201, **STAGE)
    assert stage.items() >= STAGE.items()
    assert project.call(f"PATCH stages/{stage['id']}/", size=6)["size"] == 6
    project.call(f"DELETE stages/{stage['id']}/", 204)

    preview = project.result("POST preview/")
    assert_fields(preview, "filters shortfalls useful noisy")
    assert_fields(preview["filters"][0], "share sample")

    controls = [("pilot", "running"), ("pause", "paused"), ("start", "running"), ("retry", "running")]
    for control, state in [*controls, ("stop", "finished"), ("resume", "running")]:
        assert project.call(f"POST {control}/")["state"] == state


def test_labelling_review_and_annotators():
    project = started(votes=1)
    invited = project.call("POST annotators/", 201, name="A")
    assert_fields(invited, "id token link")
    person = Person(project, details=invited)
    first, second, third = person.take(3)
    reply = person.work(
        {"item": first, "labels": REQUEST, "revision": 3, "seconds": 2.5},
        {"item": second, "skip": True, "flag": "unsure", "comment": "難しい"},
        {"item": third, "labels": ["no such label"]},
        progress=True,
    )
    assert_fields(reply, "state reason items rejected answered block left")
    assert_fields(reply["items"][0], "item text")
    assert reply["rejected"] == [{"item": third, "reason": "invalid_labels"}]
    person.work(want=0, release=True)

    [flagged] = project.call("GET review/")
    assert_fields(flagged, "item answers flags")
    project.call(f"POST review/{flagged['item']}/", 204, exclude=True)
    project.call(f"POST review/{flagged['item']}/", 204, labels=FEELING, example=True)
    assert project.call(f"POST review/{flagged['item']}/promote/", 201)["labels"] == FEELING

    assert_fields(project.call("GET annotators/")[0], "seconds checks checks_right agreement")
    for decision in ("suspend", "discard", "restore", "reinstate"):
        project.call(f"POST annotators/{invited['id']}/{decision}/", 204)
    project.call(f"DELETE annotators/{invited['id']}/", 204)


def test_checks_and_practice():
    project = started(quality_checks=True)
    check = project.call("POST checks/", 201, text="雨だ", labels=OTHER, kind="check", explanation="事実")
    assert check in project.call("GET checks/")
    project.call(f"DELETE checks/{check['id']}/", 204)

    person = Person(project, "A")
    practice = person.send({"want": 1})["items"][0]
    assert practice["practice"]
    reply = person.send({"answers": [{"item": practice["item"], "labels": OTHER}]})
    assert_fields(reply["feedback"][0], "right labels explanation")


def test_paid_links():
    project = started(quota=2)
    batch = project.call("POST batches/", 201, size=3, platform="lancers")
    assert_fields(batch, "links reachable")
    worker = Person(project, details=batch["links"][0])
    link = worker.label(demo_labels().get, 2)["link"]
    assert_fields(link, "done quota code")

    for claims in ({"codes": link["code"]}, {"file": text_file("codes.csv", f"code\n{link['code']}\n")}):
        payments = project.call("POST payments/", **claims)
        assert_fields(payments, "results unclaimed")
        assert_fields(payments["results"][0], "verdict reason")
    costs = project.call("GET costs/")
    assert_fields(costs, "needed committed spent")
    assert_fields(costs["needed"], "answers links yen")
    assert_fields(costs["spent"], "yen per_opinion")

    project.call(f"DELETE links/{project.call('GET links/')[-1]['id']}/", 204)
    project.call(f"DELETE batches/{project.call('GET batches/')[0]['id']}/", 204)
    project.call("POST batches/", 201, size=1, platform="prolific", completion_url="https://example.com/done")
    assert "/work/" in project.call("POST rehearsal/", 201)["link"]


@pytest.fixture
def labelled():
    project = started()
    for person in project.people(2):
        label_truly(person)
    return project


def test_progress_and_agreement(labelled):
    progress = labelled.call("GET progress/")
    assert_fields(progress, "state reason ratio positives labelled strata domains labels blocks")
    assert_fields(progress, "sample_size sample_labelled gain labels_saved prevalence forecast reachable")
    assert_fields(progress, "target_ratio pool items seconds_left problems")
    assert_fields(progress["strata"]["hit"], "ratio positives labelled")
    [block] = progress["blocks"]
    assert_fields(block, "number size seed ratio cumulative_ratio decision decision_ratio strata")
    assert_fields(block["strata"]["hit"], "available wanted taken")
    assert_fields(labelled.call("GET agreement/")[0], "block rare labels")


def test_exports(labelled):
    for table, columns in EXPORT_COLUMNS.items():
        content = labelled.call(f"GET export/{table}.csv").decode("utf-8-sig")
        assert set(next(csv.reader(io.StringIO(content)))) >= set(columns.split())
    for table, extension in product(EXPORT_COLUMNS, ["jsonl", "xlsx"]):
        labelled.call(f"GET export/{table}.{extension}")
    for name in OTHER_EXPORTS:
        assert labelled.call(f"GET export/{name}")
    assert "作業者0".encode() in labelled.call("GET export/answers.csv?names=1")


def test_models(labelled):
    model = labelled.call("POST models/", 202, kind="paper", form="normal", carry=True)
    path = f"models/{model['id']}/"
    run_jobs()
    assert_fields(labelled.call(f"GET {path}"), "state record evaluation")
    assert [each["id"] for each in labelled.call("GET models/")] == [model["id"]]
    assert labelled.call(f"GET /api/jobs/{model['job']}/file/").startswith(b"PK")

    [scored] = labelled.call(f"POST {path}score/", texts=["値段が高い"])["results"]
    assert_fields(scored, "score positive labels label_scores")
    labelled.result(f"POST {path}files/", file=text_file("posts.csv", "a\n値段が高い\n"), text_column="a")

    labelled.result(f"POST {path}apply/")
    assert_fields(labelled.call("GET opinions/?page=1"), "count pages results volume")
    query = "q=の&label=要望&domain=ホテル&since=2026-01-01&until=2026-12-31&score=0.5"
    labelled.call(f"GET opinions/?{query}")
    labelled.call(f"GET export/opinions.jsonl?{query}")
    labelled.call(f"DELETE {path}", 204)

    experiment = labelled.call("POST experiments/", 202)
    labelled.call(f"DELETE /api/jobs/{experiment['job']}/", 204)

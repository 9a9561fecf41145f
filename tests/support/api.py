"""Call the API in this process, and play the worker by running queued jobs."""

import json
from datetime import timedelta
from unittest import mock

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from rest_framework.test import APIClient

from annotation_site.actions.accounts.sign_in import ensure_manager
from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.actions.labelling.references import Reference
from annotation_site.api.labelling import disguise
from annotation_site.jobs.runner import run_job
from annotation_site.models import Annotator, Job, Project
from tests.support.posts import demo_file, demo_labels, numbered_posts
from tests.support.schema import check_reply
from tests.support.screening import past_the_checks


def run_jobs():
    while job := Job.objects.filter(state="queued").order_by("id").first():
        run_job(job.pk)


class CheckingClient(APIClient):
    """It fails the test if a reply differs from the API's schema."""

    def request(self, **request):
        response = super().request(**request)
        check_reply(response)
        return response


def token_client(token):
    return CheckingClient(headers={"Authorization": f"Token {token}", "Accept-Language": "en"})


class Person:
    """Unless they `see_checks`, they get the built-in practice and check items right by themselves."""

    def __init__(self, project, name="", details=None, see_checks=False):
        self.details = details or project.post("annotators", name=name).json()
        self.client, self.path = token_client(self.details["token"]), f"{project.path}/work/"
        self.see_checks = see_checks

    def send(self, body):
        response = self.client.post(self.path, body, format="json")
        assert response.status_code == 200, response.content
        return response.json()

    def work(self, *answers, want=10, **more):
        body = {"answers": answers, "want": want, **more}
        return self.send(body) if self.see_checks else past_the_checks(self.send, body)

    def take(self, want=10):
        return [item["item"] for item in self.work(want=want)["items"]]

    def answer(self, item, labels, **more):
        return self.work({"item": item, "labels": labels, "skip": labels is None, **more}, want=0)

    def label_all(self, labels):
        while items := self.take(200):
            self.work(*({"item": item, "labels": labels, "skip": labels is None} for item in items), want=0)

    def label(self, choose, count, **more):
        """One at a time, by the text. Returns the last reply."""
        reply = self.work(want=1)
        for _ in range(count):
            for each in reply["items"]:
                reply = self.work({"item": each["item"], "labels": choose(each["text"]), **more}, want=1)
        return reply

    def label_what_is_open(self, truth):
        """Returns the number of answers."""
        run_jobs()
        items = self.work(want=200)["items"]
        self.work(*({"item": each["item"], "labels": truth[each["text"]]} for each in items), want=0)
        return len(items)

    def fall_silent(self, **duration):
        since = timedelta(**duration)
        Annotator.objects.filter(pk=self.details["id"]).update(
            seen_at=F("seen_at") - since, invited_at=F("invited_at") - since
        )


class ApiProject:
    def __init__(self, owner="owner", **settings):
        self.owner = ensure_manager(owner)
        self.client = token_client(issue_token(manager=self.owner))
        settings = {"name": "試験", "seed": 1, **settings}
        self.id = self.client.post("/api/projects/", settings, format="json").json()["id"]
        self.path = f"/api/projects/{self.id}"

    def post(self, endpoint, **body):
        return self.client.post(f"{self.path}/{endpoint}/", body, format="json")

    def get(self, endpoint):
        return self.client.get(f"{self.path}/{endpoint}/").json()

    def change(self, **settings):
        return self.client.patch(f"{self.path}/", settings, format="json")

    def send(self, content, name="posts.jsonl", endpoint="imports", **fields):
        return self.client.post(
            f"{self.path}/{endpoint}/", {"file": SimpleUploadedFile(name, content), **fields}
        )

    def upload(self, *file, **fields):
        return self.finished(self.send(*file, **fields))

    def finished(self, response):
        run_jobs()
        return self.client.get(f"/api/jobs/{response.json()['job']}/").json()

    def undo(self, upload_id):
        """The reply waits for the job, so the worker runs meanwhile."""
        with mock.patch("annotation_site.jobs.lifecycle._pause", run_jobs):
            return self.client.delete(f"{self.path}/imports/{upload_id}/")

    def erase(self, *ids, **more):
        """Returns the report."""
        return self.finished(self.post("removals", ids=ids, **more))["result"]

    def pool(self):
        return sorted((row["id"], row["text"]) for row in self.export("posts"))

    def start(self, posts=60):
        if posts:
            self.upload(numbered_posts(posts))
        assert self.post("start").status_code == 200
        run_jobs()
        return self

    def shown(self, item):
        return disguise.shown(Project.objects.get(pk=self.id).disguise_key, Reference(item))

    def people(self, count, **habits):
        return [Person(self, f"作業者{number}", **habits) for number in range(count)]

    def label_truly(self, truth=None):
        """Two people who agree, block after block. The `truth` is the demo's, unless one is given."""
        people = self.people(2)
        while sum(person.label_what_is_open(truth or demo_labels()) for person in people):
            pass
        return self

    def hire(self, count):
        return [Person(self, details=link) for link in self.post("batches", size=count).json()["links"]]

    def known_labels(self):
        return {check["text"]: check["labels"] for check in self.get("checks")}

    def export(self, table, query=""):
        content = self.client.get(f"{self.path}/export/{table}.jsonl{query}").getvalue()
        return [json.loads(line) for line in content.splitlines()]

    def progress(self):
        run_jobs()
        return self.get("progress")

    def problems(self):
        return [problem["code"] for problem in self.get("progress")["problems"]]


def demo_project(**settings):
    """Run to its end on the demo's posts and labels."""
    project = ApiProject(**settings)
    project.upload(demo_file())
    return project.start(posts=0).label_truly()

"""The API calls that the benchmarks share. They run against a site that is already running."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import requests


def site_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--token", required=True, help="from `pssa token NAME`")
    return parser


class Client:
    def __init__(self, base: str, token: str) -> None:
        self.base = base
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Token {token}"

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.session.request(method, self.base + path, **options)
        response.raise_for_status()
        return response

    def get(self, path: str) -> Any:
        return self.call("GET", path).json()

    def post(self, path: str, **body: Any) -> Any:
        return self.call("POST", path, json=body).json()


class Project(Client):
    def __init__(self, url: str, token: str, **settings: Any) -> None:
        self.api = Client(f"{url}/api/", token)
        settings = {
            "name": "benchmark",
            "template": "paper",
            "evaluation_size": 0,
            "quality_checks": False,
            **settings,
        }
        self.id = self.api.post("projects/", **settings)["id"]
        super().__init__(f"{url}/api/projects/{self.id}/", token)

    def send(self, endpoint: str, path: Path) -> Any:
        with path.open("rb") as file:
            return self.call("POST", endpoint, files={"file": file}).json()

    def import_posts(self, path: Path) -> Any:
        return self.wait_for(self.send("imports/", path))

    def wait_for(self, accepted: dict[str, Any]) -> Any:
        while (job := self.api.get(f"jobs/{accepted['job']}/"))["state"] != "done":
            if job["error"]:
                raise SystemExit(job["error"])
            time.sleep(0.1)
        return job["result"]

    def export(self, table: str) -> list[dict[str, Any]]:
        return list(map(json.loads, self.call("GET", f"export/{table}.jsonl").content.splitlines()))

    def annotator(self, name: str) -> Client:
        return Client(self.base, self.post("annotators/", name=name)["token"])


def next_items(annotator: Client, answers: list[dict[str, Any]], want: int) -> list[dict[str, Any]]:
    """Send answers, wait through any gap between blocks, and return the items, or none at the end."""
    while (reply := annotator.post("work/", answers=answers, want=want))["state"] == "wait":
        answers = []
        time.sleep(0.1)
    return list(reply["items"])

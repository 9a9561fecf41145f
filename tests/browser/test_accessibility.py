"""Every page, empty and full, at both widths."""

import os
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.posts import FEELING, demo_file, demo_labels
from tests.support.services import program, wait_for
from tests.support.site import RemoteProject, label_until_finished

AXE = "axe-core@4.14.1"
PAGES = """. posts/ posts/check/ posts/browse/ plan/ dictionary/edit/ annotators/ crowd/ approval/
quality/ review/ review/ruled/ models/ opinions/ export/ settings/ managers/ log/ delete/"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run([program("npm"), "install", "--silent", "--no-audit", "--prefix", folder, AXE], check=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")


def full_project(manager):
    project = RemoteProject(manager, budget=120, evaluation_size=40, votes=1)
    project.post("start")
    person = project.annotator("作業者")
    item = wait_for(lambda: person.post("/work/", json={"want": 1}).json()["items"])[0]["item"]
    person.post("/work/", json={"answers": [{"item": item, "labels": FEELING, "flag": "unsure"}], "want": 0})
    label_until_finished([person], demo_labels().get, want=50)

    def finished(name):
        answer = project.post(name).json()
        wait_for(lambda: manager.get(f"/jobs/{answer['job']}/").json()["state"] == "done")
        return answer

    model = finished("models")["id"]
    finished(f"models/{model}/apply")
    finished("preview")
    project.post("batches", json={"size": 2})
    project.post("payments", json={"codes": "ABCD-EFGH"})
    project.post("staged", files={"file": ("posts.jsonl", demo_file())})
    return project, f"models/{model}/"


@pytest.mark.causes("/nothing/", "/work/wrong/")
def test_no_page_has_a_serious_fault_or_overflows_a_phone(axe, site, manager, signed_in):
    empty = manager.post("/projects/", json={"name": "空", "template": "paper"}).json()["id"]
    full, model = full_project(manager)
    running = RemoteProject(manager)
    running.post("start")
    manager.patch(f"{running.path}/", json={"guideline": "書き直した基準"})
    paths = [
        *("/", "/projects/new/", "/password/", "/tokens/", "/login/", "/nothing/", "/work/wrong/"),
        *(f"/projects/{empty}/{page}" for page in (*PAGES.split(), "stages/new/")),
        *(f"{full.path}/{page}" for page in (*PAGES.split(), model)),
        *(
            f"{running.path}/",
            f"{running.path}/quality/resting/",
            urlsplit(running.invite("作業者")["link"]).path,
        ),
    ]
    page, faults = signed_in, set()
    page.goto(f"{site.url}{full.path}/posts/browse/")
    page.get_by_role("button", name="消去…").first.click()
    page.get_by_role("button", name="完全に消去する").wait_for()
    sign_in_link = running.post("reviewers", json={"name": "判定 担当"}).json()["link"]
    paths += [urlsplit(each).path for each in (page.url, sign_in_link)]
    for number, path in enumerate(paths):
        page.goto(site.url + path)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 844})
            if folder := os.environ.get("PSSA_TEST_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{number:02}-{width}.png"), full_page=True)
        page.evaluate(axe)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        faults |= {
            (path, each["id"], each["nodes"][0]["html"][:100])
            for each in found
            if each["impact"] in ("serious", "critical")
        }
        if page.evaluate("document.documentElement.scrollWidth") > 390:
            faults.add((path, "too wide", ""))
    assert faults == set()

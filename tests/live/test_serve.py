import re

import psutil
import pytest
import requests

from tests.support.posts import demo_labels
from tests.support.services import new_database, wait_for
from tests.support.site import RemoteProject, Site, label_until_finished


def running(processes):
    return [
        process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    ]


def test_the_first_start_prints_a_way_in_and_a_restart_keeps_everything(embedded):
    embedded.serve("--demo")
    browser = requests.Session()
    browser.trust_env = False
    link = re.search(r"http://\S+/login/\S+", embedded.log)[0]
    browser.get(link)
    assert "デモ" in browser.post(link, {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}).text
    assert browser.get(f"{embedded.url}/static/pssa/work.js").ok
    embedded.stop()
    embedded.serve("--demo")
    assert len(browser.get(f"{embedded.url}/api/projects/").json()) == 2


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_workers_are_restarted_and_end_with_the_server(embedded, ending):
    server = embedded.serve()
    for child in server.children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    project = RemoteProject(embedded.manager(), block_sizes=[5])
    project.post("start")
    wait_for(lambda: project.progress()["blocks"])
    children = server.children()
    getattr(server, ending)()
    wait_for(lambda: not running(children))


def test_serve_with_only_a_database_url(tmp_path, postgres):
    with Site(tmp_path, DATABASE_URL=new_database(postgres)) as site:
        site.serve()
        project = RemoteProject(site.manager(), votes=1, block_sizes=[5, 5])
        project.post("start")
        label_until_finished([project.annotator("作業者")], demo_labels().get)
        assert len(project.export("labels")) == 10 + project.progress()["sample_size"]
        assert not list(tmp_path.glob("data/*.sqlite3"))


def test_a_port_in_use_gets_a_plain_message(embedded):
    embedded.serve("--no-workers")
    assert "--port" in embedded.refusal("serve", "--port", str(embedded.port))


def test_production_needs_a_secret_and_an_address_and_then_passes_the_deployment_check(tmp_path):
    own = {"REDIS_URL": "redis://127.0.0.1:1", "PSSA_URL": "https://pssa.example.com"}
    for missing in ("PSSA_SECRET_KEY", "PSSA_URL"):
        assert missing in Site(tmp_path, **{**own, missing: ""}).refusal("serve")
    assert "no issues" in Site(tmp_path, **own).run("check", "--deploy", "--fail-level", "WARNING")

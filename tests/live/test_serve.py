import re
import shutil
import subprocess

import psutil
import pytest
import requests

from tests.support.posts import demo_labels
from tests.support.services import new_database, wait_for
from tests.support.site import BIN, RemoteProject, Site, label_until_finished


def running(processes):
    return [
        process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    ]


def test_the_first_start_prints_a_way_in_and_a_restart_keeps_everything(embedded):
    embedded.serve("--demo")
    browser = requests.Session()
    browser.trust_env = False
    assert "デモ" in browser.get(re.search(r"http://\S+/login/\S+", embedded.log)[0]).text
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


def test_a_lost_message_is_sent_again(embedded):
    embedded.serve("--no-workers")
    project = RemoteProject(embedded.manager())
    embedded.stop()
    shutil.rmtree(embedded.folder / "data" / "broker")
    embedded.serve()
    assert wait_for(lambda: project.progress()["pool"]) == len(demo_labels())


def test_serve_with_only_a_database_url(tmp_path, postgres):
    with Site(tmp_path, DATABASE_URL=new_database(postgres)) as site:
        site.serve()
        project = RemoteProject(site.manager(), votes=1, block_sizes=[5, 5], target_ratio=1)
        project.post("start")
        label_until_finished(project.annotator("作業者"), demo_labels().get)
        assert len(project.export("labels")) == 10
        assert not list(tmp_path.glob("data/*.sqlite3"))


def test_a_port_in_use_gets_a_plain_message(embedded):
    embedded.serve("--no-workers")
    command = [BIN / "pssa", "serve", "--port", str(embedded.port)]
    result = subprocess.run(command, capture_output=True, text=True, **embedded.options)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "--port" in result.stderr

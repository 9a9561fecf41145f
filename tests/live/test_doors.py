"""What a real server lets in. It has only 256 open files, and its current folder is full of decoys."""

import json
import resource
import socket
import sys
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPResponse
from importlib.metadata import packages_distributions

import pytest
import requests

from annotation_site.api.labelling.work_serializers import MAX_COMMENT_LENGTH, MOST_ANSWERS
from annotation_site.server.admission import ANYBODYS_BYTES, LABELLERS_BYTES
from tests.support.posts import numbered_posts
from tests.support.services import wait_for
from tests.support.site import RemoteProject, Site

GIGABYTE = 1 << 30
OPEN_FILES = 256
# `celery -A annotation_site` looks for that one name in the current folder before any of our code runs.
DECOYS = {*sys.stdlib_module_names, *packages_distributions(), "pssa_core"} - {"annotation_site"}
SIGN_IN = """
from django.contrib.auth.models import User
from django.test import Client
for name in ("admin", "reviewer"):
    client = Client()
    client.force_login(User.objects.get(username=name))
    print(client.session.session_key)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def limit_open_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES // 2, OPEN_FILES))

    folder = tmp_path_factory.mktemp("Downloads")
    for name in filter(str.isidentifier, DECOYS):
        (folder / f"{name}.py").write_text("open(__file__ + '.ran', 'w').close()")
    with Site(folder) as site:
        site.options["preexec_fn"] = limit_open_files
        site.serve()
        yield site


@pytest.fixture(scope="module")
def project(site):
    return RemoteProject(site.manager(), numbered_posts(5))


@pytest.fixture(scope="module")
def senders(site, project):
    """The headers of each."""
    project.post("reviewers", json={"name": "reviewer"})
    manager, reviewer = site.run("shell", "--no-imports", "--command", SIGN_IN).split()
    return {
        "stranger": {},
        "garbled stranger": {"Content-Type": "text/plain; charset*=unknown''%ff"},
        "wrong token": {"Authorization": "Token wrong"},
        "expired session": {"Cookie": f"pssa_session={'a' * 32}"},
        "annotator": {"Authorization": f"Token {project.invite('甲')['token']}"},
        "reviewer": {"Cookie": f"pssa_session={reviewer}"},
        "manager's session": {"Cookie": f"pssa_session={manager}"},
        "manager's token": {"Authorization": project.manager.headers["Authorization"]},
    }


def decoys_run(site):
    return sorted(path.name for path in site.folder.glob("*.ran"))


def wait_for_import(site, project, job):
    wait_for(lambda: decoys_run(site) or project.manager.get(f"/jobs/{job}/").json()["state"] == "done")


def connect(site):
    return socket.create_connection(("127.0.0.1", site.port), timeout=60)


def send_headers(site, path, headers):
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", *map(": ".join, headers.items())]
    connection = connect(site)
    connection.sendall("\r\n".join([*lines, "\r\n"]).encode())
    return connection


def reply_on(connection):
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, reply.read().decode()


def post(site, path, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.post(site.url + path, timeout=60, **options)


def test_serve_and_a_command_run_nothing_from_the_current_folder(site, project):
    assert {"orjson", "json", "pickle"} <= DECOYS
    wait_for_import(site, project, project.job)
    assert decoys_run(site) == []

    pool = project.progress()["pool"]
    (site.folder / "posts.jsonl").write_bytes(numbered_posts(3, start=5))
    site.run("import", str(project.id), "posts.jsonl")
    assert (project.progress()["pool"], decoys_run(site)) == (pool + 3, [])


def test_a_separate_worker_runs_nothing_from_the_current_folder(site):
    site.spawn("celery", "-A", "annotation_site", "worker", "--pool=solo", "--loglevel=info")
    wait_for(lambda: decoys_run(site) or " ready." in site.log)
    assert decoys_run(site) == []


@pytest.mark.parametrize(
    ("sender", "size", "status", "words"),
    [
        ("stranger", ANYBODYS_BYTES + 1, 401, "Sign in"),
        ("stranger", GIGABYTE, 401, "Sign in"),
        ("expired session", GIGABYTE, 401, "your sign-in has expired"),
        ("garbled stranger", GIGABYTE, 401, "Sign in"),
        ("wrong token", GIGABYTE, 401, "The token is not valid."),
        ("annotator", LABELLERS_BYTES + 1, 413, "too large"),
        ("reviewer", LABELLERS_BYTES + 1, 413, "too large"),
        ("manager's session", GIGABYTE + 1, 413, "too large"),
        ("manager's token", GIGABYTE + 1, 413, "too large"),
    ],
)
@pytest.mark.parametrize("expecting", [{}, {"Expect": "100-continue"}])
def test_too_large_a_body_is_refused_before_any_is_sent(
    site, project, senders, sender, size, status, words, expecting
):
    headers = {**senders[sender], **expecting, "Content-Length": str(size), "Accept-Language": "en"}
    with send_headers(site, f"/api{project.path}/imports/", headers) as connection:
        assert connection.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 %d" % status
        refusal = json.loads(reply_on(connection)[1])
    assert words in refusal["error"]
    assert refusal["fields"] == {}


@pytest.mark.parametrize(
    ("sender", "size"),
    [
        ("stranger", ANYBODYS_BYTES),
        ("annotator", LABELLERS_BYTES),
        ("reviewer", LABELLERS_BYTES),
        ("manager's session", GIGABYTE),
        ("manager's token", GIGABYTE),
    ],
)
def test_a_body_within_the_limit_is_asked_for(site, project, senders, sender, size):
    headers = {**senders[sender], "Content-Length": str(size), "Expect": "100-continue"}
    with send_headers(site, f"/api{project.path}/imports/", headers) as connection:
        assert connection.recv(12) == b"HTTP/1.1 100"


@pytest.mark.parametrize(
    ("sender", "limit", "status"), [("stranger", ANYBODYS_BYTES, 401), ("annotator", LABELLERS_BYTES, 413)]
)
def test_a_body_with_no_length_is_refused_at_the_limit(site, project, senders, sender, limit, status):
    headers = {**senders[sender], "Transfer-Encoding": "chunked"}
    with send_headers(site, f"/api{project.path}/work/", headers) as connection:
        connection.sendall(b"%x\r\n%s" % (GIGABYTE, bytes(limit + 1)))
        assert reply_on(connection)[0] == status


def test_a_form_that_is_sent_whole_after_its_session_ran_out_gets_a_page(site, project, senders):
    headers = {"Cookie": senders["expired session"]["Cookie"] + "; pssa_language=en"}
    file = {"file": ("words.csv", bytes(2 * LABELLERS_BYTES))}
    reply = post(site, f"{project.path}/dictionary/", headers=headers, files=file)
    assert (reply.status_code, reply.headers["Content-Type"]) == (401, "text/html; charset=utf-8")
    assert "your sign-in has expired" in reply.text


def test_the_largest_honest_call_of_an_annotator_is_taken(site, project, senders):
    answer = {"labels": ["感情・批評", "要望"], "seconds": 1.234, "comment": "😀" * MAX_COMMENT_LENGTH}
    answers = [{"item": 2**52 + number, **answer} for number in range(MOST_ANSWERS)]
    reply = post(site, f"/api{project.path}/work/", headers=senders["annotator"], json={"answers": answers})
    assert len(reply.json()["rejected"]) == MOST_ANSWERS  # Each was read, though none was theirs to give.


def test_a_managers_large_file_with_no_length_arrives_whole(site, project):
    blank_lines = (b" " * 1023 + b"\n") * (LABELLERS_BYTES // 1024)
    content = numbered_posts(2, start=100) + blank_lines + numbered_posts(2, start=102)
    form = requests.Request("POST", site.url, files={"file": ("large.jsonl", content)}).prepare()
    headers = {"Content-Type": form.headers["Content-Type"]}
    wait_for_import(
        site, project, project.post("imports", data=iter([form.body]), headers=headers).json()["job"]
    )
    assert {"100", "101", "102", "103"} <= {post["id"] for post in project.export("posts")}


def test_more_connections_than_open_files_cause_no_error(site, project):
    assert site.processes[0].rlimit(resource.RLIMIT_NOFILE) == (OPEN_FILES, OPEN_FILES)
    headers = {"Authorization": project.manager.headers["Authorization"]}
    with ExitStack() as stack:
        crowd = [HTTPConnection("127.0.0.1", site.port, timeout=60) for _ in range(270)]
        for visitor in crowd:
            stack.callback(visitor.close)
            visitor.request("GET", "/api/tokens/", headers=headers)
        assert [visitor.getresponse().status for visitor in crowd] == [200] * 270

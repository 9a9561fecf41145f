"""Two web processes serve one site. Each has a data folder of its own, as on two machines."""

import re
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from redis import Redis

from tests.support.plain_browser import browser, has_signed_in, submit
from tests.support.posts import demo_file
from tests.support.services import new_bucket, new_database, redis_server, stopped, wait_for
from tests.support.site import Client, Site

PASSWORD = "seven-quiet-herons"
WRONG_PASSWORDS_ALLOWED = 5
WRONG_LINKS_ALLOWED = 30


@pytest.fixture(scope="module")
def pair(tmp_path_factory, postgres, s3):
    """They start at the same moment on an empty database. Then the first manager signs in."""
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server())
        variables = {
            "DATABASE_URL": new_database(postgres),
            "REDIS_URL": redis.url,
            "PSSA_SECRET_KEY": "0123456789abcdef" * 4,
            **new_bucket(s3.url),
        }
        sites = [stack.enter_context(Site(tmp_path_factory.mktemp("web"), **variables)) for _ in range(2)]
        processes = [site.spawn("pssa", "serve", "--no-workers", "--port", str(site.port)) for site in sites]
        for site, process in zip(sites, processes, strict=True):
            wait_for(lambda site=site, process=process: "Data folder" in site.log or process.poll())
            assert process.poll() is None, site.log
            Client(site.url, "").get("/login/")
        first, second = sites
        links = re.findall(r"http://[^/]+(/login/\S+)", first.log + second.log)
        signed_in = browser()
        landing = submit(signed_in, first.url + links[0])
        submit(signed_in, f"{second.url}/password/", new_password1=PASSWORD, new_password2=PASSWORD)
        yield SimpleNamespace(
            first=first, second=second, redis=redis, links=links, landing=landing, signed_in=signed_in
        )


def sign_in(site, name, password="wrong"):
    return submit(browser(), f"{site.url}/login/", username=name, password=password)


def test_one_prints_the_first_link_and_the_other_leaves_it_working(pair):
    assert len(pair.links) == 1
    assert has_signed_in(pair.landing)
    assert "pssa link admin" in pair.first.log + pair.second.log


def test_each_migration_ran_once(pair):
    applied = pair.first.sql("SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied))


def test_a_file_sent_to_one_is_checked_on_the_other(pair):
    manager = pair.first.manager()
    project = manager.post("/projects/", json={"name": "試験"}).json()["id"]
    staged = manager.post(f"/projects/{project}/staged/", files={"file": ("posts.jsonl", demo_file())})
    page = pair.signed_in.get(pair.second.url + staged.json()["page"])
    assert page.ok
    assert "posts.jsonl" in page.text


def test_wrong_passwords_are_counted_together(pair):
    for number in range(WRONG_PASSWORDS_ALLOWED):
        assert sign_in(pair.first if number % 2 else pair.second, "ito").status_code == 200
    assert [sign_in(site, "ito").status_code for site in (pair.first, pair.second)] == [429, 429]


def test_wrong_links_are_counted_together(pair):
    for _ in range(WRONG_LINKS_ALLOWED):
        assert browser().get(f"{pair.first.url}/work/wrong/").status_code != 429
    assert browser().get(f"{pair.second.url}/work/wrong/").status_code == 429


def test_signing_in_works_and_is_limited_while_redis_is_down(pair):
    sign_in(pair.first, "sato")
    with stopped(pair.redis):
        assert has_signed_in(sign_in(pair.first, "admin", PASSWORD))
        statuses = [sign_in(pair.first, "sato").status_code for _ in range(WRONG_PASSWORDS_ALLOWED)]
        assert statuses == [200, 200, 200, 200, 429]

    def counts_in_redis_again():
        sign_in(pair.first, "kato")
        return Redis.from_url(pair.redis.url).keys()

    wait_for(counts_in_redis_again, pause=0.5)

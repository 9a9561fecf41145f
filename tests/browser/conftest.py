from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.services import program
from tests.support.site import Site

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        offline = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=path, args=offline)


@pytest.fixture(scope="package")
def site(chromium, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        yield site


@pytest.fixture(scope="package")
def manager(site):
    return site.manager()


@pytest.fixture
def visit(chromium):
    """Opens an address on a new device. A script error or a blocked resource fails the test."""
    errors = []

    def visit(url, phone=False):
        page = chromium.new_context(**(PHONE if phone else {})).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(url)
        return page

    yield visit
    for context in chromium.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def signed_in(site, visit):
    return visit(site.url + urlsplit(site.run("link", "admin")).path)

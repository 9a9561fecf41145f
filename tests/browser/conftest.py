from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import faults
from tests.support.services import program
from tests.support.site import RemoteProject, Site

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
    """Opens an address on a new device. An error in the console of any of its tabs is a fault."""

    def note_message(message):
        if message.type == "error":
            faults.seen.append(f"console: {message.text} {message.location['url']}")

    def visit(url, phone=False):
        device = chromium.new_context(**(PHONE if phone else {}))
        device.on("weberror", lambda event: faults.seen.append(f"script: {event.error}"))
        device.on("console", note_message)
        page = device.new_page()
        page.goto(url)
        return page

    yield visit
    for device in chromium.contexts:
        device.close()


@pytest.fixture
def signed_in(site, visit):
    page = visit(site.url + urlsplit(site.run("link", "admin")).path)
    page.get_by_role("button", name="ログイン").click()
    page.wait_for_url(f"{site.url}/")
    return page


@pytest.fixture
def begin(manager, visit):
    """Six posts, with the evaluation sample. No check item comes between the keys that a test presses."""

    def begin(content=None, phone=False, **settings):
        project = RemoteProject(
            manager, content, **{"votes": 1, "budget": 5, "quality_checks": False, **settings}
        )
        project.post("start")
        page = visit(project.invite("作業者")["link"], phone)
        expect(page.locator("#post")).to_be_visible()
        return project, page

    return begin

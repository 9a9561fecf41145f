"""The labelling page loses no answer, and says "saved" only when it is true."""

import pytest
from playwright.sync_api import Error, expect

from tests.browser.acting import open_tab, saved, type_keys, until_it_opens_offline
from tests.support.posts import FEELING, OTHER, REQUEST
from tests.support.services import wait_for

OFFLINE = pytest.mark.causes("ERR_INTERNET_DISCONNECTED")
BLOCK_STORAGE = """for (const name of ["localStorage", "caches"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } });
}"""


def says(page, element_id, text):
    expect(page.locator(f"#{element_id}")).to_contain_text(text, use_inner_text=True)


@OFFLINE
def test_offline_the_page_opens_again_and_goes_on_and_sends_later(begin):
    project, page = begin()
    until_it_opens_offline(page)
    page.context.set_offline(True)
    type_keys(page, "12")
    third = page.text_content("#post")
    page.reload()
    expect(page.locator("#post")).to_have_text(third)
    type_keys(page, "4444")
    says(page, "saving", "オフライン・未送信 6")
    says(page, "advice", "この端末に")
    expect(page.get_by_role("heading", name="接続できません")).to_be_visible()
    page.context.set_offline(False)
    assert saved(project, page) == [FEELING, REQUEST, *[OTHER] * 4]
    expect(page.get_by_text("作業はすべて終了しました")).to_be_visible()


def test_unsent_answers_survive_a_reload(begin):
    project, page = begin()
    page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    type_keys(page, "12")
    third = page.text_content("#post")
    expect(page.get_by_text("保存中")).to_be_visible()
    assert project.export("answers") == []
    page.reload()
    expect(page.locator("#post")).to_have_text(third)
    assert saved(project, page) == [FEELING, REQUEST]


@OFFLINE
def test_a_tab_sends_what_a_closed_one_left_and_shows_its_corrections(begin):
    project, page = begin()
    other = open_tab(page)
    expect(other.locator("#post")).to_have_text(page.text_content("#post"))
    page.context.set_offline(True)
    type_keys(other, "1111z2")
    fifth = other.text_content("#post")
    other.close()
    says(page, "saving", "未送信 4")
    page.context.set_offline(False)
    assert saved(project, page) == [FEELING, FEELING, FEELING, REQUEST]
    assert (page.text_content("#post"), page.inner_text("#answered")) == (fifth, "4")
    type_keys(page, "z")
    expect(page.locator("[aria-pressed=true]")).to_have_attribute("value", "要望")


def test_another_device_is_followed_and_a_slow_clock_loses_no_correction(begin, visit):
    project, page = begin()
    slow = visit("about:blank")
    slow.add_init_script("{ const now = Date.now; Date.now = () => now() - 3600e3 }")
    slow.goto(page.url)
    expect(slow.locator("#post")).to_have_text(page.text_content("#post"))
    slow.route(
        "**/work/", lambda route: route.continue_() if route.request.post_data_json["answers"] else None
    )
    type_keys(page, "1")
    assert saved(project, page) == [FEELING]
    slow.wait_for_timeout(1000)  # The server's clock is read to the second.
    type_keys(slow, "2")
    assert saved(project, slow) == [REQUEST]
    type_keys(page, "z")
    expect(page.locator("[aria-pressed=true]")).to_have_attribute("value", "要望")


@OFFLINE
def test_with_storage_blocked_the_page_says_so_and_a_reload_loses_nothing(begin):
    project, page = begin()
    link, page = page.url, page.context.browser.new_context(service_workers="block").new_page()
    page.add_init_script(BLOCK_STORAGE)
    page.goto(link)
    expect(page.locator("#post")).to_be_visible()
    page.get_by_role("heading").first.click()  # A browser asks before leaving only once it has been used.
    page.context.set_offline(True)
    type_keys(page, "12")
    says(page, "advice", "このブラウザには回答を保存できません")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    with pytest.raises(Error):
        page.reload()
    page.context.set_offline(False)
    page.wait_for_timeout(300)
    page.evaluate("location.reload()")
    expect(page.locator("#answered")).to_have_text("2")
    assert (saved(project, page), asked) == ([FEELING, REQUEST], ["beforeunload"])


@pytest.mark.causes("500", "ERR_CONNECTION_REFUSED")
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda route: route.fulfill(status=500), "サーバーエラー・未送信 1"),
        (lambda route: route.abort("connectionrefused"), "応答なし・未送信 1"),
    ],
)
def test_a_failing_server_is_not_called_offline(begin, fault, words):
    project, page = begin()
    page.route("**/work/", fault)
    type_keys(page, "1")
    says(page, "saving", words)
    says(page, "advice", "管理者に連絡")
    expect(page.locator("[name=language]")).to_be_disabled()
    page.unroute("**/work/")
    assert saved(project, page) == [FEELING]


@OFFLINE
@pytest.mark.causes("401")
def test_answers_unsent_when_a_link_is_replaced_are_sent_with_the_new_link(begin, signed_in, site):
    project, page = begin()
    until_it_opens_offline(page)
    page.context.set_offline(True)
    type_keys(page, "12")
    signed_in.goto(f"{site.url}{project.path}/annotators/")
    signed_in.on("dialog", lambda dialog: dialog.accept())
    signed_in.locator("[name=renew]").click()
    link = signed_in.input_value("#link-1")
    page.context.set_offline(False)
    says(page, "saving", "リンク無効・未送信 2")
    says(page, "advice", "新しいリンクをこのブラウザで開くと")
    page.goto(link)
    expect(page.locator("#answered")).to_have_text("2")
    assert saved(project, page) == [FEELING, REQUEST]


@OFFLINE
def test_a_refused_answer_is_not_called_saved_in_any_tab(begin, manager):
    project, page = begin()
    other, first = open_tab(page), page.text_content("#post")
    page.context.set_offline(True)
    type_keys(page, "12")
    [post] = (row for row in project.export("posts") if row["text"] == first)
    job = project.post("removals", json={"ids": [post["id"]]}).json()["job"]
    wait_for(lambda: manager.get(f"/jobs/{job}/").json()["state"] == "done")
    page.context.set_offline(False)
    for tab in (page, other):
        says(tab, "saving", "受け付けられなかった回答 1")
    page.click("#understood")
    assert saved(project, other) == [REQUEST]

import pytest
from playwright.sync_api import Error, expect

from tests.support.posts import BOTH, FEELING, OTHER, REQUEST, jsonl
from tests.support.services import wait_for
from tests.support.site import RemoteProject

OFFLINE = pytest.mark.causes("ERR_INTERNET_DISCONNECTED")


@pytest.fixture
def begin(manager, visit):
    """Six posts, with the evaluation sample. No check item comes between the keys that a test presses."""

    def begin(content=None, phone=False, **settings):
        project = RemoteProject(manager, content, votes=1, budget=5, quality_checks=False, **settings)
        project.post("start")
        page = visit(project.invite("作業者")["link"], phone)
        expect(page.locator("#post")).to_be_visible()
        return project, page

    return begin


def saved(project, page):
    expect(page.get_by_text("すべて保存済み")).to_be_visible()
    return [row["labels"] for row in project.export("answers")]


def test_keys_undo_skip_and_the_guideline(begin):
    project, page = begin()
    first = page.text_content("#post")
    page.keyboard.press("1")
    assert page.text_content("#post") != first
    page.keyboard.press("z")
    assert page.text_content("#post") == first
    expect(page.locator("[aria-pressed=true]")).to_contain_text("感情・批評")
    for key in ("3", "s", "Numpad4", "g"):
        page.keyboard.press(key)
    expect(page.get_by_text("ベンチをもっと増やしてほしい")).to_be_visible()
    for key in ("1", "g", "Control+1"):
        page.keyboard.press(key)
    assert saved(project, page) == [BOTH, OTHER]
    assert (page.inner_text("#answered"), page.inner_text("#left")) == ("2", "3")


def test_keys_work_with_an_ime_on_and_a_held_key_labels_once(begin):
    project, page = begin()
    browser = page.context.new_cdp_session(page)
    key = {"type": "rawKeyDown", "key": "Process", "code": "Digit2", "windowsVirtualKeyCode": 229}
    for repeat in (False, True, True):
        browser.send("Input.dispatchKeyEvent", {**key, "autoRepeat": repeat})
    assert saved(project, page) == [REQUEST]


@OFFLINE
def test_answers_given_offline_are_sent_later(begin):
    project, page = begin()
    page.context.set_offline(True)
    for key in "124444":
        page.keyboard.press(key)
    expect(page.locator("#saving")).to_contain_text("オフライン・未送信 6", use_inner_text=True)
    expect(page.get_by_role("heading", name="接続できません")).to_be_visible()
    page.context.set_offline(False)
    assert saved(project, page) == [FEELING, REQUEST, *[OTHER] * 4]
    expect(page.get_by_text("作業はすべて終了しました")).to_be_visible()


def test_unsent_answers_survive_a_reload(begin):
    project, page = begin()
    page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    page.keyboard.press("1")
    page.keyboard.press("2")
    third = page.text_content("#post")
    expect(page.get_by_text("保存中")).to_be_visible()
    assert project.export("answers") == []
    page.reload()
    expect(page.locator("#post")).to_have_text(third)
    assert saved(project, page) == [FEELING, REQUEST]


def test_closing_the_page_frees_its_posts(begin):
    project, page = begin()
    other = project.annotator("次の人")
    page.goto("about:blank")
    assert wait_for(lambda: other.post("/work/", json={}).json()["items"], seconds=20)


def test_a_pause_is_shown_and_ends_by_itself(begin):
    project, page = begin()
    project.post("pause")
    page.keyboard.press("4")
    expect(page.get_by_text("作業は一時停止中です")).to_be_visible()
    project.post("resume")
    expect(page.locator("#post")).to_be_visible()


def test_on_a_phone_posts_are_plain_text_and_the_buttons_stay_put(begin):
    texts = ["短い", "<img src=x onerror=alert(1)><b>太字</b>", "とても長い投稿。" * 200, "x" * 500]
    _, page = begin(jsonl({"text": text} for text in texts), phone=True)
    button, shown, places = page.get_by_role("button", name="その他"), [], []
    for _ in texts:
        shown.append(page.text_content("#post"))
        places.append(button.bounding_box())
        assert page.locator("#post *").count() == 0
        assert page.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        ) == [390, 844]
        button.tap()
    assert sorted(shown) == sorted(texts)
    assert places == [places[0]] * 4


def test_several_of_many_labels_can_be_chosen(begin):
    labels = [*({"name": name, "rare": True} for name in "味値段"), {"name": "なし", "alone": True}]
    project, page = begin(labels=labels)
    for key in "2m314m":
        page.keyboard.press(key)
    assert saved(project, page) == [["値"], ["味", "段"]]


@OFFLINE
def test_answers_given_offline_outlast_a_reload_that_fails(begin):
    project, page = begin()
    link = page.url
    page.context.set_offline(True)
    for key in "12":
        page.keyboard.press(key)
    with pytest.raises(Error):
        page.reload()
    page.context.set_offline(False)
    (page := page.context.new_page()).goto(link)
    expect(page.locator("#answered")).to_have_text("2")
    assert saved(project, page) == [FEELING, REQUEST]


@OFFLINE
def test_two_tabs_lose_nothing_and_the_later_answer_wins(begin):
    project, page = begin()
    (other := page.context.new_page()).goto(page.url)
    expect(other.locator("#post")).to_have_text(page.text_content("#post"))
    page.context.set_offline(True)
    for tab, keys in ((page, "111"), (other, "2")):
        for key in keys:
            tab.keyboard.press(key)
    page.context.set_offline(False)
    saved(project, other)
    assert saved(project, page) == [REQUEST, FEELING, FEELING]


@OFFLINE
@pytest.mark.causes("401")
def test_answers_unsent_when_a_link_stops_working_are_sent_with_the_new_link(begin, signed_in, site):
    project, page = begin()
    page.context.set_offline(True)
    for key in "12":
        page.keyboard.press(key)
    signed_in.goto(f"{site.url}{project.path}/annotators/")
    signed_in.on("dialog", lambda dialog: dialog.accept())
    signed_in.locator("[name=renew]").click()
    link = signed_in.input_value("#link-1")
    page.context.set_offline(False)
    expect(page.locator("#screen > [data-when=revoked]")).to_be_visible()
    page.goto(link)
    expect(page.locator("#answered")).to_have_text("2")
    assert saved(project, page) == [FEELING, REQUEST]


def test_an_open_page_takes_up_a_new_label_and_guideline_and_keeps_its_keys(begin, manager):
    project, page = begin()
    labels = manager.get(f"{project.path}/").json()["labels"]
    changes = {"labels": [{"name": "質問", "rare": True}, *labels], "guideline": "質問も集めます"}
    manager.patch(f"{project.path}/", json=changes)
    page.keyboard.press("1")
    expect(page.locator("#changed")).to_be_visible()
    expect(page.locator("#guideline")).to_contain_text("質問も集めます")
    for key in "g345":
        page.keyboard.press(key)
    assert saved(project, page) == [FEELING, BOTH, OTHER, ["質問"]]


def test_somebody_who_comes_back_is_shown_a_changed_guideline_once(begin, manager):
    project, page = begin()
    link = page.url
    page.goto("about:blank")
    manager.patch(f"{project.path}/", json={"guideline": "質問も集めます"})
    page.goto(link)
    expect(page.locator("#changed")).to_be_visible()
    expect(page.locator("#post")).to_be_visible()
    for key in "g1":
        page.keyboard.press(key)
    assert saved(project, page) == [FEELING]
    page.reload()
    expect(page.locator("#post")).to_be_visible()
    expect(page.locator("#guideline")).to_be_hidden()

"""The labelling page takes the answers that a person gives, and no others."""

import pytest
from playwright.sync_api import expect

from tests.browser.acting import double_tap, press, read, saved, type_keys
from tests.support.posts import BOTH, FEELING, OTHER, REQUEST, jsonl
from tests.support.services import wait_for


def test_keys_undo_skip_and_the_guideline(begin):
    project, page = begin()
    first = page.text_content("#post")
    type_keys(page, "1")
    assert page.text_content("#post") != first
    type_keys(page, "z")
    assert page.text_content("#post") == first
    expect(page.locator("[aria-pressed=true]")).to_contain_text("感情・批評")
    type_keys(page, ("3", "s", "Numpad4", "g"))
    expect(page.get_by_text("ベンチをもっと増やしてほしい")).to_be_visible()
    type_keys(page, ("1", "g", "Control+1"))
    assert saved(project, page) == [BOTH, OTHER]
    assert (page.inner_text("#answered"), page.inner_text("#left")) == ("2", "3")


def test_keys_work_with_an_ime_on_and_neither_a_held_key_nor_its_enter_labels_again(begin):
    project, page = begin()
    browser = page.context.new_cdp_session(page)
    digit = {"type": "rawKeyDown", "key": "Process", "code": "Digit2", "windowsVirtualKeyCode": 229}
    enter = {"type": "keyDown", "key": "Enter", "code": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}
    page.get_by_role("button", name="その他").focus()
    held = {"autoRepeat": True}
    for event in (digit, digit | held, enter | {"windowsVirtualKeyCode": 229}, enter, enter | held):
        read(page)
        browser.send("Input.dispatchKeyEvent", event)
    assert saved(project, page) == [REQUEST, OTHER]


def test_a_double_tap_answers_once_and_a_quick_reader_is_not_slowed(begin):
    project, page = begin(phone=True)
    for gap_ms in (60, 150, 250):
        read(page)
        double_tap(page, page.get_by_role("button", name="その他"), gap_ms)
    read(page)
    double_tap(page, page.locator("#skip"), 150)
    type_keys(page, "1")
    for key in "z2":  # A correction is of a post that has been read.
        page.keyboard.press(key)
    assert saved(project, page) == [OTHER, OTHER, OTHER, REQUEST]
    assert page.inner_text("#left") == "1"


def test_a_double_tap_neither_skips_a_practice_item_nor_its_explanation(begin):
    _, page = begin(phone=True, quality_checks=True)
    read(page)
    double_tap(page, page.get_by_role("button", name="確認して始める"), 150)
    first = page.text_content("#post")
    assert page.locator("dialog[open]").count() == 0
    read(page)
    double_tap(page, page.get_by_role("button", name="その他"), 200)
    expect(page.locator("#feedback")).to_be_visible()
    assert page.text_content("#post") == first
    read(page)
    double_tap(page, page.get_by_role("button", name="次へ"), 200)
    read(page)
    assert (page.locator("dialog[open]").count(), page.text_content("#post") != first) == (0, True)
    assert page.evaluate('Object.values(localStorage).join().match(/"revision"/g).length') == 1


@pytest.mark.parametrize("size", [(667, 320), (568, 280), (844, 390)])
def test_a_phone_on_its_side_shows_several_lines_and_every_button(begin, size):
    _, page = begin(jsonl([{"text": "とても長い投稿。" * 30}]), phone=True)
    width, height = size
    page.set_viewport_size({"width": width, "height": height})
    line = page.evaluate("parseFloat(getComputedStyle(post).lineHeight)")
    assert page.locator("#screen").bounding_box()["height"] > 6 * line
    for button in page.locator("#choices button, footer button:visible").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert button.bounding_box()["height"] >= 44


def test_somebody_who_skips_a_lot_is_told(begin):
    labels = [{"name": "甲", "rare": True}, {"name": "乙"}]
    _, page = begin(quality_checks=True, labels=labels, budget=20)
    press(page, "確認して始める")
    type_keys(page, "s" * 8)
    expect(page.locator("#advice")).to_contain_text("スキップが多くなっています", use_inner_text=True)


def test_closing_the_page_frees_its_posts(begin):
    project, page = begin()
    other = project.annotator("次の人")
    page.goto("about:blank")
    assert wait_for(lambda: other.post("/work/", json={}).json()["items"], seconds=20)


def test_a_pause_is_shown_and_ends_by_itself(begin):
    project, page = begin()
    project.post("pause")
    type_keys(page, "4")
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
        read(page)
        button.tap()
    assert sorted(shown) == sorted(texts)
    assert places == [places[0]] * 4


def test_several_of_many_labels_can_be_chosen(begin):
    labels = [*({"name": name, "rare": True} for name in "味値段"), {"name": "なし", "alone": True}]
    project, page = begin(labels=labels)
    type_keys(page, "2m314m")
    assert saved(project, page) == [["値"], ["味", "段"]]


def test_an_open_page_takes_up_a_new_label_and_guideline_and_keeps_its_keys(begin, manager):
    project, page = begin()
    labels = manager.get(f"{project.path}/").json()["labels"]
    changes = {"labels": [{"name": "質問", "rare": True}, *labels], "guideline": "質問も集めます"}
    manager.patch(f"{project.path}/", json=changes)
    type_keys(page, "1")
    expect(page.locator("#changed")).to_be_visible()
    expect(page.locator("#guideline")).to_contain_text("質問も集めます")
    type_keys(page, "g345")
    assert saved(project, page) == [FEELING, BOTH, OTHER, ["質問"]]


def test_somebody_who_comes_back_is_shown_a_changed_guideline_once(begin, manager):
    project, page = begin()
    link = page.url
    page.goto("about:blank")
    manager.patch(f"{project.path}/", json={"guideline": "質問も集めます"})
    page.goto(link)
    expect(page.locator("#changed")).to_be_visible()
    expect(page.locator("#post")).to_be_visible()
    type_keys(page, "g1")
    assert saved(project, page) == [FEELING]
    page.reload()
    expect(page.locator("#post")).to_be_visible()
    expect(page.locator("#guideline")).to_be_hidden()

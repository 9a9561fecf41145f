import pytest
from playwright.sync_api import expect

from tests.browser.test_manager import CHOICES, press
from tests.support.posts import FEELING, OTHER, demo_labels
from tests.support.site import RemoteProject


def test_from_the_link_to_the_code_on_a_phone(site, manager, signed_in, visit):
    project = RemoteProject(manager, votes=1, block_sizes=[20], quota=6)
    project.post("start")
    known = demo_labels() | {
        each["text"]: each["labels"] for each in manager.get(f"{project.path}/checks/").json()
    }
    signed_in.goto(f"{site.url}{project.path}/crowd/")
    with signed_in.expect_download() as download:
        press(signed_in, "リンクを発行する")
    link = download.value.path().read_text().split()[1]

    page = visit(link, phone=True)

    def tap(labels=None):
        expect(page.locator("#choices button").first).to_be_enabled()
        page.locator("#choices button").nth(CHOICES.index(labels or known[page.text_content("#post")])).tap()

    expect(page.get_by_text("不快な表現が含まれることがあります")).to_be_visible()
    press(page, "確認して始める")
    for number in range(8):
        expect(page.locator("#note")).to_contain_text("練習")
        tap(None if number else OTHER)
        expect(page.locator("#feedback")).to_be_visible()
        expect(page.locator("#mark")).to_contain_text(
            "正解です" if number else "違います", use_inner_text=True
        )
        expect(page.locator("#explanation")).not_to_be_empty()
        assert page.get_by_text("練習に合格しました").is_visible() == (number == 7)
        press(page, "次へ")
    expect(page.locator("#note")).to_be_hidden()
    for number in range(6):
        tap()
        if number == 2:
            expect(page.get_by_text("すべて保存済み")).to_be_visible()
            page.reload()
    expect(page.locator("#code")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(row["seconds"] > 0 for row in project.export("answers"))

    press(signed_in, "作業の承認")
    signed_in.get_by_label("コードを1行に1つ").fill(page.inner_text("#code").lower())
    press(signed_in, "照合する")
    expect(signed_in.locator("#verdicts td").first).to_have_text("承認")


@pytest.mark.parametrize("ending", ["paused", "waiting"])
def test_a_worker_who_cannot_go_on_gets_a_code(manager, visit, ending):
    project = RemoteProject(manager, block_sizes=[2], quality_checks=False, contact="help@example.com")
    project.post("start")
    page = visit(project.post("batches", json={"size": 1}).json()["links"][0]["link"])
    press(page, "確認して始める")
    expect(page.locator("#post")).to_be_visible()
    page.keyboard.press("f")
    page.get_by_label("コメント").press_sequentially("tel 1")
    page.get_by_role("button", name="個人情報を含む").click()
    expect(page.get_by_text("すべて保存済み")).to_be_visible()
    if ending == "paused":
        [worker] = manager.get(f"{project.path}/annotators/").json()
        project.post(f"annotators/{worker['id']}/suspend")
    page.keyboard.press("1")
    if ending == "paused":
        expect(page.locator("#screen")).to_contain_text("管理者が停止しました", use_inner_text=True)
        expect(page.get_by_text("help@example.com")).to_be_visible()
    else:
        press(page, "コードを受け取って終える")
    expect(page.locator("#code")).to_be_visible()
    assert [row["labels"] for row in project.export("answers")] == [FEELING]
    assert manager.get(f"{project.path}/review/").json()[0]["flags"] == [
        {"flag": "personal_data", "comment": "tel 1"}
    ]

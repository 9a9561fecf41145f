import re

import pytest
from playwright.sync_api import expect

from tests.browser.acting import press, read, type_keys
from tests.browser.test_manager import CHOICES
from tests.support.posts import FEELING, OTHER, demo_labels
from tests.support.result_files import Row, result_file
from tests.support.services import wait_for
from tests.support.site import Client, RemoteProject, label_until_finished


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
    expect(signed_in.locator("#needed")).to_contain_text("発行済み")

    page = visit(link, phone=True)

    def tap(labels=None):
        expect(page.locator("#choices button").first).to_be_enabled()
        read(page)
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
        read(page)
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
    expect(signed_in.locator(".claim .badge")).to_have_text("承認")


@pytest.mark.parametrize("ending", ["paused", "waiting"])
def test_a_worker_who_cannot_go_on_gets_a_code(manager, visit, ending):
    project = RemoteProject(manager, block_sizes=[2], quality_checks=False, contact="help@example.com")
    project.post("start")
    page = visit(project.post("batches", json={"size": 1}).json()["links"][0]["link"])
    press(page, "確認して始める")
    expect(page.locator("#post")).to_be_visible()
    type_keys(page, "f")
    page.get_by_label("コメント").press_sequentially("tel 1")
    page.get_by_role("button", name="個人情報を含む").click()
    expect(page.get_by_text("すべて保存済み")).to_be_visible()
    if ending == "paused":
        [worker] = manager.get(f"{project.path}/annotators/").json()
        project.post(f"annotators/{worker['id']}/suspend")
    type_keys(page, "1")
    if ending == "paused":
        expect(page.locator("#screen")).to_contain_text("管理者が停止しました", use_inner_text=True)
        expect(page.get_by_text("help@example.com")).to_be_visible()
    else:
        read(page)
        press(page, "コードを受け取って終える")
    expect(page.locator("#code")).to_be_visible()
    assert [row["labels"] for row in project.export("answers")] == [FEELING]
    assert manager.get(f"{project.path}/review/").json()[0]["flags"] == [
        {"flag": "personal_data", "comment": "tel 1"}
    ]


def start_paid(manager, **settings):
    settings = {"block_sizes": [20], "quota": 3, "evaluation_size": 0, "quality_checks": False, **settings}
    project = RemoteProject(manager, **settings)
    project.post("start")
    return project


def begin_at(page, link):
    page.goto(link)
    press(page, "確認して始める")
    expect(page.locator("#post")).to_be_visible()


def test_two_links_in_two_tabs_show_different_posts_and_each_earns_its_code(manager, visit):
    project = start_paid(manager)
    first = visit("about:blank")
    tabs, texts = [first, first.context.new_page()], set()
    for tab, link in zip(tabs, project.post("batches", json={"size": 2}).json()["links"], strict=True):
        begin_at(tab, link["link"])
    type_keys(first, "s")
    assert (first.inner_text("#answered"), first.inner_text("#left")) == ("0", "3")
    for tab in tabs * 3:
        texts.add(tab.text_content("#post"))
        type_keys(tab, "4")
    for tab in tabs:
        expect(tab.locator("#code")).to_be_visible()
    results = project.post("payments", json={"codes": "\n".join(tab.inner_text("#code") for tab in tabs)})
    assert [(row["verdict"], row["done"]) for row in results.json()["results"]] == [("approve", 3)] * 2
    assert len(texts) == 6


def test_prolific_sends_a_participant_and_their_replacement_and_gets_one_back(manager, visit):
    """The stand-in fills in the study's address as Prolific does, and takes the completion code."""
    project = start_paid(manager)
    done = "https://prolific.test/submissions/complete?cc=C1NQ7XYZ"
    batch = {"platform": "prolific", "size": 1, "completion_url": done}
    study = project.post("batches", json=batch).json()["links"][0]["link"]

    def stand_in(route):
        if route.request.url == done:
            return route.fulfill(body="Submitted")
        participant = route.request.url.rpartition("/")[2]
        address = re.sub("{{%[A-Z_]+%}}", participant * 12, study)
        return route.fulfill(status=302, headers={"Location": address})

    page = visit("about:blank", phone=True)
    page.context.route("https://prolific.test/**", stand_in)
    begin_at(page, "https://prolific.test/start/5f")
    type_keys(page, "4")
    expect(page.get_by_text("すべて保存済み")).to_be_visible()
    page.goto("about:blank")
    wait_for(lambda: manager.get(f"{project.path}/links/").json()[0]["seen_at"] is None)
    begin_at(page, "https://prolific.test/start/6e")
    type_keys(page, "44")
    assert "C1NQ7XYZ" not in page.content()
    type_keys(page, "4")
    page.locator("#complete").click()
    expect(page).to_have_url(done)
    assert [each["answer_count"] for each in manager.get(f"{project.path}/annotators/").json()] == [1, 3]


def test_the_manager_settles_a_contested_code_and_tries_a_merge_on_a_phone(site, manager, signed_in):
    project = start_paid(manager)
    codes = []
    for link in project.post("batches", json={"size": 2}).json()["links"]:
        worker = Client(manager.base + project.path, link["token"])
        label_until_finished([worker], lambda text: OTHER)
        codes.append(worker.post("/work/", json={}).json()["link"]["code"])
    page = signed_in
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{site.url}{project.path}/approval/")
    worker = "https://example.com/public/employees/1234567"
    content = result_file(Row(codes[0], worker), Row(codes[1], worker), Row(codes[1], "写した人"))
    page.set_input_files("#file", {"name": "結果.csv", "mimeType": "text/csv", "buffer": content})
    press(page, "照合する")
    expect(page.locator(".claim .badge")).to_have_text(["要確認", "要確認", "承認"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".claim", has_text=worker).get_by_role("button", name="承認する", exact=True).click()
    expect(page.locator(".claim .badge")).to_have_text(["非承認", "承認", "承認"])
    expect(page.locator("#owed")).to_contain_text("¥300")
    press(page, "統合した場合の影響を見る")
    expect(page.locator("#effect tr").nth(1).locator("td")).to_have_text(["3", "0"])
    expect(page.locator("#effect .row")).to_contain_text(["回答済み 3"] * 2)
    press(page, "統合する")
    assert project.progress()["labelled"] == 0
    press(page, "統合を取り消す")
    assert project.progress()["labelled"] == 3

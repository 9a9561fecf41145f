"""Removing posts and people."""

import pytest
from playwright.sync_api import expect

from tests.support.posts import jsonl
from tests.support.services import wait_for
from tests.support.site import RemoteProject

POSTS = [
    ("1", "朝の行列が長すぎて困りました"),
    ("1", "夜の花火はきれい"),
    ("2", "RT @a: 朝の行列が長すぎて困りました"),
]


@pytest.mark.causes("404")
def test_a_manager_chooses_what_goes_and_a_second_tab_erases_nothing_more(manager, signed_in, site):
    project = RemoteProject(manager, jsonl({"id": post_id, "text": text} for post_id, text in POSTS))
    wait_for(lambda: project.progress()["pool"])
    page = signed_in
    page.goto(f"{site.url}{project.path}/posts/browse/")
    page.get_by_text("IDを指定して消去").click()
    page.get_by_label("IDまたはXのURL").fill("「１」")
    page.get_by_role("button", name="消去する内容を確認").click()
    page.get_by_role("checkbox", name="朝の行列").check()
    (other := page.context.new_page()).goto(page.url)
    other.get_by_role("checkbox", name="夜の花火").check()
    page.get_by_role("button", name="完全に消去する").dblclick()
    expect(page.get_by_text("投稿を1件消去しました")).to_be_visible()
    other.get_by_role("button", name="完全に消去する").click()
    expect(other.get_by_text("すでに実行または中止された")).to_be_visible()
    assert ([row["text"] for row in project.export("posts")], project.export("dropped")) == (
        [POSTS[1][1]],
        [],
    )


@pytest.mark.causes("404")
def test_a_removed_colleagues_open_page_says_what_may_have_happened(manager, visit, site):
    project = RemoteProject(manager)
    added = project.post("managers", json={"name": "佐藤 花子"}).json()
    page = visit(added["link"])
    page.get_by_role("button", name="ログイン").click()
    page.wait_for_url("**/password/")
    page.goto(f"{site.url}{project.path}/posts/")
    manager.delete(f"{project.path}/managers/{added['id']}/")
    expect(page.get_by_text("プロジェクトから外された可能性")).to_be_visible()

"""From New project to the results with every setting at its default, and the dashboard open throughout.

`PSSA_TEST_POSTS` names a labelled JSONL file to use instead of the few invented posts.
"""

import json
import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotation_site.actions.projects.templates import TEMPLATES
from pssa_core import bert
from tests.browser.acting import press
from tests.browser.readers import Reader
from tests.browser.test_manager import upload
from tests.support import recount
from tests.support.posts import jsonl, posts_for
from tests.support.services import wait_for

POSTS_FILE = os.environ.get("PSSA_TEST_POSTS")
ANNOTATORS = 12 if POSTS_FILE else 2
MOST_SECONDS = 3600 if POSTS_FILE else 1800  # BERT learns at a low priority, behind all other tests.
_ROWS = """(element) => [...element.querySelectorAll("tr:has(td), dl > div")]
  .map((row) => [...row.children].map((cell) => cell.innerText.trim()))"""


def rows_of(page, element_id, columns=2):
    return {name: cells[:columns] for name, *cells in page.locator(f"#{element_id}").evaluate(_ROWS)}


def start_a_project(page, template, rows):
    """Returns the annotators' links."""
    press(page, "新しいプロジェクト")
    page.get_by_label("プロジェクト名").fill("既定のまま")
    page.get_by_label("探すものと方法").select_option(template)
    press(page, "作成")
    press(page, "投稿をアップロード")
    upload(page, "posts.jsonl", jsonl(rows))
    expect(page.locator("#uploads")).to_contain_text("件を取り込みました")
    press(page, "次へ：作業者を招待する")
    page.get_by_label("名前").fill("\n".join(f"作業者{number}" for number in range(ANNOTATORS)))
    press(page, "リンクを発行")
    links = [page.input_value(f"#link-{number + 1}") for number in range(ANNOTATORS)]
    press(page, "次へ：ラベル付けを始める")
    press(page, "開始")
    press(page, "一時停止")
    press(page, "再開")
    return links


def label_to_the_end(dashboard, readers):
    """Returns the ratios that the dashboard showed on the way."""
    ratios, deadline = set(), time.monotonic() + MOST_SECONDS
    while not all(reader.is_done for reader in readers):
        assert time.monotonic() < deadline
        for _ in range(10):
            for reader in readers:
                reader.step()
            time.sleep(0.1)
        assert dashboard.locator("#unreached:visible, #failing:visible").count() == 0
        ratios.add(dashboard.inner_text("#ratio"))
    return ratios


def check_the_dashboard(page, posts, pool, project):
    labelled = [post for post in posts if post.block and post.lead]
    expect(page.locator("#ratio")).to_have_text(recount.percent(labelled))
    expect(page.locator("figure")).to_contain_text(
        f"{len(labelled):,}件中{recount.positives(labelled):,}件が意見"
    )
    sample = [post for post in posts if not post.block]
    decided = sum(post.lead != 0 for post in sample)
    expect(page.locator("#sample")).to_contain_text(f"{len(sample):,}件中{decided:,}件にラベル付け済み")
    tables = recount.recount(posts, pool, [each["name"] for each in project["labels"]])
    # A page that was made while the last answer came in is put right by its next refresh.
    wait_for(lambda: rows_of(page, "counts") == tables["counts"], seconds=30, pause=0.5)
    for element_id, rows in tables.items():
        assert rows_of(page, element_id) == rows
    strata = ["hit", "unsure", "miss"] if project["plan"] == "adaptive" else ["hit", "miss"]
    blocks = rows_of(page, "blocks table.wide >> nth=0", columns=4)
    assert {number: cells[:3] for number, cells in blocks.items()} == recount.block_rows(posts, strata)
    assert all(f"判定時 {cells[2]}" in cells[3] for cells in blocks.values())


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_default_project_runs_to_its_results(template, site, manager, signed_in, visit):
    if template == "bert" and not bert.is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The extra `bert` is not installed")
    lines = Path(POSTS_FILE).read_bytes().splitlines() if POSTS_FILE else []
    rows = list(map(json.loads, lines)) or posts_for(template, 64)
    truth = {row["text"]: row["labels"] for row in rows}
    page = signed_in
    links = start_a_project(page, template, rows)
    path = page.url.removeprefix(site.url)

    def export(table):
        return list(map(json.loads, manager.get(f"{path}export/{table}.jsonl").content.splitlines()))

    readers = [Reader(visit(link, phone=number % 2), truth, number) for number, link in enumerate(links)]
    assert len(label_to_the_end(page, readers)) > 2
    expect(page.get_by_role("link", name="ラベルを書き出す")).to_be_visible()
    domains = {row["id"]: row["domain"] for row in export("posts")}
    posts = recount.posts_of(export("answers"), domains)
    assert any(post.standing != "確定" for post in posts)
    check_the_dashboard(page, posts, len(domains), manager.get(path).json())
    print(page.inner_text("#dashboard"))

    press(page, "モデルを学習する")
    press(page, "学習を開始")
    page.get_by_role("button", name="全投稿から意見を探す").click(timeout=MOST_SECONDS * 1000)
    expect(page.locator("#total")).to_be_visible()
    opinions = export("opinions")
    expect(page.locator("#total")).to_have_text(f"{len(domains):,}件中{len(opinions):,}件を意見として抽出")
    decided = {post.id for post in posts if post.lead}
    assert {row["id"]: (set(row["labels"]), row["source"]) for row in opinions if row["id"] in decided} == {
        post.id: (post.labels, "person") for post in posts if post.lead > 0
    }

from playwright.sync_api import expect

from tests.browser.acting import press
from tests.browser.test_manager import upload
from tests.support.posts import demo_file, demo_labels
from tests.support.site import Client, label_until_finished


def test_from_the_preview_to_next_months_file(site, manager, signed_in):
    page = signed_in
    press(page, "新しいプロジェクト")
    page.get_by_label("プロジェクト名").fill("要望集め")
    page.get_by_label("ラベルを付ける件数").fill("80")
    page.get_by_label("1件あたりの回答人数").fill("1")
    press(page, "作成")
    path = page.url.removeprefix(site.url)
    press(page, "投稿をアップロード")
    upload(page, "posts.jsonl", demo_file())
    expect(page.locator("#uploads")).to_contain_text("420件を取り込みました")
    press(page, "プラン")
    page.get_by_label("手がかり語").fill("〜てほしい")
    press(page, "プランを保存")
    expect(page.locator("#pass-rates")).to_contain_text("手がかり語")
    page.locator("#preview summary", has_text="手がかり語").click()
    expect(page.locator("#preview details").last.locator("mark").first).to_contain_text("てほし")

    press(page, "ダッシュボード")
    press(page, "開始")
    token = manager.post(f"{path}annotators/", json={"name": "作業者"}).json()["token"]
    label_until_finished([Client(manager.base + path.rstrip("/"), token)], demo_labels().get, want=50)
    expect(page.locator("#outlook")).to_contain_text("20件中20件にラベル付け済み")

    press(page, "モデルを学習する")
    press(page, "学習を開始")
    # Training has a low priority, behind all other tests.
    expect(page.locator("#evaluation")).to_contain_text("評価用サンプル20件で評価しました", timeout=120_000)
    upload(page, "来月.csv", "本文\nベンチを増やしてほしい\n".encode("cp932"), then=None)
    with page.expect_download() as download:
        press(page, "ラベル付きで保存")
    assert "ベンチを増やしてほしい,true" in download.value.path().read_text("utf-8")

    press(page, "全投稿から意見を探す")
    page.get_by_label("本文に含む語").fill("ほしい")
    press(page, "検索")
    expect(page.locator("#volume")).to_be_visible()
    with page.expect_download() as download:
        press(page, "JSONL")
    lines = download.value.path().read_text("utf-8").splitlines()
    expect(page.locator("#found h2")).to_have_text(f"{len(lines)}件")
    assert all("ほしい" in line for line in lines)

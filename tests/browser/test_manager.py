import json

import pytest
from playwright.sync_api import expect

from tests.browser.acting import press, read, type_keys
from tests.support.posts import BOTH, FEELING, OTHER, REQUEST, demo_file, demo_labels
from tests.support.site import RemoteProject, label_until_finished

CHOICES = [FEELING, REQUEST, BOTH, OTHER]


def upload(page, name, content, then="取り込む"):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
    press(page, "アップロード")
    if then:
        press(page, then)


def test_from_a_new_project_to_the_export(signed_in, visit):
    page = signed_in
    press(page, "新しいプロジェクト")
    page.get_by_label("プロジェクト名").fill("感想集め")
    page.get_by_label("ラベルを付ける件数").fill("18")
    page.get_by_text("詳細設定").click()
    page.get_by_label("探すものと方法").select_option("paper")
    page.get_by_label("評価用サンプル").fill("0")
    page.get_by_label("目標の意見率").fill("1")
    press(page, "作成")

    press(page, "設定")
    page.get_by_text("詳細設定").click()
    page.get_by_label("練習、チェック問題").uncheck()
    press(page, "設定を保存")
    press(page, "投稿")
    upload(page, "壊れた.csv", 'id,本文\n1,よい\n2,"閉じない\n'.encode("cp932"), then=None)
    expect(page.locator("main")).to_contain_text("3行目: 二重引用符が閉じていない")
    press(page, "別のファイルを選ぶ")
    upload(page, "posts.jsonl", demo_file() + '{"text": "RT @a: 宣伝"}\n'.encode())
    expect(page.locator("#uploads")).to_contain_text("421件のうち420件を取り込みました")
    expect(page.locator("#uploads")).to_contain_text("リポスト")

    press(page, "次へ：作業者を招待する")
    page.get_by_label("名前").fill("机\n電話")
    press(page, "リンクを発行")
    desk = visit(page.get_by_label("机").input_value())
    phone = visit(page.get_by_label("電話").input_value(), phone=True)
    expect(desk.get_by_text("作業はまだ始まっていません")).to_be_visible()
    press(page, "次へ：ラベル付けを始める")
    press(page, "開始")

    for number, size in enumerate([6, 2, 10], 1):
        for annotator in (desk, phone):
            for _ in range(size):
                expect(annotator.locator("#post")).to_be_visible()
                choice = CHOICES.index(demo_labels()[annotator.locator("#post").text_content()])
                read(annotator)
                if annotator is desk:
                    desk.keyboard.press(str(choice + 1))
                else:
                    phone.locator("#choices button").nth(choice).tap()
            if annotator is desk:
                expect(desk.get_by_text("ほかの人がこのブロックを終えるのを待っています")).to_be_visible()
        expect(page.locator(".chart .decision")).to_have_count(number)
    for annotator in (desk, phone):
        expect(annotator.get_by_text("作業はすべて終了しました")).to_be_visible()
    expect(page.locator(".chart .decision")).to_have_text(["続行", "続行", "全段階を終了"])
    ratio = page.inner_text("#ratio")

    press(page, "ラベルを書き出す")
    with page.expect_download() as download:
        page.locator("#labels").get_by_text("JSONL").click()
    rows = [json.loads(line) for line in download.value.path().read_bytes().splitlines()]
    assert [row["block"] for row in rows] == [1] * 6 + [2] * 2 + [3] * 10
    assert all(row["labels"] == demo_labels()[row["text"]] for row in rows)
    assert ratio == f"{sum(row['rare'] for row in rows) / 18:.1%}"


def test_changing_labels_domains_stages_and_the_dictionary(site, manager, signed_in):
    page, project = signed_in, RemoteProject(manager, template="paper")
    page.goto(f"{site.url}{project.path}/settings/")
    page.check("[name=labels-1-DELETE]")
    page.get_by_text("ラベルを追加").click()
    page.fill("[name=labels-3-name]", "質問")
    page.check("[name=labels-3-rare]")
    page.get_by_text("詳細設定").click()
    page.select_option("[name=domains_by]", "keywords")
    page.get_by_text("キーワードのドメインを追加").click()
    page.fill("[name=domains-0-name]", "宿")
    page.fill("[name=domains-0-keywords]", "ホテル、 部屋,")
    press(page, "設定を保存")
    expect(page.get_by_text("設定を保存しました")).to_be_visible()

    page.get_by_text("詳細設定").click()
    expect(page.locator("[name=domains-0-keywords]")).to_have_value("ホテル、部屋")
    press(page, "プラン")
    page.set_input_files(
        "#dictionary-file", {"name": "私の辞書.txt", "mimeType": "text/plain", "buffer": "高い".encode()}
    )
    press(page, "辞書をアップロード")
    press(page, "変更")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "この段階を削除")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "この段階を削除")
    press(page, "変更")
    page.get_by_label("ブロックの件数").fill("12")
    page.get_by_label("照合の方法").select_option("base_form")
    press(page, "保存")
    expect(page.locator("#stages")).to_contain_text("私の辞書.txt · 基本形で一致")

    saved = manager.get(f"{project.path}/").json()
    assert [(label["name"], label["rare"]) for label in saved["labels"]] == [
        ("感情・批評", True),
        ("その他", False),
        ("質問", True),
    ]
    assert saved["domain_keywords"] == [{"name": "宿", "keywords": ["ホテル", "部屋"]}]
    assert [stage["size"] for stage in saved["stages"]] == [12, 3600]


def test_ruling_then_adding_a_stage_and_pausing(site, manager, signed_in):
    page, project = signed_in, RemoteProject(manager, template="paper", votes=1, block_sizes=[1])
    project.post("start")
    label_until_finished([project.annotator("作業者")], lambda text: None)
    page.goto(f"{site.url}{project.path}/")
    press(page, "判定する")
    expect(page.locator(".ruling.current")).to_be_visible()
    type_keys(page, "4")
    expect(page.locator("#more")).to_be_visible()
    type_keys(page, "e2")
    expect(page.locator("[aria-pressed=true]")).to_have_text("2要望")
    expect(page.locator("#waiting")).to_have_text("0")
    page.keyboard.press("n")
    expect(page.get_by_text("判定待ちの投稿はありません")).to_be_visible()
    assert project.export("labels")[0]["labels"] == REQUEST
    assert (
        project.export("labels")[0]["text"] in manager.get(f"{project.path}/").json()["labels"][1]["examples"]
    )

    press(page, "ダッシュボード")
    for name in ("段階を追加", "保存", "続ける"):
        press(page, name)
    expect(page.locator(".chart")).to_contain_text("ラベル付け中")
    press(page, "一時停止")
    expect(page.locator("#heading")).to_contain_text("一時停止中")

    page.set_viewport_size({"width": 390, "height": 844})
    for tab in ("ダッシュボード", "投稿", "プラン", "作業者", "判定", "モデル", "意見", "書き出し", "設定"):
        press(page, tab)
        expect(page.locator(".tabs [aria-current]")).to_have_text(tab)
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_preview_lets_the_columns_and_the_rules_be_changed(site, manager, signed_in):
    page, project = signed_in, RemoteProject(manager)
    page.goto(f"{site.url}{project.path}/posts/")
    upload(page, "声.csv", "11月の声,\n番号,ご感想\n007,@a 麺がうまい\n".encode("cp932"), then=None)
    expect(page.get_by_role("button", name="取り込む")).to_be_disabled()
    page.get_by_label("本文の列").select_option("ご感想")
    expect(page.get_by_role("button", name="取り込む")).to_be_enabled()
    with page.expect_navigation():
        page.get_by_label("IDの列").select_option("番号")
    expect(page.locator("#first-rows td")).to_have_text(["@a 麺がうまい", "007", "", ""])
    for name in ("返信", "@メンションを含む"):
        page.get_by_label(name).uncheck()
    press(page, "取り込む")
    expect(page.locator("#uploads")).to_contain_text("1件のうち1件を取り込みました")
    press(page, "一覧・検索・消去")
    page.get_by_label("本文に含む語、ID").fill("007")
    press(page, "検索")
    expect(page.locator("#pool .row")).to_contain_text("麺がうまい")
    press(page, "消去…")
    press(page, "完全に消去する")
    expect(page.locator("#pool h2")).to_have_text("420件")


def test_a_double_click_makes_one_project_and_one_batch_of_links(site, manager, signed_in):
    page = signed_in
    press(page, "新しいプロジェクト")
    page.get_by_label("プロジェクト名").fill("二度押し")
    page.get_by_role("button", name="作成").dblclick(delay=30)
    expect(page.locator(".steps")).to_be_visible()
    [project] = (each for each in manager.get("/projects/").json() if each["name"] == "二度押し")
    page.goto(f"{site.url}/projects/{project['id']}/crowd/")
    with page.expect_download():
        page.get_by_role("button", name="リンクを発行する").dblclick(delay=30)
    assert len(manager.get(f"/projects/{project['id']}/batches/").json()) == 1


@pytest.mark.causes("ERR_FAILED", "status of 500")
def test_a_live_page_tells_a_failing_server_from_one_that_is_away(site, manager, signed_in):
    page = signed_in
    page.goto(f"{site.url}{RemoteProject(manager).path}/")
    notices = page.locator("#failing:visible, #unreached:visible")
    for handle, notice in (
        (lambda route: route.fulfill(status=500), "failing"),
        (lambda route: route.abort(), "unreached"),
    ):
        page.route(page.url, handle)
        expect(notices).to_have_id(notice)
    page.unroute(page.url)
    expect(notices).to_have_count(0)

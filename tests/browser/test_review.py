import pytest
from playwright.sync_api import expect

from tests.browser.acting import double_tap, press, read, type_keys
from tests.support.posts import FEELING, OTHER, REQUEST
from tests.support.services import wait_for
from tests.support.site import RemoteProject


@pytest.fixture
def review(site, manager, signed_in):
    """Returns a project with five posts that are flagged, and its review page."""
    project = RemoteProject(manager, budget=5, evaluation_size=0, votes=1, quality_checks=False)
    project.post("start")
    person = project.annotator("作業者")
    items = wait_for(lambda: person.post("/work/", json={}).json()["items"])
    project.post("pause")
    answers = [{"item": each["item"], "labels": FEELING, "flag": "unsure"} for each in items]
    person.post("/work/", json={"answers": answers})
    signed_in.goto(f"{site.url}{project.path}/review/")
    expect(signed_in.locator(".ruling.current")).to_be_visible()
    return project, signed_in


def rulings(project):
    return [row["labels"] for row in project.manager.get(f"{project.path}/review/?ruled=1").json()]


def test_a_double_tap_and_an_enter_in_a_checkbox_make_no_ruling_unseen(review):
    project, page = review
    page.set_viewport_size({"width": 390, "height": 500})
    for number, gap_ms in enumerate((60, 250), 1):
        button = page.locator(".ruling.current").get_by_role("button", name="その他")
        read(page)
        double_tap(page, button, gap_ms)
        expect(page.locator(".ruled")).to_have_count(number)
    page.locator(".ruling.current [name=example]").focus()
    type_keys(page, ["Enter"])
    two = "document.body.dispatchEvent(new KeyboardEvent('keydown', {code: 'Digit2', bubbles: true}))"
    page.evaluate(f"{two}; {two}")
    expect(page.locator("#waiting")).to_have_text("2")
    read(page)
    assert rulings(project) == [REQUEST, OTHER, OTHER]


def test_an_example_is_saved_after_its_ruling_and_a_ruling_is_changed_and_undone_later(review):
    project, page = review

    def labels_with_the_example():
        labels = project.manager.get(f"{project.path}/").json()["labels"]
        return [label["name"] for label in labels if text in label["examples"]]

    text = page.locator(".ruling .large").first.inner_text()
    type_keys(page, "4")
    with page.expect_response(lambda response: '"example":true' in (response.request.post_data or "")):
        page.locator(".ruling [name=example]").first.check()
    assert labels_with_the_example() == OTHER
    press(page, "判定済み")
    expect(page.locator("[aria-pressed=true]")).to_have_attribute("value", "その他")
    type_keys(page, "2")
    expect(page.locator("[aria-pressed=true]")).to_have_attribute("value", "要望")
    assert (rulings(project), labels_with_the_example()) == ([REQUEST], REQUEST)
    type_keys(page, "u")
    expect(page.locator("[aria-pressed=true]")).to_have_attribute("value", "その他")
    press(page, "判定を取り消す")
    expect(page.get_by_text("判定を取り消しました")).to_be_visible()
    assert (rulings(project), labels_with_the_example()) == ([], [])
    press(page, "判定待ち")
    expect(page.locator("#waiting")).to_have_text("5")


def test_u_takes_back_the_last_choice_and_leaves_the_marked_post_alone(review):
    project, page = review
    type_keys(page, "12u4")
    expect(page.locator("#waiting")).to_have_text("3")
    expect(page.locator("[aria-pressed=true]")).to_contain_text(["感情・批評", "その他"])
    assert rulings(project) == [OTHER, FEELING]

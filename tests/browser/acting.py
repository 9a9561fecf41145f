"""What a person does to a page."""

from playwright.sync_api import expect

READING_MS = 330  # A page ignores an answer that comes within 300 ms of its post.


def read(page):
    page.wait_for_timeout(READING_MS)


def type_keys(page, keys):
    for key in keys:
        read(page)
        page.keyboard.press(key)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("link", name=name, exact=True)
    ).first.click()


def double_tap(page, button, gap_ms):
    """Both taps land on one spot, whatever is there by then. A busy machine cannot stretch the gap."""
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    browser = page.context.new_cdp_session(page)
    start = page.evaluate("Date.now()")
    for delay in (0, gap_ms):
        page.wait_for_timeout(delay)
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "clickCount": 1, "timestamp": (start + delay) / 1000}
            browser.send("Input.dispatchMouseEvent", spot | event)
    browser.detach()


def open_tab(page):
    """Opens the same address in another tab of the same browser."""
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def until_it_opens_offline(page):
    expect(page.locator("html[data-opens-offline]")).to_be_attached()


def saved(project, page):
    """Returns the labels of each answer, once the page says that all are saved."""
    expect(page.get_by_text("すべて保存済み")).to_be_visible()
    return [row["labels"] for row in project.export("answers")]

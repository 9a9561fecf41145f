"""Whatever a person and their network do, the database ends with exactly the person's last choices.

`PSSA_TEST_SESSIONS` sets the number of seeds.
"""

import os
import random

import pytest
from playwright.sync_api import expect

from tests.browser.acting import double_tap, open_tab, read, until_it_opens_offline
from tests.browser.test_manager import CHOICES

STEPS = 45
_LOOK = """() => ({
  text: document.querySelector("#screen > [data-when=post]").hidden ? null : post.textContent,
  pressed: document.querySelector("#choices [aria-pressed=true]")?.value,
  canUndo: !undo.disabled,
  isSaved: !document.querySelector("#saving [data-when=saved]").hidden,
})"""


class Session:
    def __init__(self, project, page, seed):
        self.project, self.tabs, self.chance = project, [page], random.Random(seed)
        self.page = page
        self.texts = {row["id"]: row["text"] for row in project.export("posts")}
        self.choices = {}  # by text; None is a skip
        self.network = "good"
        page.context.route("**/api/projects/*/work/", self.carry)

    def carry(self, route):
        if self.network == "failing":
            route.fulfill(status=503)
        elif self.network == "losing replies":
            route.fetch()
            route.abort()
        else:
            route.continue_()

    def stored(self):
        return {self.texts[row["id"]]: row["labels"] for row in self.project.export("answers")}

    def answered(self):
        return {text: labels for text, labels in self.choices.items() if labels}

    def answer(self, gap_ms=None):
        """A post that they have answered comes again only by Undo, which shows their last choice."""
        seen = self.page.evaluate(_LOOK)
        if seen["text"] is None:
            return
        read(self.page)
        if self.page.evaluate(_LOOK)["text"] != seen["text"]:
            return
        earlier = self.choices.get(seen["text"])
        assert seen.get("pressed") == (earlier and ",".join(earlier))
        labels = self.choices[seen["text"]] = self.chance.choice([*CHOICES, *CHOICES, None])
        button = self.page.locator(f"#choices button >> nth={CHOICES.index(labels)}" if labels else "#skip")
        if gap_ms:
            double_tap(self.page, button, gap_ms)
        else:
            button.tap()

    def answer_with_a_double_tap(self):
        self.answer(self.chance.randint(60, 250))

    def undo(self):
        if self.page.evaluate(_LOOK)["canUndo"]:
            self.page.keyboard.press("z")

    def reload(self):
        self.page.reload()

    def new_tab(self):
        self.page = open_tab(self.page)
        self.tabs.append(self.page)

    def switch_tabs(self):
        self.page = self.chance.choice(self.tabs)
        self.page.bring_to_front()

    def close_the_tab(self):
        if len(self.tabs) > 1:
            self.tabs.remove(self.page)
            self.page.close()
            self.switch_tabs()

    def change_the_network(self, network=None):
        self.network = network or self.chance.choice(
            ["good", "good", "cut", "cut", "failing", "losing replies"]
        )
        self.page.context.set_offline(self.network == "cut")

    def step(self):
        weights = {
            self.answer: 6,
            self.answer_with_a_double_tap: 4,
            self.undo: 3,
            self.change_the_network: 3,
            self.reload: 2,
            self.switch_tabs: 2,
            self.new_tab: 1,
            self.close_the_tab: 1,
        }
        [act] = self.chance.choices(list(weights), list(weights.values()))
        print(act.__name__, self.network)
        act()
        if self.page.evaluate(_LOOK)["isSaved"]:
            assert self.stored() == self.answered()


@pytest.mark.causes("ERR_INTERNET_DISCONNECTED", "ERR_FAILED", "503")
@pytest.mark.parametrize("seed", range(int(os.environ.get("PSSA_TEST_SESSIONS", 2))))
def test_the_database_ends_with_the_last_choices(begin, seed):
    project, page = begin(phone=True, budget=60, block_sizes=[60], evaluation_size=0)
    until_it_opens_offline(page)
    session = Session(project, page, seed)
    for _ in range(STEPS):
        session.step()
    session.change_the_network("good")
    for tab in session.tabs:
        expect(tab.get_by_text("すべて保存済み")).to_be_visible()
        assert session.stored() == session.answered()
    assert len(session.choices) > 5

"""Annotators who work in a browser at a person's pace, and sometimes differ."""

import random
import time

from tests.support.posts import OTHER
from tests.support.screening import builtin_answers

READING_SECONDS = 0.7  # Those who are faster than 0.6 get paused.
_LOOK = """() => ({
  dialog: document.querySelector("dialog[open]")?.id,
  screen: document.querySelector("#screen > [data-when]:not([hidden])").dataset.when,
  text: document.getElementById("post").textContent,
  keys: Object.fromEntries(
    [...document.querySelectorAll("#choices button:enabled")].map((each) => [each.value, each.dataset.key]),
  ),
})"""


class Reader:
    def __init__(self, page, truth, seed):
        self.page, self.truth, self.seed = page, truth, seed
        self.is_done = False
        self._text, self._seen_at = None, 0

    def step(self):
        """Answers the post on the screen if there has been time to read it."""
        if self._text and time.monotonic() - self._seen_at < READING_SECONDS:
            return
        seen = self.page.evaluate(_LOOK)
        assert seen["screen"] not in ("suspended", "revoked", "offline", "failing")
        self.is_done = seen["screen"] == "finished"
        if seen["dialog"]:
            self.page.locator("dialog[open] .primary").click()
        if seen["dialog"] or seen["screen"] != "post" or not seen["keys"]:
            self._text = None
        elif seen["text"] != self._text:
            self._text, self._seen_at = seen["text"], time.monotonic()
        else:
            self.page.keyboard.press(seen["keys"][self._choice(seen["text"], list(seen["keys"]))])
            self._text = None

    def _choice(self, text, choices):
        if text in builtin_answers():
            return ",".join(builtin_answers()[text])
        generator = random.Random(f"{self.seed} {text}")
        right = ",".join(self.truth.get(text, OTHER))
        return (
            right if right in choices and generator.random() > 0.1 else generator.choice(choices[:2] + OTHER)
        )

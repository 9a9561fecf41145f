"""The `bert` model: `fast`, with a frozen encoder's vector of each post beside its other features."""

from typing import Any

from pssa_core.bert import DEFAULT_ENCODER
from pssa_core.bert.vectors import Vectors
from pssa_core.learning.fast import FastClassifier
from pssa_core.learning.training import Extra, Task


class BertClassifier(FastClassifier):
    POOL_POSTS_SCORED = 4000  # Encoding is slow.

    @classmethod
    def extra_for(cls, task: Task) -> Extra:
        return task.encoder or Vectors(DEFAULT_ENCODER)

    @classmethod
    def restore_extra(cls, stored: dict[str, Any]) -> Extra:
        open_encoder = stored["open_encoder"] or Vectors
        return open_encoder(stored["encoder"])

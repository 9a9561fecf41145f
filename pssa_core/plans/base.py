"""The interface that every plan has: the sizes to come, a draw, and a decision."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pssa_core.plan import Stage
from pssa_core.plans.situation import Situation
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Draw
from pssa_core.stopping import Decision


@dataclass(frozen=True)
class Settings:
    """What a manager asks of a plan."""

    budget: int  # the labelled posts wanted in the blocks
    target: float  # the share of them that should be in the rare class
    rare_labels: Sequence[str]
    seed: int
    evaluation_size: int = 0
    first_sizes: Sequence[int] = ()  # of the first blocks, where the manager has fixed them
    stages: Sequence[Stage] = ()  # those that are drawn too


@dataclass(frozen=True)
class Tally:
    """What all the blocks so far have found, at the moment when the latest is labelled."""

    blocks: int
    positives: int
    labelled: int
    posts_left: int
    reopened: int = 0  # posts of earlier blocks that are being labelled again after a correction


class Plan(ABC):
    """A plan remembers nothing between calls, since the site makes it anew for each."""

    # Each block is drawn by a stage that the manager has laid down. Such a project has no budget to edit.
    has_stages: ClassVar[bool] = False
    # It draws no more rare posts than the target needs, which the forecast allows for.
    steers: ClassVar[bool] = False
    # The reason for ending when no size is left to come.
    used_up: ClassVar[Decision]

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def sizes_to_come(self, blocks_drawn: int, posts_drawn: int) -> list[int]:
        """Return the sizes of the blocks that are not drawn yet, the next one first."""

    @abstractmethod
    def draw(self, size: int, situation: Situation, generator: np.random.Generator) -> Draw:
        """Draw the next block. At least one post is left, but there may be fewer than `size`."""

    @abstractmethod
    def decide(self, tally: Tally) -> Decision:
        """Return whether to go on, now that a block is labelled."""

    def prefilters(self, situation: Situation) -> dict[str, StageFilter]:
        """Return the prefilters that a preview can show, by name."""
        return {}

"""The stopping check, run when a block has been labelled."""

from enum import StrEnum


class Decision(StrEnum):
    CONTINUE = "continue"
    TARGET_REACHED = "target_reached"
    STAGES_USED_UP = "stages_used_up"
    POOL_EMPTY = "pool_empty"


def ratio(positives: int, labelled: int) -> float | None:
    return positives / labelled if labelled else None


def stopping_check(
    positives: int, labelled: int, *, target: float, stages_left: int, posts_left: int
) -> Decision:
    """`positives` and `labelled` count all blocks so far, not only the last."""
    if labelled and positives / labelled >= target:
        return Decision.TARGET_REACHED
    if not stages_left:
        return Decision.STAGES_USED_UP
    return Decision.CONTINUE if posts_left else Decision.POOL_EMPTY

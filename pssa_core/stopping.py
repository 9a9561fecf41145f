"""The stopping checks, one of which runs when a block has been labelled."""

from enum import StrEnum


class Decision(StrEnum):
    CONTINUE = "continue"
    TARGET_REACHED = "target_reached"
    STAGES_USED_UP = "stages_used_up"
    BUDGET_SPENT = "budget_spent"
    POOL_EMPTY = "pool_empty"


def ratio(positives: int, labelled: int) -> float | None:
    return positives / labelled if labelled else None


def stopping_check(
    positives: int, labelled: int, *, target: float, stages_left: int, posts_left: int
) -> Decision:
    """Decide as the paper does. `positives` and `labelled` count all blocks so far, not only the last."""
    if labelled and positives / labelled >= target:
        return Decision.TARGET_REACHED
    if not stages_left:
        return Decision.STAGES_USED_UP
    return Decision.CONTINUE if posts_left else Decision.POOL_EMPTY


def budget_stopping_check(
    positives: int, labelled: int, *, target: float, budget: int, posts_left: int
) -> Decision:
    """Go on while fewer posts are labelled than were wanted, even if the ratio is at the target."""
    if labelled >= budget:
        return Decision.TARGET_REACHED if positives / max(1, labelled) >= target else Decision.BUDGET_SPENT
    return Decision.CONTINUE if posts_left else Decision.POOL_EMPTY

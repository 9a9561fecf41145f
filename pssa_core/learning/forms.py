"""The names of the models, apart from the libraries that train them, which are slow to import."""

from enum import StrEnum


class Kind(StrEnum):
    FAST = "fast"
    PAPER = "paper"


class Form(StrEnum):
    """How the paper's model meets the imbalance of the classes."""

    NORMAL = "normal"
    UNDER_SAMPLED = "under-sampled"
    COST_SENSITIVE = "cost-sensitive"

"""The names of the models, apart from the libraries that train them, which are slow to import."""

from enum import StrEnum


class Kind(StrEnum):
    FAST = "fast"
    PAPER = "paper"
    BERT = "bert"
    FUTURE = "future"
    FUTURE_SVM = "future-svm"

    @property
    def reads_context(self) -> bool:
        return self in (Kind.FUTURE, Kind.FUTURE_SVM)


class Form(StrEnum):
    """How the paper's model meets the imbalance of the classes."""

    NORMAL = "normal"
    UNDER_SAMPLED = "under-sampled"
    COST_SENSITIVE = "cost-sensitive"

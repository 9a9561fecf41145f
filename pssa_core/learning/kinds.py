"""The registry of the kinds of model. A new kind is a file with a `Classifier`, and a line in `Kind`."""

from enum import StrEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Self

from pssa_core.errors import gettext_noop

if TYPE_CHECKING:
    from pssa_core.learning.training import Classifier


class Kind(StrEnum):
    """Each line has the stored name, the class in this package, and the name that a manager reads."""

    FAST = "fast", "fast:FastClassifier", gettext_noop("Fast (recommended)")
    PAPER = "paper", "paper:PaperClassifier", gettext_noop("The paper's SVM")
    BERT = "bert", "bert:BertClassifier", gettext_noop("BERT: slower, and often better")
    FUTURE = "future", "future:FutureClassifier", gettext_noop("Future expressions")
    FUTURE_SVM = "future-svm", "future:SvmClassifier", gettext_noop("Future expressions, the paper's SVM")

    class_path: str
    label: str

    def __new__(cls, name: str, *details: str) -> Self:
        kind = str.__new__(cls, name)
        kind._value_ = name
        kind.class_path, kind.label = details
        return kind

    @property
    def classifier(self) -> "type[Classifier]":
        """Import the class when it is needed, so that no model waits for another's slow libraries."""
        found: type[Classifier] = resolve_name(f"pssa_core.learning.{self.class_path}")
        return found


class Form(StrEnum):
    """The ways in which the paper's model meets the imbalance of the classes."""

    NORMAL = "normal"
    UNDER_SAMPLED = "under-sampled"
    COST_SENSITIVE = "cost-sensitive"

"""A project's labels, and which sets of them make an answer."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Label:
    name: str
    rare: bool = False  # any such label puts a post in the rare class
    alone: bool = False  # cannot be chosen together with another
    description: str = ""
    examples: str = ""  # one a line


class LabelSet:
    def __init__(self, labels: Iterable[Label]) -> None:
        self.labels = tuple(labels)
        self.names = [label.name for label in self.labels]
        self.combinable = [label.name for label in self.labels if not label.alone]
        self.rare = [label.name for label in self.labels if label.rare]

    def allows(self, names: Collection[str]) -> bool:
        chosen = set(names)
        allowed = self.names if len(chosen) == 1 else self.combinable
        return bool(chosen) and chosen.issubset(allowed)

    def is_rare(self, names: Iterable[str]) -> bool:
        return any(name in self.rare for name in names)

    def ordered(self, names: Collection[str]) -> list[str]:
        return [name for name in self.names if name in names]

    def choices(self, fixed: Sequence[list[str]] = ()) -> list[list[str]]:
        """Return the answers that get a button: each label, and the pair if just two can be combined.

        The `fixed` ones come first, so that their keys keep their meaning.
        """
        choices = [[name] for name in self.names]
        if len(self.combinable) == 2:
            after_both = self.names.index(self.combinable[1]) + 1
            choices.insert(after_both, self.combinable)
        taken = list(map(set, fixed))
        return [*fixed, *(choice for choice in choices if set(choice) not in taken)]

"""How far the annotators agree, in all and one by one."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation_site.models import Project, sql
from pssa_core.crowd.agreement import agreement_with_others, alpha, in_first_round
from pssa_core.labels import LabelSet

_COLUMNS = 6  # `_answer_rows` selects so many.


@dataclass(frozen=True)
class Alphas:
    """These are Krippendorff's alphas for the rare class as a whole, and for each label."""

    block: int | None  # None for all answers, and 0 for the evaluation sample
    rare: float | None
    labels: list[float | None]


class FirstAnswers:
    """These are the answers that an item gets whether people agree or not, before any second asking.

    Further answers go only to the items on which people differ, so they would distort the agreement.
    """

    def __init__(self, project: Project) -> None:
        rows = _answer_rows(project)
        # Few answers differ, so each is parsed once, and the arrays hold its number.
        distinct_answers = list({row[-1] for row in rows})
        number_of = {answer: number for number, answer in enumerate(distinct_answers)}
        table = np.array([(*row[:-1], number_of[row[-1]]) for row in rows], np.intp).reshape(-1, _COLUMNS)
        items, annotators, blocks, discarded, votes, answers = table.T
        is_valid = discarded == 0
        is_first = in_first_round(items, is_valid, votes)

        self._items = items[is_first]
        self._annotators = annotators[is_first]
        self._blocks = blocks[is_first]
        self._answers = answers[is_first]
        self._is_valid = is_valid[is_first]
        self._says_yes = _yes_or_no(project.label_set, distinct_answers)[self._answers]

    def alphas(self, block: int | None = None) -> Alphas:
        counted = self._is_valid
        if block is not None:
            counted = counted & (self._blocks == block)
        items = self._items[counted]
        rare, *labels = (alpha(items, says_yes) for says_yes in self._says_yes[counted].T)
        return Alphas(block, rare, labels)

    def by_block(self) -> list[Alphas]:
        """Return the alphas of all answers, and then those of each block."""
        blocks = np.unique(self._blocks).tolist()
        return [self.alphas(), *(self.alphas(block) for block in blocks)]

    def agreement(self) -> dict[int, float]:
        """Return each annotator's agreement with the others.

        Discarded answers are compared with all the rest, and valid ones only with each other.
        """
        valid = self._is_valid
        among_all = agreement_with_others(self._items, self._annotators, self._answers)
        among_valid = agreement_with_others(self._items[valid], self._annotators[valid], self._answers[valid])
        return among_all | among_valid


def _answer_rows(project: Project) -> list[tuple[Any, ...]]:
    """Return the answers by item and then by time. A row's last value is its labels, as JSON."""
    return sql.run(
        """SELECT a.item_id, a.annotator_id, COALESCE(b.number, 0), CAST(a.discarded AS INTEGER),
            i.votes, COALESCE(a.first_labels, a.labels)
        FROM annotation_site_item i JOIN annotation_site_assignment a ON a.item_id = i.id
        LEFT JOIN annotation_site_block b ON b.id = i.block_id
        WHERE i.project_id = %s AND (a.state = 'answered' OR a.first_labels IS NOT NULL)
        ORDER BY i.id, a.answered_at, a.id""",
        project.pk,
    )


def _yes_or_no(label_set: LabelSet, answers: list[str]) -> NDArray[np.bool_]:
    """Return a row for each answer: whether it is in the rare class, and then whether it has each label."""
    rows = []
    for answer in answers:
        labels = json.loads(answer)
        has_label = [name in labels for name in label_set.names]
        rows.append([label_set.is_rare(labels), *has_label])
    return np.array(rows, bool).reshape(-1, 1 + len(label_set.names))

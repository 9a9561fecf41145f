"""How far the annotators agree, in all and one by one."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation_site.models import Project, sql
from pssa_core.crowd.agreement import agreement_with_others, alpha, in_first_round
from pssa_core.labels import LabelSet

_COLUMNS = 6  # `_answer_rows` selects so many.
_IN_NO_BLOCK = 0  # An array of numbers cannot hold NULL.


@dataclass(frozen=True)
class Alphas:
    """These are Krippendorff's alphas for the rare class as a whole, and for each label."""

    rare: float | None
    labels: list[float | None]
    block: int | None = None  # Without this or the next, they are of all the answers.
    is_evaluation_sample: bool = False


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

    def alphas(self) -> Alphas:
        return self._alphas_among(self._is_valid)

    def by_block(self) -> list[Alphas]:
        """Return the alphas of all answers, then those of the evaluation sample, and then each block's."""
        rows = [self.alphas()]
        for number in np.unique(self._blocks).tolist():
            alphas = self._alphas_among(self._is_valid & (self._blocks == number))
            if number == _IN_NO_BLOCK:
                rows.append(replace(alphas, is_evaluation_sample=True))
            else:
                rows.append(replace(alphas, block=number))
        return rows

    def _alphas_among(self, counted: NDArray[np.bool_]) -> Alphas:
        items = self._items[counted]
        rare, *labels = (alpha(items, says_yes) for says_yes in self._says_yes[counted].T)
        return Alphas(rare, labels)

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
        f"""SELECT a.item_id, a.annotator_id, COALESCE(b.number, {_IN_NO_BLOCK}),
            CAST(a.discarded AS INTEGER), i.votes, COALESCE(a.first_labels, a.labels)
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

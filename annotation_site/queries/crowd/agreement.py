"""How far the annotators agree, in all and one by one."""

import json
from dataclasses import dataclass

import numpy as np

from annotation_site.models import Project, sql
from pssa_core.crowd.agreement import agreement_with_others, alpha, in_first_round


@dataclass(frozen=True)
class Alphas:
    block: int | None  # None for all answers, and 0 for the evaluation sample
    rare: float | None
    labels: list[float | None]


class FirstAnswers:
    """The answers that each item gets whether people agree or not, as they were before any second asking.

    Further answers go only to the items on which people differ, so they would distort the agreement.
    """

    def __init__(self, project: Project) -> None:
        rows = sql.run(
            """SELECT a.item_id, a.annotator_id, COALESCE(b.number, 0), CAST(a.discarded AS INTEGER),
                i.votes, COALESCE(a.first_labels, a.labels)
            FROM annotation_site_item i JOIN annotation_site_assignment a ON a.item_id = i.id
            LEFT JOIN annotation_site_block b ON b.id = i.block_id
            WHERE i.project_id = %s AND (a.state = 'answered' OR a.first_labels IS NOT NULL)
            ORDER BY i.id, a.answered_at, a.id""",
            project.pk,
        )
        numbers = {text: number for number, text in enumerate({row[5] for row in rows})}
        table = np.array([(*row[:5], numbers[row[5]]) for row in rows], np.intp).reshape(-1, 6)
        items, _, _, discarded, votes, _ = table.T
        self._items, self._people, self._blocks, discarded, _, self._answers = table[
            in_first_round(items, discarded == 0, votes)
        ].T
        self._valid, label_set = discarded == 0, project.label_set
        marks = [
            [label_set.is_rare(labels), *(name in labels for name in label_set.names)]
            for labels in map(json.loads, numbers)
        ]
        self._marks = np.array(marks, bool).reshape(-1, 1 + len(label_set.names))[self._answers]

    def alphas(self, block: int | None = None) -> Alphas:
        rows = self._valid if block is None else self._valid & (self._blocks == block)
        rare, *labels = (alpha(self._items[rows], chosen) for chosen in self._marks[rows].T)
        return Alphas(block, rare, labels)

    def by_block(self) -> list[Alphas]:
        return [self.alphas(), *map(self.alphas, np.unique(self._blocks).tolist())]

    def agreement(self) -> dict[int, float]:
        """Discarded answers are compared with the rest, and the rest only with each other."""
        columns = (self._items, self._people, self._answers)
        return agreement_with_others(*columns) | agreement_with_others(
            *(each[self._valid] for each in columns)
        )

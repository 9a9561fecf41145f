"""The ledger, which keeps the verdicts in line with the claims and the work.

The caller holds the project's lock.
"""

from dataclasses import fields

from django.utils import timezone

from annotation_site.models import Claim, Project
from annotation_site.queries.batches import in_lists
from annotation_site.queries.crowd.ledger import paid_links
from pssa_core.crowd import claims
from pssa_core.crowd.verdicts import APPROVE, Work, judge

# A claim's row and the claim that the rules see have these fields in common.
_FACTS = [field.name for field in fields(claims.Claim) if field.name not in ("is_approved", "lists")]
_COMPARED_FIELDS = [*_FACTS, "lines", "link_id", "verdict", "reason", "approved_at"]
_ROWS_AT_ONCE = 500


class Ledger:
    """The ledger holds a project's claims as the rules see them, each with its row in the database."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.rows = {_for_the_rules(row): row for row in project.claims.all()}
        self._values_at_start = {row.pk: _values(row) for row in self.rows.values()}

    def claim_with_id(self, row_id: int) -> claims.Claim | None:
        return next((claim for claim, row in self.rows.items() if row.pk == row_id), None)

    def row_of(self, claim: claims.Claim) -> Claim:
        """Return the claim's row. A new claim gets one, which `save` stores."""
        if claim not in self.rows:
            self.rows[claim] = Claim(project=self._project)
        return self.rows[claim]

    def remove(self, gone: list[claims.Claim]) -> None:
        _delete([self.rows.pop(claim) for claim in gone])

    def save(self) -> None:
        """Judge every claim again, and store what has changed."""
        self._judge()
        changed = [row for row in self.rows.values() if _values(row) != self._values_at_start.get(row.pk)]
        # Replacing is quicker than updating, and no link has two approvals on the way.
        _delete([row for row in changed if row.pk])
        Claim.objects.bulk_create(changed, batch_size=_ROWS_AT_ONCE)

    def _judge(self) -> None:
        links = {link.name: link for link in paid_links(self._project).select_related("annotator")}
        work = {
            name: Work(link.annotator_id, link.done, link.quota, is_paused=bool(link.annotator.suspension))
            for name, link in links.items()
        }
        now = timezone.now()
        for claim, (verdict, reason) in judge(self.rows, work).items():
            row = self.rows[claim]
            for name in _FACTS:
                setattr(row, name, getattr(claim, name))
            row.link = links.get(claim.subject)
            row.verdict = verdict
            row.reason = reason.value
            if verdict != APPROVE:
                row.approved_at = None
            elif row.approved_at is None:
                row.approved_at = now


def judge_again(project: Project) -> None:
    """Call this when a link's work or its worker's standing has changed."""
    if project.claims.exists():
        Ledger(project).save()


def _delete(rows: list[Claim]) -> None:
    for ids in in_lists((row.pk for row in rows), _ROWS_AT_ONCE):
        Claim.objects.filter(pk__in=ids).delete()


def _for_the_rules(row: Claim) -> claims.Claim:
    facts = {name: getattr(row, name) for name in _FACTS}
    list_ids = {int(list_id) for list_id in row.lines}
    return claims.Claim(**facts, is_approved=row.verdict == APPROVE, lists=list_ids)


def _values(row: Claim) -> list[object]:
    return [getattr(row, name) for name in _COMPARED_FIELDS]

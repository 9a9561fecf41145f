"""Keep the stored verdicts in line with the claims and the work. The caller holds the project's lock."""

from dataclasses import fields

from django.utils import timezone

from annotation_site.models import Claim, Project
from annotation_site.queries.crowd.ledger import paid_links
from pssa_core.crowd import claims
from pssa_core.crowd.verdicts import APPROVE, Work, judge

# A stored claim and the rules' claim have these in common.
_FACTS = [each.name for each in fields(claims.Claim) if each.name not in ("is_approved", "lists")]
_STORED = [*_FACTS, "lines", "link_id", "verdict", "reason", "approved_at"]
_ROWS_AT_ONCE = 500


class Ledger:
    """A project's claims as the rules see them, each with its row."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.rows = {_for_the_rules(row): row for row in project.claims.all()}
        self._loaded = {row.pk: _values(row) for row in self.rows.values()}

    def row_of(self, claim: claims.Claim) -> Claim:
        """A new claim gets a row."""
        if claim not in self.rows:
            self.rows[claim] = Claim(project=self._project)
        return self.rows[claim]

    def remove(self, gone: list[claims.Claim]) -> None:
        _delete([self.rows.pop(claim) for claim in gone])

    def save(self) -> None:
        """Judge every claim again, and store what has changed."""
        links = {link.name: link for link in paid_links(self._project).select_related("annotator")}
        work = {
            name: Work(link.annotator_id, link.done, link.quota, bool(link.annotator.suspension))
            for name, link in links.items()
        }
        now = timezone.now()
        for claim, (verdict, reason) in judge(self.rows, work).items():
            row = self.rows[claim]
            vars(row).update({name: getattr(claim, name) for name in _FACTS})
            row.link = links.get(claim.subject)
            row.verdict = verdict
            row.reason = reason.value
            row.approved_at = (row.approved_at or now) if verdict == APPROVE else None
        changed = [row for row in self.rows.values() if _values(row) != self._loaded.get(row.pk)]
        # Replacing is quicker than updating, and no link has two approvals on the way.
        _delete([row for row in changed if row.pk])
        Claim.objects.bulk_create(changed, batch_size=_ROWS_AT_ONCE)


def judge_again(project: Project) -> None:
    """Call this when a link's work or its worker's standing has changed."""
    if project.claims.exists():
        Ledger(project).save()


def _delete(rows: list[Claim]) -> None:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        Claim.objects.filter(pk__in=[row.pk for row in rows[start : start + _ROWS_AT_ONCE]]).delete()


def _for_the_rules(row: Claim) -> claims.Claim:
    facts = {name: getattr(row, name) for name in _FACTS}
    return claims.Claim(**facts, is_approved=row.verdict == APPROVE, lists=set(map(int, row.lines)))


def _values(row: Claim) -> list[object]:
    return [getattr(row, name) for name in _STORED]

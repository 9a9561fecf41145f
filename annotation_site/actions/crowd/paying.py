"""Enter a list of completion codes in the ledger, and let a manager overrule it."""

import hashlib
from typing import IO, Any, NamedTuple, cast

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.crowd.ledger import Ledger
from annotation_site.actions.locking import locked
from annotation_site.actions.pool.uploads import file_name
from annotation_site.actions.refusals import as_refusal
from annotation_site.models import Claim, CodeList, Link, Project
from annotation_site.queries.crowd.ledger import paid_links
from annotation_site.queries.crowd.link_finder import LinkFinder
from pssa_core.crowd import claims
from pssa_core.crowd.codes import HandedIn, pasted_codes, read_result_file
from pssa_core.crowd.verdicts import APPROVE, REJECT


class Checked(NamedTuple):
    code_list: CodeList
    rows: list[tuple[HandedIn, Claim | None]]  # None where a later list has corrected the row
    newly_approved: int
    corrections: claims.Corrections


def check_codes(project: Project, codes: str = "", file: "File[Any] | None" = None) -> Checked:
    """A list that was checked before changes no claim, so an old file cannot undo its correction."""
    finder = LinkFinder(project)
    with as_refusal():
        if file:
            handed_in = read_result_file(cast(IO[bytes], file), file_name(file), finder.codes, finder.link_in)
        else:
            handed_in = pasted_codes(codes, finder.codes)
    if not handed_in:
        raise ValidationError(_("Choose the platform's result file, or paste the codes."))
    rows = finder.claims_of(handed_in)
    digest = hashlib.sha256(ascii(sorted(row.order for row in rows)).encode()).hexdigest()
    with locked(project.pk):
        approved = project.claims.filter(verdict=APPROVE)
        approved_before = approved.count()
        name = file_name(file) if file else ""
        code_list, is_new = project.code_lists.get_or_create(digest=digest, defaults={"name": name})
        ledger = Ledger(project)
        found = claims.recognise(rows, ledger.rows)
        corrections = claims.Corrections([], [])
        if is_new:
            corrections = _enter(ledger, found, dict(zip(rows, handed_in, strict=True)), code_list)
        ledger.save()
        results = [(line, ledger.rows.get(found[row])) for line, row in zip(handed_in, rows, strict=True)]
        checked = Checked(code_list, results, approved.count() - approved_before, corrections)
        _record_list(checked, name)
        return checked


def overrule(claim: Claim, verdict: str, link: str = "") -> Claim:
    """A blank verdict leaves the claim to the rules again. `link` names the one to approve it for."""
    with locked(claim.project_id) as project:
        ledger = Ledger(project)
        own = next((each for each, row in ledger.rows.items() if row.pk == claim.pk), None)
        if own is None:
            raise ValidationError(_("A later list has corrected this row."))
        row = ledger.rows[own]
        if verdict == own.ruling and link in ("", own.subject):
            return row
        own.ruled_link = _free_link(project, link or own.subject, row).name if verdict == APPROVE else ""
        own.ruling = verdict
        own.is_approved = verdict == APPROVE
        if not verdict and not own.lists:  # Nobody handed it in, so the rules have nothing to judge.
            ledger.remove([own])
            row.verdict = row.reason = row.ruling = ""
            row.approved_at = None
        ledger.save()
        _record(row)
        return row


def overrule_link(link: Link, verdict: str) -> None:
    """Decide on a link whose code nobody has handed in."""
    assert link.batch and verdict in (APPROVE, REJECT)
    with locked(link.batch.project_id) as project:
        if link.claims.exists():
            raise ValidationError(_("This link is in the ledger already. Decide on its row."))
        ledger = Ledger(project)
        claim = claims.Claim(link.code, link.name, ruling=verdict, is_approved=verdict == APPROVE)
        row = ledger.row_of(claim)
        ledger.save()
        _record(row)


def _enter(
    ledger: Ledger,
    found: dict[claims.Claim, claims.Claim],
    sources: dict[claims.Claim, HandedIn],
    code_list: CodeList,
) -> claims.Corrections:
    corrections = claims.corrections(found, ledger.rows)
    ledger.remove(corrections.mended)
    for claim in corrections.left_out:
        claim.is_left_out = True
    claims.learn(found, code_list.pk)
    for row, source in sources.items():
        stored = ledger.row_of(found[row])
        stored.lines = {str(code_list.pk): source.line, **stored.lines}
    return corrections


def _record_list(checked: Checked, name: str) -> None:
    audit.record(
        checked.code_list.project_id,
        audit.Action.RECONCILED,
        file=name,
        codes=len(checked.rows),
        approved=checked.newly_approved,
        corrected=sum(map(len, checked.corrections)),
    )


def _free_link(project: Project, name: str, row: Claim) -> Link:
    link = paid_links(project).filter(name=name).first()
    if link is None:
        raise ValidationError(_("Give the name of the link that this worker did, such as b1n3."))
    if payee := link.claims.filter(verdict=APPROVE).exclude(pk=row.pk).first():
        message = _(
            "Link %(link)s is already approved for another row (%(row)s), and a link is paid once. "
            "If that one has not been paid, reject it first."
        )
        raise ValidationError(message % {"link": link.name, "row": payee.worker or payee.typed})
    return link


def _record(row: Claim) -> None:
    link = row.link and row.link.name
    audit.record(row.project_id, audit.Action.OVERRULED, link=link, worker=row.worker, verdict=row.ruling)

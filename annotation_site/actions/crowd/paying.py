"""The entering of a list of completion codes in the ledger, and a manager's overruling of a verdict."""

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
    """Enter a result file, or else pasted codes, and judge every claim again.

    A list that was checked before changes no claim, so an old file cannot undo its correction.
    """
    finder = LinkFinder(project)
    lines = _read_list(finder, codes, file)
    listed = finder.claims_of(lines)
    line_of = dict(zip(listed, lines, strict=True))
    digest = _digest_in_any_order(listed)
    name = file_name(file) if file else ""
    with locked(project.pk):
        approved = project.claims.filter(verdict=APPROVE)
        approved_before = approved.count()
        code_list, is_new = project.code_lists.get_or_create(digest=digest, defaults={"name": name})
        ledger = Ledger(project)
        repeated = claims.recognise(listed, ledger.rows)
        corrections = claims.Corrections([], [])
        if is_new:
            corrections = _enter(ledger, repeated, line_of, code_list)
        ledger.save()

        rows = [(line, ledger.rows.get(repeated[claim])) for claim, line in line_of.items()]
        newly_approved = approved.count() - approved_before
        checked = Checked(code_list, rows, newly_approved, corrections)
        _record_list(checked, name)
        return checked


def overrule(claim: Claim, verdict: str, link: str = "") -> Claim:
    """Give the claim a manager's verdict, or with a blank one leave it to the rules again.

    `link` is the name of the link to approve it for, if that is not the one that it asks for.
    """
    with locked(claim.project_id) as project:
        ledger = Ledger(project)
        ruled = ledger.claim_with_id(claim.pk)
        if ruled is None:
            raise ValidationError(_("A later list has corrected this row."))
        row = ledger.row_of(ruled)
        link_name = link or ruled.subject
        if verdict == ruled.ruling and link_name == ruled.subject:
            return row

        ruled.ruling = verdict
        ruled.is_approved = verdict == APPROVE
        ruled.ruled_link = _unpaid_link(project, link_name, row).name if ruled.is_approved else ""
        if not verdict and not ruled.lists:  # Nobody handed it in, so the rules have nothing to judge.
            ledger.remove([ruled])
            row.verdict = row.reason = row.ruling = ""
            row.approved_at = None
        ledger.save()
        _record_overruling(row)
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
        _record_overruling(row)


def _read_list(finder: LinkFinder, codes: str, file: "File[Any] | None") -> list[HandedIn]:
    with as_refusal():
        if file:
            lines = read_result_file(cast(IO[bytes], file), file_name(file), finder.codes, finder.link_in)
        else:
            lines = pasted_codes(codes, finder.codes)
    if not lines:
        raise ValidationError(_("Choose the platform's result file, or paste the codes."))
    return lines


def _digest_in_any_order(listed: list[claims.Claim]) -> str:
    contents = sorted(claim.order for claim in listed)
    return hashlib.sha256(ascii(contents).encode()).hexdigest()


def _enter(
    ledger: Ledger,
    repeated: dict[claims.Claim, claims.Claim],
    line_of: dict[claims.Claim, HandedIn],
    code_list: CodeList,
) -> claims.Corrections:
    """Add a new list to the ledger. `repeated` maps each of its claims to the one that it repeats."""
    corrections = claims.corrections(repeated, ledger.rows)
    ledger.remove(corrections.mended)
    for claim in corrections.left_out:
        claim.is_left_out = True
    claims.learn(repeated, code_list.pk)
    for claim, handed_in in line_of.items():
        row = ledger.row_of(repeated[claim])
        # The first line wins where a list has a claim twice. A new dict lets the ledger see the change.
        row.lines = {str(code_list.pk): handed_in.line, **row.lines}
    return corrections


def _record_list(checked: Checked, name: str) -> None:
    audit.record(
        checked.code_list.project_id,
        audit.Action.RECONCILED,
        file=name,
        codes=len(checked.rows),
        approved=checked.newly_approved,
        corrected=len(checked.corrections.mended) + len(checked.corrections.left_out),
    )


def _unpaid_link(project: Project, name: str, row: Claim) -> Link:
    """Return the link with that name, or refuse if it is approved for another row."""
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


def _record_overruling(row: Claim) -> None:
    link_name = row.link.name if row.link else None
    audit.record(
        row.project_id, audit.Action.OVERRULED, link=link_name, worker=row.worker, verdict=row.ruling
    )

"""Decide which of the codes that workers handed in have earned their pay."""

import hashlib
from collections import defaultdict
from typing import IO, Any, cast

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.merging import current, merge
from annotation_site.actions.refusals import as_refusal
from annotation_site.actions.uploads import file_name
from annotation_site.models import Annotator, Link, Project, Reconciliation
from annotation_site.queries.costs import paid_links
from pssa_core.crowd.codes import Claim, pasted_claims, read_claims

VERDICTS = {
    "complete": "approve",
    "unfinished": "check",
    "failed_checks": "check",  # The checks can be wrong, so they never cost somebody their pay by themselves.
    "claimed_before": "check",
    "reused_code": "reject",
    "unknown_code": "reject",
}


def reconcile(project: Project, codes: str = "", file: "File[Any] | None" = None) -> Reconciliation:
    """The same file or codes get the same verdicts again."""
    known = set(paid_links(project).values_list("code", flat=True))
    with as_refusal():
        claims = (
            read_claims(cast(IO[bytes], file), file_name(file), known)
            if file
            else pasted_claims(codes, known)
        )
    if not claims:
        raise ValidationError(_("Choose the platform's result file, or paste the codes."))
    source = hashlib.sha256(repr([claim[2:] for claim in claims]).encode()).hexdigest()[:16]
    with locked(project.pk):
        matched = _match(project, claims, source)
        _merge_same_workers(project, matched)
        people = project.annotators.in_bulk()
        rows = [_row(claim, link, reason, people) for claim, link, reason in matched]
        audit.record(project.pk, audit.Action.RECONCILED, codes=len(rows))
        return Reconciliation.objects.create(project=project, name=file_name(file) if file else "", rows=rows)


def _match(project: Project, claims: list[Claim], source: str) -> list[tuple[Claim, Link | None, str]]:
    """Each claim's link, and what is wrong with the claim itself, if anything."""
    by_code = defaultdict(list)  # A Prolific participant has a link in each study.
    for each in paid_links(project).select_related("batch"):
        by_code[each.code].append(each)
    matched: list[tuple[Claim, Link | None, str]] = []
    seen = set()
    for claim in claims:
        own = {"worker": claim.worker, "task": claim.task, "source": "" if claim.task else source}
        link = min(by_code[claim.code], key=lambda each: (each.claim != own, bool(each.claim)), default=None)
        if link is None:
            fault = "unknown_code"
        elif link.pk in seen:
            fault = "reused_code"
        elif link.claim in (None, own):
            fault, link.claim = "", own
            link.save(update_fields=["claim"])
        else:
            differs = any(own[key] and link.claim[key] not in ("", own[key]) for key in ("worker", "task"))
            fault = "reused_code" if differs else "claimed_before"
        if link and fault != "reused_code":
            seen.add(link.pk)
        matched.append((claim, link, fault))
    return matched


def _merge_same_workers(project: Project, matched: list[tuple[Claim, Link | None, str]]) -> None:
    """Not on the word of a code that two people have handed in, since either may have copied it."""
    contested = {
        claim.code
        for claim, link, fault in matched
        if link and link.claim and claim.worker != link.claim["worker"]
    }
    for claim, link, fault in matched:
        if link and link.batch and claim.worker and not fault and claim.code not in contested:
            platform_id, holder = f"{link.batch.platform}:{claim.worker.lower()}", current(link.annotator)
            if same := project.annotators.filter(platform_id=platform_id).first():
                merge(same, holder)
            elif not holder.platform_id:
                project.annotators.filter(pk=holder.pk).update(platform_id=platform_id)


def _row(claim: Claim, link: Link | None, fault: str, people: dict[int, Annotator]) -> dict[str, Any]:
    row = {"line": claim.line, "worker": claim.worker, "task": claim.task, "code": claim.typed}
    work: dict[str, Any] = dict.fromkeys(["annotator", "link", "done", "quota"])
    if link:
        holder = people[people[link.annotator_id].merged_into_id or link.annotator_id]
        work = {"annotator": holder.pseudonym, "link": link.name, "done": link.done, "quota": link.quota}
        fault = fault or (
            "failed_checks" if holder.suspension else "unfinished" if link.done < link.quota else ""
        )
    return {**row, "verdict": VERDICTS[fault or "complete"], "reason": fault or "complete", **work}

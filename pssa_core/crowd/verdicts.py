"""Decide which claims have earned their pay. At most one claim is approved for each link."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from pssa_core.crowd.claims import RETURNED, UNDER_WAY, Claim, id_key

APPROVE = "approve"
CHECK = "check"
REJECT = "reject"


class Reason(StrEnum):
    COMPLETE = "complete"
    APPROVED_A_COPY = "approved_a_copy"
    OVERRULED = "overruled"
    UNFINISHED = "unfinished"
    FAILED_CHECKS = "failed_checks"
    CONTESTED = "contested"
    CLAIMED_BEFORE = "claimed_before"
    PROVEN_OWNER = "proven_owner"
    MISTYPED = "mistyped"
    OTHER_LINK = "other_link"
    NO_CODE = "no_code"
    RETURNED = "returned"
    LEFT_OUT = "left_out"
    REUSED_CODE = "reused_code"
    UNKNOWN_CODE = "unknown_code"
    CORRECTED = "corrected"  # for a row of an old list, which no claim stands for any longer


class Verdict(NamedTuple):
    verdict: str
    reason: Reason


class Work(NamedTuple):
    """This is what was done by one link."""

    annotator: int
    done: int
    quota: int
    is_paused: bool = False

    @property
    def is_complete(self) -> bool:
        return self.done >= self.quota


def judge(claims: Iterable[Claim], work: Mapping[str, Work]) -> dict[Claim, Verdict]:
    """Return each claim's verdict. `work` is by the name of the link."""
    by_link = defaultdict(list)
    for claim in sorted(claims, key=lambda each: each.order):
        by_link[claim.subject].append(claim)
    verdicts = {claim: _without_a_link(claim) for claim in by_link.pop("", [])}
    rivals = {link: [each for each in own if _is_a_rival(each, work)] for link, own in by_link.items()}
    known_workers = _workers_by_annotator(rivals, work)
    for link, own in by_link.items():
        payee = next((each for each in own if each.is_approved), None)
        owner = _owner(rivals[link], known_workers[work[link].annotator])
        verdicts |= {claim: _verdict(claim, payee, owner, rivals[link], work) for claim in own}
    return verdicts


def _workers_by_annotator(rivals: dict[str, list[Claim]], work: Mapping[str, Work]) -> dict[int, set[str]]:
    """Return the platform's ids that each annotator is known by, from the links that nobody contests."""
    workers = defaultdict(set)
    for link, claims in rivals.items():
        if len(claims) == 1 and claims[0].code_link and claims[0].worker:
            workers[work[link].annotator].add(id_key(claims[0].worker))
    return workers


def _without_a_link(claim: Claim) -> Verdict:
    if claim.ruling:
        return Verdict(claim.ruling, Reason.OVERRULED)
    if claim.status in UNDER_WAY:
        return Verdict(CHECK, Reason.UNFINISHED)
    return Verdict(REJECT, Reason.RETURNED if claim.status in RETURNED else Reason.UNKNOWN_CODE)


def _came_by_another_link(claim: Claim, work: Mapping[str, Work]) -> bool:
    """Somebody who had two links open may have swapped their codes, which does no harm."""
    return bool(claim.given_link) and work[claim.given_link].annotator != work[claim.subject].annotator


def _is_a_rival(claim: Claim, work: Mapping[str, Work]) -> bool:
    """Return whether it may come from whoever did the link's work."""
    saw_the_code = bool(claim.code_link or claim.likely_link)
    is_out = claim.ruling == REJECT or (claim.is_left_out and not claim.ruling)
    return saw_the_code and not is_out and not _came_by_another_link(claim, work)


def _owner(rivals: list[Claim], known_workers: set[str]) -> Claim | None:
    """Return the claim of whoever did the work, if the link or the workers' ids show which it is."""
    by_link = [each for each in rivals if each.given_link == each.subject]
    by_id = [each for each in by_link or rivals if id_key(each.worker) in known_workers]
    left = by_id or by_link or rivals
    is_one_worker = len({id_key(each.worker) for each in left}) == 1 and bool(left[0].worker)
    if len(left) == 1 or is_one_worker:
        return max(left, key=lambda each: bool(each.code_link))
    return None


def _verdict(
    claim: Claim, payee: Claim | None, owner: Claim | None, rivals: list[Claim], work: Mapping[str, Work]
) -> Verdict:
    if claim.ruling:
        return Verdict(claim.ruling, Reason.OVERRULED)
    was_a_copy = payee is not None and _was_a_copy(payee, owner, work)
    if claim is payee:
        return Verdict(APPROVE, Reason.APPROVED_A_COPY if was_a_copy else Reason.COMPLETE)
    if claim.is_left_out:
        return Verdict(REJECT, Reason.LEFT_OUT)
    if not _is_a_rival(claim, work):
        return _for_a_stray(claim, is_taken=bool(rivals or payee), work=work)
    if (payee and payee.ruling) or (owner and owner is not claim):
        return _for_a_copy(claim, work)
    if payee:
        return Verdict(CHECK, Reason.PROVEN_OWNER if was_a_copy and owner else Reason.CLAIMED_BEFORE)
    if not owner:
        return Verdict(CHECK, Reason.CONTESTED)
    return _for_the_owner(claim, work[claim.subject])


def _was_a_copy(payee: Claim, owner: Claim | None, work: Mapping[str, Work]) -> bool:
    """Return whether a later list shows that the rules approved somebody who did not do the work."""
    if payee.ruling:
        return False
    if owner and payee.worker and id_key(owner.worker) not in ("", id_key(payee.worker)):
        return True
    return _came_by_another_link(payee, work)


def _for_a_stray(claim: Claim, *, is_taken: bool, work: Mapping[str, Work]) -> Verdict:
    """The worker handed in another link's code, or none that is known."""
    if claim.subject != claim.given_link:
        return _for_a_copy(claim, work) if is_taken else Verdict(CHECK, Reason.OTHER_LINK)
    if is_taken or not work[claim.given_link].done:
        return Verdict(REJECT, Reason.UNKNOWN_CODE)
    return Verdict(CHECK, Reason.NO_CODE)


def _for_a_copy(claim: Claim, work: Mapping[str, Work]) -> Verdict:
    """Somebody who finished a link of their own has probably pasted an old code by mistake."""
    if claim.given_link not in ("", claim.subject) and work[claim.given_link].is_complete:
        return Verdict(CHECK, Reason.OTHER_LINK)
    return Verdict(REJECT, Reason.REUSED_CODE)


def _for_the_owner(claim: Claim, work: Work) -> Verdict:
    if claim.status in RETURNED:
        return Verdict(CHECK if work.is_complete else REJECT, Reason.RETURNED)
    if not claim.code_link:
        return Verdict(CHECK, Reason.MISTYPED)
    if work.is_paused:  # The checks can be wrong, so they never cost somebody their pay by themselves.
        return Verdict(CHECK, Reason.FAILED_CHECKS)
    if not work.is_complete:
        return Verdict(CHECK, Reason.UNFINISHED)
    return Verdict(APPROVE, Reason.COMPLETE)

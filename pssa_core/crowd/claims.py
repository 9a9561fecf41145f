"""A worker's claim to be paid, and how each new list of codes changes the claims that are known.

The order of a list's rows never matters.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass(eq=False)
class Claim:
    """Links are given by name. Whatever no list has told is ""."""

    typed: str
    code_link: str = ""  # whose code it holds
    likely_link: str = ""  # whose code it misses by a typo
    given_link: str = ""  # which the platform gave to this worker
    worker: str = ""
    task: str = ""
    is_returned: bool = False
    ruling: str = ""  # a manager's verdict
    ruled_link: str = ""  # for which a manager approved it
    is_approved: bool = False
    lists: set[int] = field(default_factory=set)  # those that it was in

    @property
    def subject(self) -> str:
        """The link for which it asks to be paid."""
        return self.ruled_link or self.code_link or self.likely_link or self.given_link

    @property
    def details(self) -> tuple[str, str, str]:
        return self.task, self.worker.casefold(), self.given_link

    @property
    def order(self) -> tuple[object, ...]:
        """Breaks ties by content, with the claims that tell the most first."""
        return self.details.count(""), self.details, self.code_link, self.typed, self.is_returned

    def may_be(self, other: "Claim") -> bool:
        """Return whether nothing shows them to come from different workers or tasks."""
        pairs = zip(self.details, other.details, strict=True)
        return all(own == theirs or not own or not theirs for own, theirs in pairs)


def recognise(rows: Sequence[Claim], known: Iterable[Claim]) -> dict[Claim, Claim]:
    """Return the claim that each row repeats: a known one, or another row. New rows map to themselves."""
    known_by_code = _by_code(known)
    found: dict[Claim, Claim] = {}
    for code, own_rows in _by_code(rows).items():
        first_of = _first_copies(own_rows)
        repeated = _pair(list(dict.fromkeys(first_of.values())), known_by_code[code])
        found |= {row: repeated.get(first, first) for row, first in first_of.items()}
    return found


def corrected(found: dict[Claim, Claim], known: Iterable[Claim]) -> list[Claim]:
    """Return the known claims that a new list replaces. `found` is from `recognise`.

    An approval or a ruling is never replaced.
    """
    rows_by_key = defaultdict(list)
    for row in found:
        for key in _keys(row):
            rows_by_key[key].append(row)
    repeated = set(found.values())
    return [
        claim
        for claim in known
        if not (claim in repeated or claim.is_approved or claim.ruling)
        and any(_replaces(row, found[row], claim) for key in _keys(claim) for row in rows_by_key[key])
    ]


def learn(found: dict[Claim, Claim], list_id: int) -> None:
    """Add what the rows tell to the claims that they repeat."""
    for row in sorted(found, key=lambda each: each.order):
        claim = found[row]
        claim.worker = claim.worker or row.worker
        claim.task = claim.task or row.task
        claim.given_link = claim.given_link or row.given_link
        claim.is_returned = row.is_returned if row.task else claim.is_returned or row.is_returned
        claim.lists.add(list_id)


def _by_code(claims: Iterable[Claim]) -> dict[tuple[str, str], list[Claim]]:
    groups = defaultdict(list)
    for claim in sorted(claims, key=lambda each: each.order):
        groups[claim.code_link, "" if claim.code_link else claim.typed].append(claim)
    return groups


def _first_copies(rows: list[Claim]) -> dict[Claim, Claim]:
    """A row can be in a list twice. Only its task id tells that from a code that was handed in twice."""
    first: dict[tuple[str, ...], Claim] = {}
    return {row: first.setdefault(row.details, row) if row.task else row for row in rows}


def _pair(rows: list[Claim], known: list[Claim]) -> dict[Claim, Claim]:
    """All have one code. Each known claim takes one row at most, and the same details win over like ones."""
    pairs: dict[Claim, Claim] = {}
    by_details = defaultdict(list)
    for row in reversed(rows):
        by_details[row.details].append(row)
    unpaired = []
    for claim in sorted(known, key=lambda each: not each.is_approved):
        if by_details[claim.details]:
            pairs[by_details[claim.details].pop()] = claim
        else:
            unpaired.append(claim)
    for claim in unpaired:
        candidates = [row for row in rows if row not in pairs and row.may_be(claim)]
        if (claim.is_approved or claim.ruling) and not claim.worker and not claim.task:
            candidates = _heirs(candidates, known)
        if candidates:
            pairs[candidates[0]] = claim
    return pairs


def _heirs(rows: list[Claim], known: list[Claim]) -> list[Claim]:
    """A verdict on a pasted code passes to a named worker only if no other could have handed it in."""
    own = [row for row in rows if row.given_link in ("", row.subject)]
    is_contested = any(each.worker or each.task for each in known)
    return own if len({row.worker.casefold() or row.task for row in own}) == 1 and not is_contested else []


def _keys(claim: Claim) -> list[tuple[str, str]]:
    """A row can replace only a claim with which it shares one of these."""
    keys = [("subject", claim.subject), ("task", claim.task), ("worker", claim.worker.casefold())]
    return [key for key in keys if key[1]]


def _replaces(row: Claim, repeated: Claim, claim: Claim) -> bool:
    is_same_subject = bool(row.subject) and row.subject == claim.subject
    if row.may_be(claim):
        is_same_task = bool(row.task) and row.task == claim.task
        mends_a_typo = is_same_subject and bool(row.code_link) and not claim.code_link
        mends_a_made_up_code = repeated is row and bool(row.worker) and not claim.subject
        if is_same_task or mends_a_typo or mends_a_made_up_code:
            return True
    # The two were rivals in one list, and the manager has sent that list again without this one.
    tells_as_much = bool(row.worker or row.task) or not (claim.worker or claim.task)
    return is_same_subject and tells_as_much and bool(repeated.lists & claim.lists)

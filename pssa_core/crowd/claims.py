"""A worker's claim to be paid, and how each new list of codes changes the claims that are known.

The order of a list's rows never matters.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# Statuses on Prolific, which gives the place of the first kind to somebody else.
RETURNED = ("RETURNED", "TIMED-OUT", "REJECTED")
UNDER_WAY = ("ACTIVE", "RESERVED")


def id_key(text: str) -> str:
    """Return what is left of an id whatever its case, and after Excel has dropped its leading zeros."""
    return (text.lstrip("0") or "0") if text.isdecimal() else text.casefold()


@dataclass(eq=False)
class Claim:
    """Links are given by name. Whatever no list has told is ""."""

    typed: str
    code_link: str = ""  # whose code it holds
    likely_link: str = ""  # whose code it misses by a typo
    given_link: str = ""  # which the platform gave to this worker
    worker: str = ""
    task: str = ""
    name: str = ""
    status: str = ""
    is_left_out: bool = False  # of a corrected list that kept its rival
    ruling: str = ""  # a manager's verdict
    ruled_link: str = ""  # for which a manager approved it
    is_approved: bool = False
    lists: set[int] = field(default_factory=set)  # those that it was in

    @property
    def subject(self) -> str:
        """The subject is the link for which it asks to be paid."""
        return self.ruled_link or self.code_link or self.likely_link or self.given_link

    @property
    def details(self) -> tuple[str, str, str]:
        return id_key(self.task), id_key(self.worker), self.given_link

    @property
    def is_named(self) -> bool:
        return bool(self.worker or self.task)

    @property
    def order(self) -> tuple[object, ...]:
        """This key breaks ties by content, with the claims that tell the most first."""
        return self.details.count(""), self.details, self.code_link, self.typed, self.status

    def may_be(self, other: "Claim") -> bool:
        """Return whether nothing shows them to come from different workers or tasks."""
        pairs = zip(self.details, other.details, strict=True)
        return all(own == theirs or not own or not theirs for own, theirs in pairs)


class Corrections(NamedTuple):
    mended: list[Claim]  # A new row stands for each.
    left_out: list[Claim]  # Each had a rival, which the list has kept.


class _Rows:
    """This index finds the rows that may be a claim, without looking at them all."""

    def __init__(self, rows: Iterable[Claim]) -> None:
        self._all = dict.fromkeys(rows)
        self._by_detail: dict[tuple[int, str], dict[Claim, None]] = defaultdict(dict)
        for row in self._all:
            for detail in enumerate(row.details):
                self._by_detail[detail][row] = None

    def like(self, claim: Claim) -> Iterator[Claim]:
        """Return the rows that may be the claim. Those that share a detail with it come first."""
        shortlists = [
            [self._by_detail[place, value], self._by_detail[place, ""]]
            for place, value in enumerate(claim.details)
            if value
        ]
        shortest = min(shortlists, key=lambda groups: sum(map(len, groups)), default=[self._all])
        return (row for group in shortest for row in group if row.may_be(claim))

    def remove(self, row: Claim) -> None:
        del self._all[row]
        for detail in enumerate(row.details):
            del self._by_detail[detail][row]


def recognise(rows: Sequence[Claim], known: Collection[Claim]) -> dict[Claim, Claim]:
    """Return the claim that each row repeats: a known one, or another row. New rows map to themselves."""
    known_by_code = _by_code(known)
    for claim in known:
        if claim.ruled_link not in ("", claim.code_link):  # Its right code may still come.
            known_by_code[claim.ruled_link, ""].append(claim)
    found: dict[Claim, Claim] = {}
    for code, own_rows in _by_code(rows).items():
        first_of = _first_copies(own_rows)
        repeated = _pair(list(dict.fromkeys(first_of.values())), known_by_code[code])
        found |= {row: repeated.get(first, first) for row, first in first_of.items()}
    return found


def corrections(found: dict[Claim, Claim], known: Iterable[Claim]) -> Corrections:
    """Return what a new list corrects, which is never an approval or a ruling. `found` is from `recognise`.

    A list with rows of its own is a further download, which may lack a rival by chance.
    """
    repeated = set(found.values())
    absent = [each for each in known if not (each in repeated or each.is_approved or each.ruling)]
    mended = set(_mended(absent, found))
    new_claims = [each for each in repeated if not each.lists]
    has_rows_of_its_own = len(new_claims) > len(mended)
    dropped = [] if has_rows_of_its_own else _dropped_rivals(absent, found)
    left_out = [each for each in dropped if each not in mended and not each.is_left_out]
    return Corrections(list(mended), left_out)


def learn(found: dict[Claim, Claim], list_id: int) -> None:
    """Add what the rows tell to the claims that they repeat."""
    for row in sorted(found, key=lambda each: each.order):
        claim = found[row]
        claim.worker = claim.worker or row.worker
        claim.task = claim.task or row.task
        claim.given_link = claim.given_link or row.given_link
        claim.name = claim.name or row.name
        claim.status = row.status or claim.status
        if row.is_named or not claim.is_named:  # A pasted code does not bring a named claim back.
            claim.is_left_out = False
        claim.lists.add(list_id)


def _by_code(claims: Iterable[Claim]) -> dict[tuple[str, str], list[Claim]]:
    groups = defaultdict(list)
    for claim in sorted(claims, key=lambda each: each.order):
        unknown_code = "" if claim.code_link else claim.typed
        groups[claim.code_link, unknown_code].append(claim)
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
    free = _Rows(row for row in rows if row not in pairs)
    for claim in unpaired:
        candidates = free.like(claim)
        if (claim.is_approved or claim.ruling) and not claim.is_named:
            candidates = iter(_heirs(candidates, known))
        if match := next(candidates, None):
            pairs[match] = claim
            free.remove(match)
    return pairs


def _heirs(rows: Iterable[Claim], known: list[Claim]) -> list[Claim]:
    """A verdict on a pasted code passes to a named worker only if no other could have handed it in."""
    own = [row for row in rows if row.given_link in ("", row.subject)]
    is_one_worker = len({id_key(row.worker) or row.task for row in own}) == 1
    return own if is_one_worker and not any(each.is_named for each in known) else []


def _mended(absent: list[Claim], found: dict[Claim, Claim]) -> Iterator[Claim]:
    """Yield those for which the list has the same task, the code without its typo, or a real code."""
    by_task = _grouped(found, lambda row: id_key(row.task))
    by_code = _grouped((row for row in found if row.is_named), lambda row: row.code_link)
    new_rows = [row for row in found if found[row] is row]
    new_by_code = _grouped(new_rows, lambda row: row.code_link)
    new_by_worker = _grouped(new_rows, lambda row: id_key(row.worker))
    for claim in absent:
        places = [by_task.get(id_key(claim.task))]
        if not claim.subject:
            places.append(new_by_worker.get(id_key(claim.worker)))
        elif not claim.code_link:
            places.append(new_by_code.get(claim.subject))
            # A row that repeats a rival's claim mends nothing, unless it names the same worker.
            places.append(by_code.get(claim.subject) if claim.is_named else None)
        if any(any(rows.like(claim)) for rows in places if rows):
            yield claim


def _dropped_rivals(absent: list[Claim], found: dict[Claim, Claim]) -> Iterator[Claim]:
    """Yield those whose rival from an earlier list has been sent again without them.

    A pasted code does not say which of two named rivals it is.
    """
    lists_of_any: dict[str, set[int]] = defaultdict(set)
    lists_of_named: dict[str, set[int]] = defaultdict(set)
    for row, repeated in found.items():
        lists_of_any[row.subject] |= repeated.lists
        if row.is_named:
            lists_of_named[row.subject] |= repeated.lists
    for claim in absent:
        sent_again = lists_of_named if claim.is_named else lists_of_any
        if claim.subject and claim.lists & sent_again[claim.subject]:
            yield claim


def _grouped(rows: Iterable[Claim], key: Callable[[Claim], str]) -> dict[str, _Rows]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return {name: _Rows(own) for name, own in groups.items() if name}

"""The finding of the paid link that each row of a list of codes speaks of."""

import re
from collections import defaultdict

from annotation_site.models import Link, Project, Token
from annotation_site.queries.crowd.ledger import paid_links
from pssa_core.crowd.claims import Claim
from pssa_core.crowd.codes import HandedIn, likely_code

_SECRET = re.compile("/work/([0-9a-f]{40})")


class LinkFinder:
    def __init__(self, project: Project) -> None:
        links = list(paid_links(project))
        # A Prolific participant's id is their code in every study, so a code can have several links.
        self._by_code: dict[str, list[Link]] = defaultdict(list)
        for link in links:
            self._by_code[link.code].append(link)
        self.codes = set(self._by_code)
        self._shown_codes = [link.code for link in links if link.closed_at]
        self._names = {link.name for link in links}

        tokens = Token.objects.filter(link__batch__project=project)
        self._name_by_digest = dict(tokens.values_list("digest", "link__name"))
        self._tasks_by_name: dict[str, set[str]] = defaultdict(set)
        for name, task in project.claims.values_list("code_link", "task"):
            self._tasks_by_name[name].add(task)

    def link_in(self, cell: str) -> str:
        """Return the name of the link that the cell gives by its address or its name, or ""."""
        if secret := _SECRET.search(cell):
            return self._name_by_digest.get(Token.digest_of(secret[1]), "")
        name = cell.strip()
        return name if name in self._names else ""

    def claims_of(self, rows: list[HandedIn]) -> list[Claim]:
        # Each choice affects the next, and the order of a list's rows must not matter.
        by_task = sorted(rows, key=lambda row: row.task)
        code_links = {row: self._code_link(row) for row in by_task}
        return [
            Claim(
                typed=_SECRET.sub("/work/…", row.typed),  # Workers do paste their link, which is a secret.
                code_link=code_links[row],
                likely_link="" if row.code else self._likely_link(row),
                given_link=row.given_link,
                worker=row.worker,
                task=row.task,
                name=row.name,
                status=row.status,
            )
            for row in rows
        ]

    def _code_link(self, row: HandedIn) -> str:
        """Return the name of the link whose code the row holds, or ""."""
        if not row.code:
            return ""
        link = max(self._by_code[row.code], key=lambda link: self._fit(link, row.task))
        self._tasks_by_name[link.name].add(row.task)
        return link.name

    def _fit(self, link: Link, task: str) -> tuple[bool, bool, bool]:
        """Return the signs that the task was done by this link, the strongest first."""
        known_tasks = self._tasks_by_name[link.name]
        was_opened_for_it = bool(task) and link.submission == task
        was_claimed_for_it = task in known_tasks
        is_unclaimed = not known_tasks
        return was_opened_for_it, was_claimed_for_it, is_unclaimed

    def _likely_link(self, row: HandedIn) -> str:
        """Return the name of the link whose code the row misses by a typo, or that it gives instead."""
        code = likely_code(row.typed, self._shown_codes)
        return self._by_code[code][0].name if code else self.link_in(row.typed)

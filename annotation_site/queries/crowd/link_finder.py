"""Find which of a project's paid links the rows of a list of codes speak of."""

import re
from collections import defaultdict

from annotation_site.models import Link, Project, Token
from annotation_site.queries.crowd.ledger import paid_links
from pssa_core.crowd.claims import Claim
from pssa_core.crowd.codes import HandedIn, likely_code

_SECRET = re.compile("/work/([0-9a-f]{40})")


class LinkFinder:
    def __init__(self, project: Project) -> None:
        self._by_code: dict[str, list[Link]] = defaultdict(list)  # A Prolific participant has one a study.
        for link in paid_links(project):
            self._by_code[link.code].append(link)
        links = [link for own in self._by_code.values() for link in own]
        self.codes = set(self._by_code)
        self._shown_codes = [link.code for link in links if link.closed_at]
        self._names = {link.name for link in links}
        tokens = Token.objects.filter(link__batch__project=project)
        self._by_digest = dict(tokens.values_list("digest", "link__name"))
        self._tasks: dict[str, set[str]] = defaultdict(set)
        for name, task in project.claims.values_list("code_link", "task"):
            self._tasks[name].add(task)

    def link_in(self, cell: str) -> str:
        """Return the name of the link that the cell gives by its address or its name, or ""."""
        if secret := _SECRET.search(cell):
            return self._by_digest.get(Token.digest_of(secret[1]), "")
        return cell.strip() if cell.strip() in self._names else ""

    def claims_of(self, rows: list[HandedIn]) -> list[Claim]:
        code_links = {row: self._code_link(row) for row in sorted(rows, key=lambda each: each.task)}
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
        def misfit(link: Link) -> tuple[bool, ...]:
            tasks = self._tasks[link.name]
            return not row.task or link.submission != row.task, row.task not in tasks, bool(tasks)

        if not row.code:
            return ""
        name = min(self._by_code[row.code], key=misfit).name
        self._tasks[name].add(row.task)
        return name

    def _likely_link(self, row: HandedIn) -> str:
        code = likely_code(row.typed, self._shown_codes)
        return self._by_code[code][0].name if code else self.link_in(row.typed)

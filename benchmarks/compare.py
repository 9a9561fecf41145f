"""Compare this checkout's speed of import and labelling with that of other checkouts.

The sites run side by side and take short turns, so that a machine's changes of speed reach all alike.
Libraries that only another checkout needs can be named in PYTHONPATH.
"""

import argparse
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import load
import psutil
import psycopg2
from scratch_site import THIS_CHECKOUT, ScratchSite, scratch_site
from site_client import Client, Project, next_items

ANNOTATORS = 35
LARGEST_BLOCK = 60_000
_ANSWERS_TO_WARM_UP = 10  # Each of the site's threads opens a connection to the database.


class Turn(NamedTuple):
    done: int  # posts or answers
    seconds: float
    cpu_seconds: float

    @property
    def speed(self) -> float:
        return self.done / self.seconds


def query(database_url: str, statement: str) -> list[tuple[Any, ...]]:
    with closing(psycopg2.connect(database_url)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """Yield the URL of a new database on that PostgreSQL server."""
    name = f"pssa_benchmark_{uuid.uuid4().hex}"
    query(server_url, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        query(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def cpu_seconds_by_process(site: ScratchSite) -> dict[int, float]:
    """Return the time used so far by the site's processes and by its PostgreSQL backends."""
    ids = [member.pid for member in site.members()]
    if site.database_url:
        backends = """SELECT pid FROM pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid()"""
        ids += [pid for (pid,) in query(site.database_url, backends)]
    used = {}
    for pid in ids:
        with suppress(psutil.NoSuchProcess):
            times = psutil.Process(pid).cpu_times()
            used[pid] = times.user + times.system
    return used


def measure(site: ScratchSite, do_work: Callable[[], int]) -> Turn:
    before = cpu_seconds_by_process(site)
    start = time.perf_counter()
    done = do_work()
    seconds = time.perf_counter() - start
    after = cpu_seconds_by_process(site)
    return Turn(done, seconds, sum(used - before.get(pid, 0) for pid, used in after.items()))


def compare(unit: str, work: dict[ScratchSite, Callable[[], int]], rounds: int) -> None:
    """Give each site a turn in each round, and print its figures beside the first site's."""
    sites = list(work)
    turns: dict[ScratchSite, list[Turn]] = {site: [] for site in sites}
    for number in range(rounds):
        for site in reversed(sites) if number % 2 else sites:
            turns[site].append(measure(site, work[site]))
    for site, own in turns.items():
        done = sum(turn.done for turn in own)
        speed = done / sum(turn.seconds for turn in own)
        cpu_milliseconds = 1000 * sum(turn.cpu_seconds for turn in own) / done
        print(f"{site.checkout}: {speed:.0f} {unit} a second, {cpu_milliseconds:.3g} ms of CPU each")
        if site is not sites[0]:
            ratios = [first.speed / other.speed for first, other in zip(turns[sites[0]], own, strict=True)]
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            print(f"  {sites[0].checkout} has {median(ratios):.2f} of that speed ({spread})", flush=True)


def import_once(site: ScratchSite, posts: Path, count: int) -> int:
    Project(site.url, site.token).import_posts(posts)
    return count


class Annotator:
    """It sends one answer a request, and keeps its next item from one turn to the next."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._items = next_items(client, [], 1)

    def answer(self, count: int) -> int:
        for _ in range(count):
            if not self._items:
                raise SystemExit("The block has run out. Ask for more posts or fewer answers.")
            self._items = next_items(self._client, load.answers_to(self._items), 1)
        return count


def ready_crowd(site: ScratchSite, posts: Path, count: int) -> list[Annotator]:
    """Return the annotators of a project whose first block is drawn."""
    block_size = min(LARGEST_BLOCK, count)
    project = Project(site.url, site.token, seed=1, target_ratio=1, votes=3, block_sizes=[block_size])
    project.import_posts(posts)
    project.post("start/")
    crowd = [Annotator(project.annotator(str(number))) for number in range(ANNOTATORS)]
    label(crowd, _ANSWERS_TO_WARM_UP)
    return crowd


def label(crowd: Sequence[Annotator], answers_each: int) -> int:
    """Have everybody answer at once without a pause, and return the number of answers."""
    with ThreadPoolExecutor(len(crowd)) as threads:
        return sum(threads.map(lambda annotator: annotator.answer(answers_each), crowd))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("others", nargs="+", type=Path, metavar="CHECKOUT")
    parser.add_argument("--database", default="", help="the URL of a PostgreSQL server on this machine")
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--source", type=Path, default=load.DEMO_POSTS, help="posts to take sentences from")
    parser.add_argument("--bursts", type=int, default=12, help="turns at labelling; 0 leaves it out")
    parser.add_argument("--answers", type=int, default=25, help="from each annotator in a turn")
    parser.add_argument("--imports", type=int, default=4, help="turns at importing; 0 leaves it out")
    options = parser.parse_args()
    with ExitStack() as stack:
        sites = []
        for checkout in (THIS_CHECKOUT, *options.others):
            if not (checkout / "annotation_site").is_dir():
                parser.error(f"{checkout} is not a checkout of PSSA")
            database = stack.enter_context(scratch_database(options.database)) if options.database else ""
            sites.append(stack.enter_context(scratch_site(database, checkout=checkout.resolve())))
        posts = load.write_posts(sites[0].folder / "posts.csv", options.source, options.posts)
        if options.bursts:
            crowds = {site: ready_crowd(site, posts, options.posts) for site in sites}
            compare(
                "answers",
                {site: partial(label, crowds[site], options.answers) for site in sites},
                options.bursts,
            )
        if options.imports:
            compare(
                "posts",
                {site: partial(import_once, site, posts, options.posts) for site in sites},
                options.imports,
            )


if __name__ == "__main__":
    main()

"""Time the jobs that workers share, with one worker and with two, in turns on one site."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import load
from scratch_site import scratch_site
from site_client import Project, next_items

LABELS = 200


class Timings:
    def __init__(self) -> None:
        self._seconds: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))

    @contextmanager
    def of(self, name: str, workers: int) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._seconds[name][workers].append(time.perf_counter() - start)

    def print(self) -> None:
        for name, seconds in self._seconds.items():
            one = median(seconds[1])
            two = median(seconds[2])
            print(f"{name}: {one:.2f} s with one worker, {two:.2f} s with two; {one / two:.2f} times as fast")


def time_a_project(project: Project, posts: Path, timings: Timings, workers: int) -> None:
    with timings.of("import", workers):
        accepted = project.send("imports/", posts)
        project.wait_for(accepted)
    with timings.of("tokenising", workers):
        project.wait_for({"job": accepted["job"] + 1})  # The import has queued it, and nothing else runs.
    person = project.annotator("first")
    project.post("start/")
    answers = load.answers_to(next_items(person, [], LABELS))
    with timings.of("next block", workers):
        next_items(person, answers, 1)
    model = project.post("models/")
    project.wait_for(model)
    for _ in range(3):
        with timings.of("scoring", workers):
            project.wait_for(project.post(f"models/{model['id']}/apply/"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--source", type=Path, default=load.DEMO_POSTS, help="posts to take sentences from")
    parser.add_argument("--database", default="", help="the URL of an empty PostgreSQL database")
    options = parser.parse_args()
    timings = Timings()
    with scratch_site(options.database, workers=2) as site:
        posts = load.write_posts(site.folder / "posts.csv", options.source, options.posts)
        second = site.processes[-1]
        for workers in (2, 1, 1, 2):
            if workers == 1:
                second.suspend()
            else:
                second.resume()
            project = Project(
                site.url, site.token, template="adaptive", votes=1, block_sizes=[LABELS, LABELS]
            )
            time_a_project(project, posts, timings, workers)
    timings.print()


if __name__ == "__main__":
    main()

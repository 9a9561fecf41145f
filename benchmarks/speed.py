"""Time a site on a file of posts: import, draw, 35 annotators, the dashboard's figures and export."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles

from site_client import Client, Project, next_items, site_arguments

ANNOTATORS = 35


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{name}: {time.perf_counter() - start:.2f} s")


def label(annotator: Client, seconds: float) -> list[float]:
    """One answer a request, with no time to think. Returns each request's duration."""
    durations = []
    end = time.perf_counter() + seconds
    items = next_items(annotator, [], 1)
    while items and (start := time.perf_counter()) < end:
        items = next_items(annotator, [{"item": items[0]["item"], "labels": ["その他"]}], 1)
        durations.append(time.perf_counter() - start)
    return durations


def main() -> None:
    parser = site_arguments(__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--seconds", type=float, default=15)
    options = parser.parse_args()
    project = Project(options.url, options.token, votes=3, block_sizes=[3600, 3600, 3600])
    crowd = [project.annotator(str(number)) for number in range(ANNOTATORS)]

    with timed("import"):
        print(f"{project.import_posts(options.posts)['kept']} posts kept")
    with timed("start to first item"):
        project.post("start/")
        next_items(crowd[0], [], 1)
    with ThreadPoolExecutor(ANNOTATORS) as threads:
        durations = [
            each for own in threads.map(label, crowd, [options.seconds] * ANNOTATORS) for each in own
        ]
    p95 = quantiles(durations, n=20)[-1]
    print(f"labelling: {len(durations) / options.seconds:.0f} answers a second, p95 {1000 * p95:.0f} ms")
    for path in ("progress/", "export/answers.csv", "export/posts.csv"):
        with timed(path):
            project.call("GET", path)


if __name__ == "__main__":
    main()

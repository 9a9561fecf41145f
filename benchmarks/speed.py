"""Time a new site through its API and its pages."""

import argparse
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import load
from scratch_site import ScratchSite, scratch_site
from site_client import Client, Project, next_items

ANSWERS = 150_000


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{name}: {time.perf_counter() - start:.2f} s", flush=True)


def imported(site: ScratchSite, posts: Path, **settings: object) -> Project:
    project = Project(site.url, site.token, seed=1, target_ratio=1, **settings)
    with timed("import"):
        project.import_posts(posts)
    return project


def time_the_next_block(project: Project, name: str) -> None:
    """Time the wait after the last answer of a first block of 3,000."""
    person = project.annotator("first")
    done = 0
    with timed(f"{name}: start to first item"):
        project.post("start/")
        items = next_items(person, [], 200)
    while (done := done + len(items)) < 3000:
        items = next_items(person, load.answers_to(items), 200)
    with timed(f"{name}: last answer to next block"):
        next_items(person, load.answers_to(items), 200)


def labelling(site: ScratchSite, posts: Path) -> None:
    project = imported(site, posts, votes=1, block_sizes=[3000, 3000])
    time_the_next_block(project, "dictionary")
    project = imported(site, posts, votes=3, block_sizes=[60_000])
    crowd = [project.annotator(str(number)) for number in range(35)]
    project.post("start/")
    next_items(crowd[0], [], 1)
    print("35 annotators:", load.crowd_figures(load.without_pause, crowd, 15), flush=True)
    given = len(project.export("answers"))
    while given < ANSWERS:
        for person in crowd:
            items = next_items(person, [], min(200, ANSWERS - given)) if given < ANSWERS else []
            person.post("work/", answers=load.answers_to(items), want=0)
            given += len(items)
    browser = Client(site.url, "")
    link = urlsplit(site.run("link", "bench")).path
    csrf_token = browser.call("GET", link).cookies["csrftoken"]
    browser.call("POST", link, data={"csrfmiddlewaretoken": csrf_token})
    for page in ("", "quality/", "annotators/", "review/", "posts/browse/", "posts/browse/?q=朝"):
        _time_reading(browser, f"/projects/{project.id}/{page}")
    for path in ("progress/", "agreement/", "export/answers.csv", "export/answers.jsonl", "export/posts.csv"):
        _time_reading(project, path)


def learning(site: ScratchSite, posts: Path) -> None:
    project = imported(site, posts, template="adaptive", votes=1, budget=6664, block_sizes=[3000, 600])
    time_the_next_block(project, "learned")
    with timed("preview"):
        project.wait_for(project.post("preview/"))
    with timed("train and evaluate"):
        project.wait_for(model := project.post("models/"))
    with timed("score the pool"):
        project.wait_for(project.post(f"models/{model['id']}/apply/"))
    _time_reading(project, "opinions/")


def erasing(site: ScratchSite, posts: Path) -> None:
    project = imported(site, posts)
    count = project.get("posts/")["count"]
    for ids in (range(1), range(1, count, 100)):
        with timed(f"erase {len(ids)} posts"):
            project.wait_for(project.post("removals/", ids=[str(load.FIRST_ID + number) for number in ids]))
    with timed("import again, after the erasures"):
        project.import_posts(posts)
    for upload, name in zip(project.get("imports/"), ("handing every post on", "alone"), strict=True):
        with timed(f"undo, {name}"):
            if (reply := project.call("DELETE", f"imports/{upload['id']}/")).status_code == 202:
                project.wait_for(reply.json())


def crowd(site: ScratchSite, posts: Path) -> None:
    """Another project imports again and again meanwhile."""
    project = imported(site, posts, votes=3, block_sizes=[20_000])
    people = [project.annotator(str(number)) for number in range(500)]
    over = threading.Event()
    project.post("start/")
    next_items(people[0], [], 1)

    def keep_importing() -> None:
        while not over.is_set():
            Project(site.url, site.token).import_posts(posts)

    importer = threading.Thread(target=keep_importing, daemon=True)
    importer.start()
    print("500 annotators:", load.crowd_figures(load.at_a_human_pace, people, 60), flush=True)
    over.set()
    importer.join()


def _time_reading(client: Client, path: str) -> None:
    durations = []
    for _ in range(3):
        start = time.perf_counter()
        client.call("GET", path)
        durations.append(time.perf_counter() - start)
    print(f"{path}: {median(durations):.3f} s", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (labelling, learning, erasing, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument(
        "--source", type=Path, default=load.DEMO_POSTS, help="posts whose sentences are reused"
    )
    parser.add_argument("--database", default="", help="the URL of an empty PostgreSQL database")
    parser.add_argument("--workers", type=int, help="so many workers for all queues")
    options = parser.parse_args()
    with scratch_site(options.database, options.workers) as site:
        posts = load.write_posts(site.folder / "posts.csv", options.source, options.posts)
        for name in options.parts:
            parts[name](site, posts)
        print(f"largest process: {site.peak_megabytes} MB")


if __name__ == "__main__":
    main()

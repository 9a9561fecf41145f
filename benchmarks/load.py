"""Posts and annotators to put a site under load."""

import csv
import random
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles
from typing import Any

from site_client import Client, next_items

from pssa_core.readers import read_posts

DEMO_POSTS = Path(__file__).resolve().parent.parent / "annotation_site/demo/posts.jsonl"
PAGE_PREFETCH = 20
PAGE_REFILL_AT = 12
SECONDS_AN_ANSWER = 4
FIRST_ID = 10**18


def write_posts(path: Path, source: Path, count: int, seed: int = 0) -> Path:
    """Write distinct posts of about 70 characters, made of the source's sentences."""
    with source.open("rb") as file:
        texts = [post.text for post in read_posts(file, source.name)]
    sentences = [each for text in texts for each in re.findall(r"[^。@]{5,90}。?", text)]
    chance = random.Random(seed)
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["tweet_id", "text"])
        for number in range(count):
            text = chance.choice(sentences)
            while len(text) < 50:
                text += chance.choice(sentences)
            writer.writerow([FIRST_ID + number, f"{text} #{seed}{number}"])
    return path


def answers_to(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"item": each["item"], "labels": [_label_of(each["text"])], "seconds": 3} for each in items]


def _label_of(text: str) -> str:
    if re.search("ほしい|べき|たい", text):
        return "要望"
    return "感情・批評" if "ので" in text else "その他"


def without_pause(annotator: Client, seconds: float) -> list[float]:
    """Send one answer a request, and return each request's duration."""
    durations: list[float] = []
    items: list[dict[str, Any]] = []
    end = time.perf_counter() + seconds
    while (items or not durations) and (start := time.perf_counter()) < end:
        items = next_items(annotator, answers_to(items), 1)
        durations.append(time.perf_counter() - start)
    return durations


def at_a_human_pace(annotator: Client, seconds: float) -> list[float]:
    """Make the calls that the labelling page makes, and return each one's duration."""
    durations: list[float] = []
    items: list[dict[str, Any]] = []
    end = time.perf_counter() + seconds
    time.sleep(random.uniform(0, SECONDS_AN_ANSWER))
    while (start := time.perf_counter()) < end:
        want = len(items) - 1 if len(items) - 1 > PAGE_REFILL_AT else PAGE_PREFETCH
        body = {"answers": answers_to(items[:1]), "want": want, "progress": len(durations) % 2 == 0}
        items = annotator.post("work/", **body)["items"]
        durations.append(time.perf_counter() - start)
        time.sleep(max(0, SECONDS_AN_ANSWER - durations[-1]))
    return durations


def crowd_figures(
    manner: Callable[[Client, float], list[float]], crowd: Sequence[Client], seconds: float
) -> str:
    """Return the speed at which the crowd was served. Any error ends the benchmark."""
    with ThreadPoolExecutor(len(crowd)) as threads:
        each = list(threads.map(manner, crowd, [seconds] * len(crowd)))
    first = [own[0] for own in each]
    rest = [duration for own in each for duration in own[1:]]
    opening, p95 = (1000 * quantiles(durations, n=20)[-1] for durations in (first, rest))
    return (
        f"{len(rest) / seconds:.0f} answers a second, p95 {p95:.0f} ms ({opening:.0f} ms for the first call)"
    )

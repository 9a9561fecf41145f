"""The piece that normalises one batch of an import, which is the slow part of it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple, TypeVar

import orjson

from annotation_site.jobs.pieces.offers import Offers, is_wanted
from annotation_site.models import Job, sql
from annotation_site.storage import cache
from pssa_core.dates import parse_date
from pssa_core.readers import RawPost
from pssa_core.text import digest_of, normalize, storable

Entry = TypeVar("Entry")

TASK = "pssa.normalize_batch"
_BATCHES_AHEAD = 4  # One worker writes all the rows, and it cannot keep more helpers busy.


class Normalized(NamedTuple):
    text: str
    digest: int
    date: str | None  # as the database takes it


def normalized_batches(
    job: Job, batches: Iterable[list[Entry]], post_of: Callable[[Entry], RawPost]
) -> Iterator[list[tuple[Entry, Normalized]]]:
    """Yield each batch with its posts normalised, while the next few are on offer.

    The caller reports `pieces_done` as it stores them.
    """
    folder = cache.job_folder(job.pk, job.attempt)
    offers = Offers(job, TASK)
    waiting: deque[tuple[int, list[Entry], list[tuple[str, str]]]] = deque()

    def finish_first() -> list[tuple[Entry, Normalized]]:
        number, batch, fields = waiting.popleft()
        rows = _load(_result_name(folder, number)) or _normalize(fields)
        return list(zip(batch, map(Normalized._make, rows), strict=True))

    for number, batch in enumerate(batches):
        fields = [(post.text, storable(post.date)) for post in map(post_of, batch)]
        waiting.append((number, batch, fields))
        if number > 0:
            _save(_input_name(folder, number), fields)
            offers.send(number)
        if len(waiting) > _BATCHES_AHEAD:
            yield finish_first()
    while waiting:
        yield finish_first()


def normalize_batch(job_id: int, attempt: int, number: int) -> None:
    folder = cache.job_folder(job_id, attempt)
    if is_wanted(job_id, attempt, number) and (fields := _load(_input_name(folder, number))):
        _save(_result_name(folder, number), _normalize(fields))


def _normalize(fields: Iterable[Sequence[str]]) -> list[tuple[str, int, str | None]]:
    rows = []
    for text, written_date in fields:
        normalized = normalize(text)
        date = parse_date(written_date) if written_date else None
        rows.append((normalized, digest_of(normalized), str(sql.adapt(date)) if date else None))
    return rows


def _save(name: str, rows: Sequence[object]) -> None:
    def write(file: IO[bytes]) -> None:
        file.write(orjson.dumps(rows))

    cache.save(name, write)


def _load(name: str) -> list[Any] | None:
    return cache.load(name, lambda file: orjson.loads(file.read()))


def _input_name(folder: str, number: int) -> str:
    return f"{folder}/{number}.posts.json"


def _result_name(folder: str, number: int) -> str:
    return f"{folder}/{number}.normalized.json"

"""Share a job's pieces with any bulk workers that are free.

A piece is a file, and whoever renames it has taken it. The job's own worker takes pieces too, so that
helpers only ever make it faster: a lost message or a killed helper costs time and nothing else.
"""

import pickle
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from django.conf import settings

from annotation_site.celery import BULK_QUEUE, app
from annotation_site.models import Job

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_PATIENCE = 20  # seconds, after which a helper is given up on


def share_out(
    job: Job, function: Callable[[Piece], Result], pieces: Iterable[Piece], ahead: int = 32
) -> Iterator[Result]:
    """As `map`. The function, the pieces and the results are pickled.

    `ahead` pieces are on offer at a time, so that is the most workers that the job can keep busy.
    """
    rest = iter(pieces)
    if len(first := list(islice(rest, 2))) < 2:
        yield from map(function, first)
        return
    settings.PIECES_DIR.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix=f"{job.pk}-", dir=settings.PIECES_DIR, ignore_cleanup_errors=True) as name:
        offers = _Offers(Path(name), function)
        for number, piece in enumerate(chain(first, rest)):
            offers.add(number, piece)
            while offers.waiting and (len(offers.waiting) >= ahead or offers.first_is_done()):
                yield offers.next_result()
        while offers.waiting:
            yield offers.next_result()


def help_with(folder_name: str, number: int) -> None:
    path = settings.PIECES_DIR / folder_name / str(number)
    if _take(path):
        # After a failure the job's worker does the piece itself, and reports what is wrong.
        try:
            _save(path.with_suffix(".done"), _function(path.parent)(_load(path.with_suffix(".taken"))))
        except Exception:
            with suppress(OSError):
                path.with_suffix(".taken").rename(path)


def forget_abandoned() -> None:
    """The pieces that a killed worker has left, once their job is over."""
    for folder in settings.PIECES_DIR.glob("*-*"):
        if not Job.objects.filter(pk=folder.name.partition("-")[0], state__in=Job.PENDING).exists():
            shutil.rmtree(folder, ignore_errors=True)


class _Offers:
    def __init__(self, folder: Path, function: Callable[[Any], Any]) -> None:
        self._folder, self._function, self._broker_is_up = folder, function, True
        self._own_results: dict[Path, Any] = {}
        self.waiting: deque[tuple[Path, Any]] = deque()
        _save(folder / "function", function)

    def add(self, number: int, piece: Any) -> None:
        path = self._folder / str(number)
        _save(path, piece)
        self.waiting.append((path, piece))
        if self._broker_is_up:
            try:
                app.send_task("pssa.help", [self._folder.name, number], queue=BULK_QUEUE)
            except Exception:
                self._broker_is_up = False

    def first_is_done(self) -> bool:
        return self.waiting[0][0].with_suffix(".done").exists()

    def next_result(self) -> Any:
        (path, piece), deadline = self.waiting[0], time.monotonic() + _PATIENCE
        while path not in self._own_results:
            if self.first_is_done():
                self._own_results[path] = _load(path.with_suffix(".done"))
            elif free := next((each for each in self.waiting if _take(each[0])), None):
                self._own_results[free[0]] = self._function(free[1])
            elif time.monotonic() > deadline:
                self._own_results[path] = self._function(piece)
            else:
                time.sleep(0.005)
        self.waiting.popleft()
        for ending in (".taken", ".done"):
            with suppress(OSError):
                path.with_suffix(ending).unlink()
        return self._own_results.pop(path)


def _take(path: Path) -> bool:
    with suppress(OSError):
        path.rename(path.with_suffix(".taken"))
        return True
    return False


@lru_cache(maxsize=1)
def _function(folder: Path) -> Any:
    return _load(folder / "function")


def _save(path: Path, value: object) -> None:
    path.with_suffix(".draft").write_bytes(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    path.with_suffix(".draft").replace(path)


def _load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())

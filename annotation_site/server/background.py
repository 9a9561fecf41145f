"""Celery's workers and beat, as children of `pssa serve`."""

import logging
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready

from annotation_site.celery import BERT_QUEUE, BULK_QUEUE, LOOP_QUEUE, MODEL_QUEUE, app
from pssa_core import bert

logger = logging.getLogger(__name__)

# The solo pool is the one that works on every system, and takes no job while it is busy.
_WORKER = ("worker", "--without-gossip", "--without-mingle", "--without-heartbeat")
_SOLO = ["--pool=solo"]
_BULK_WORKERS = min(4, max(2, os.cpu_count() or 1))
_POOLS = [(LOOP_QUEUE, _SOLO), (MODEL_QUEUE, _SOLO), *[(BULK_QUEUE, _SOLO)] * _BULK_WORKERS]
if bert.is_installed():
    _POOLS.append((BERT_QUEUE, ["--pool=threads", "--concurrency=4"]))
_CHILDREN = [
    *(
        (*_WORKER, *pool, f"--queues={queue}", f"--hostname={queue}{number}@%h")
        for number, (queue, pool) in enumerate(_POOLS)
    ),
    ("beat",),
]
_CHECK_SECONDS = 2


@contextmanager
def background_processes() -> Iterator[None]:
    children = {arguments: _start(arguments) for arguments in _CHILDREN}
    stopping = threading.Event()

    def watch() -> None:
        while not stopping.wait(_CHECK_SECONDS):
            for arguments, child in children.items():
                if not child.is_alive():
                    logger.warning(
                        "Celery's %s ended with code %s; starting it again", child.name, child.exitcode
                    )
                    children[arguments] = _start(arguments)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            child.kill()  # A job that is cut off is run again after the next start.
            child.join()


def _start(arguments: tuple[str, ...]) -> BaseProcess:
    child = multiprocessing.get_context("spawn").Process(target=_run, args=arguments, name=arguments[0])
    child.start()
    return child


def _run(*arguments: str) -> None:
    # Ctrl-C reaches the whole group, and the parent ends its children.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Its advice to root, the --uid option, is not one that `serve` has.
    warnings.simplefilter("ignore", SecurityWarning)
    if hasattr(os, "nice") and f"--queues={LOOP_QUEUE}" not in arguments:
        lower = 10 if f"--queues={BERT_QUEUE}" in arguments else 5  # Annotators come first.
        worker_ready.connect(lambda **details: os.nice(lower), weak=False)
    app.start(["--quiet", *arguments])


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)

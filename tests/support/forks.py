"""Run work in a forked process that is killed or frozen at a chosen statement or deletion of a file."""

import atexit
import os
import signal
import traceback
from itertools import count

from django.core.files.storage import FileSystemStorage
from django.db import connection

_stopped = set()


@atexit.register
def _kill_the_stopped():
    for child in _stopped:
        os.kill(child, signal.SIGKILL)


def fork(work, signal_at=lambda step, statement: None):
    """Returns the child's id once it has ended or stopped, and its status."""
    connection.close()
    if child := os.fork():
        return child, os.waitpid(child, os.WUNTRACED)[1]
    steps, delete = count(), FileSystemStorage.delete

    def take_step(statement):
        if number := signal_at(next(steps), statement):
            os.kill(os.getpid(), number)

    FileSystemStorage.delete = lambda storage, name: take_step("") or delete(storage, name)
    try:
        with connection.execute_wrapper(
            lambda run, statement, *rest: take_step(statement) or run(statement, *rest)
        ):
            work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def was_killed(work, at_step):
    _, status = fork(work, lambda step, statement: step == at_step and signal.SIGKILL)
    assert status in (0, signal.SIGKILL)
    return bool(status)


def frozen(work, at_statement):
    """Returns a function that lets it finish."""
    waiting = [at_statement]

    def signal_at(step, statement):
        return bool(waiting) and at_statement in statement and waiting.pop() and signal.SIGSTOP

    child, status = fork(work, signal_at)
    assert os.WIFSTOPPED(status)
    _stopped.add(child)

    def finish(*, kill=False):
        _stopped.remove(child)
        os.kill(child, signal.SIGKILL if kill else signal.SIGCONT)
        assert os.waitpid(child, 0)[1] == (signal.SIGKILL if kill else 0)

    return finish

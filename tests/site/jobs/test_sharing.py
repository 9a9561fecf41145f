"""Work that several threads or workers do together."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from annotation_site.actions.labelling.group_commit import Grouper
from annotation_site.jobs import sharing
from tests.support.services import wait_for

JOB = SimpleNamespace(pk=1)


def helps(folder, number):
    sharing.help_with(folder, number)
    sharing.help_with(folder, number)


def dies(folder, number):
    sharing._take(sharing.settings.PIECES_DIR / folder / str(number))


def is_unreachable(folder, number):
    raise ConnectionError


@pytest.mark.parametrize("helper", [helps, dies, is_unreachable])
def test_results_are_in_order_whatever_the_helpers_do(helper, monkeypatch, settings):
    monkeypatch.setattr(sharing, "_PATIENCE", 0)
    monkeypatch.setattr(sharing.app, "send_task", lambda name, piece, queue: piece[1] % 3 and helper(*piece))
    assert list(sharing.share_out(JOB, int, map(str, range(20)), ahead=4)) == list(range(20))
    with pytest.raises(ValueError, match="two"):
        list(sharing.share_out(JOB, int, ["1", "two", "3"]))
    assert list(settings.PIECES_DIR.iterdir()) == []


def test_the_sweep_deletes_the_pieces_of_a_job_that_is_over(settings):
    (settings.PIECES_DIR / "999-left").mkdir(parents=True)
    sharing.forget_abandoned()
    assert list(settings.PIECES_DIR.iterdir()) == []


def test_waiting_calls_run_together_and_an_error_reaches_only_its_caller():
    groups, go_on = [], threading.Event()

    def run(calls):
        groups.append(calls)
        go_on.wait()
        if "bad" in calls:
            raise ValueError

    grouper, ended = Grouper(run), {}
    with ThreadPoolExecutor(5) as threads:
        for caller, call in [(0, "first"), (1, "good"), (2, "bad"), (1, "again"), (3, "last")]:
            ended[call] = threads.submit(grouper.call, "line", caller, call)
            wait_for(lambda call=call: groups and call in grouper._last["line"].calls.values())
        go_on.set()
    assert [call for call, result in ended.items() if result.exception()] == ["bad"]
    assert sorted(groups) == [["again", "last"], ["bad"], ["first"], ["good"], ["good", "bad"]]

"""Calls that several threads make together."""

import threading
from concurrent.futures import ThreadPoolExecutor

from annotation_site.actions.labelling.group_commit import GroupCommit
from tests.support.services import wait_for


def test_waiting_calls_run_together_and_an_error_reaches_only_its_caller():
    groups, go_on = [], threading.Event()

    def run(calls):
        groups.append(calls)
        go_on.wait()
        if "bad" in calls:
            raise ValueError

    group_commit, ended = GroupCommit(run), {}
    with ThreadPoolExecutor(5) as threads:
        for caller, call in [(0, "first"), (1, "good"), (2, "bad"), (1, "again"), (3, "last")]:
            ended[call] = threads.submit(group_commit.call, "line", caller, call)
            wait_for(lambda call=call: groups and call in group_commit._last["line"].calls.values())
        go_on.set()
    assert [call for call, result in ended.items() if result.exception()] == ["bad"]
    assert sorted(groups) == [["again", "last"], ["bad"], ["first"], ["good"], ["good", "bad"]]

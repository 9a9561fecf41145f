from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.posts import demo_labels
from tests.support.services import wait_for
from tests.support.site import RemoteProject, label_until_finished


@pytest.mark.parametrize("mode", ["embedded", "production"])
def test_35_annotators_give_exactly_the_answers_asked_for(request, mode):
    site = request.getfixturevalue(mode)
    if mode == "embedded":
        site.serve()
    project = RemoteProject(site.manager(), votes=3, block_sizes=[100, 40, 60])
    crowd = [project.annotator(f"作業者{number}") for number in range(35)]
    project.post("start")
    with ThreadPoolExecutor(len(crowd)) as threads:
        list(threads.map(lambda person: label_until_finished([person], demo_labels().get), crowd))

    blocks = [(block["size"], block["decision"]) for block in project.progress()["blocks"]]
    assert blocks == [(100, "continue"), (40, "continue"), (60, "budget_spent")]
    labels, answers = project.export("labels"), project.export("answers")
    assert all(row["labels"] == demo_labels()[row["text"]] for row in labels)
    assert Counter(row["id"] for row in answers) == {row["id"]: 3 for row in labels}
    assert len({(row["id"], row["annotator"]) for row in answers if row["counted"]}) == 3 * (200 + 50)
    assert "(draw) took" in site.log
    tokens = [person.headers["Authorization"].split()[1] for person in crowd]
    assert not any(part in site.log for part in ("ERROR", *tokens, *demo_labels()))
    assert wait_for(lambda: all(site.health().values()))


def test_compose_publishes_neither_the_database_nor_redis(compose):
    assert {name for name, service in compose.items() if "ports" in service} == {"web", "https"}

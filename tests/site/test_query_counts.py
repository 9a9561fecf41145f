"""A larger project takes no more queries."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER

PAGES = ["", "annotators/", "quality/", "review/", "posts/", "posts/browse/", "log/", "approval/"]
CALLS = ["progress/", "annotators/", "agreement/", "review/", "export/answers.csv"]


def count(read):
    with CaptureQueriesContext(connection) as queries:
        read()
    return sum("PREPARE" not in query["sql"] for query in queries)


def counts(client, size):
    """A check item takes a few more, and whose turn it is depends on the annotator."""
    project = ApiProject(block_sizes=[size], quality_checks=False).start(posts=2 * size)
    people = project.people(size // 10)
    for person, labels in zip(people, [OTHER, FEELING] * size, strict=False):
        person.work(*({"item": item, "labels": labels, "flag": "unsure"} for item in person.take(2)), want=0)
    client.force_login(project.owner)
    [last] = project.people(1)
    answer = {"item": last.take(3)[-1], "labels": OTHER}
    return {
        "work": count(lambda: last.work(answer, want=5, progress=True)),
        **{page: count(lambda page=page: client.get(f"/projects/{project.id}/{page}")) for page in PAGES},
        **{
            f"api/{call}": count(lambda call=call: client.get(f"{project.path}/{call}").getvalue())
            for call in CALLS
        },
    }


def test_queries_do_not_grow_with_the_project(client):
    assert counts(client, 40) == counts(client, 400)

"""Result files as each platform lays them out, and workers who earn the codes in them."""

import csv
import io
from typing import NamedTuple

from tests.support.posts import OTHER


class Row(NamedTuple):
    code: str
    worker: str = ""
    task: str = ""
    link: str = ""


def table(header, rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([header, *rows])
    return text.getvalue().encode(encoding)


def result_file(*rows):
    return table(["完了コード", "作業者", "作業ID", "url"], rows)


def check(project, *rows):
    """Returns each row's verdict and reason."""
    return verdicts(project.send(result_file(*rows), "結果.csv", "payments"))


def verdicts(response):
    assert response.status_code == 200, response.content
    return [(row["verdict"], row["reason"]) for row in response.json()["results"]]


def code_of(person):
    return person.label(lambda text: OTHER, 99)["link"]["code"]


def mistyped(code):
    return code[:3] + "0" + code[4:]

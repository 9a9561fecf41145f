import random

import pytest

from annotation_site.models import Post, Project
from annotation_site.queries.pool.search import domain_of
from tests.support.api import ApiProject
from tests.support.posts import jsonl

TEXTS = [
    "すご〜い",
    "10～20円",
    "眠いZZZZ",
    "pizzaを食べた",
    "ﾎﾃﾙが広い",
    "100%満足",
    "a_b",
    "見て https://example.com/x",
]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("〜", ["すご〜い", "10～20円"]),
        ("zzzz", ["眠いZZZZ"]),
        ("ｚｚ", ["眠いZZZZ", "pizzaを食べた"]),
        ("すごい", ["すご〜い"]),
        ("広い ホテル", ["ﾎﾃﾙが広い"]),
        ("%", ["100%満足"]),
        ("_", ["a_b"]),
        (".*", []),
        ("example.com", ["見て https://example.com/x"]),
        ("https://example.com/y", []),
    ],
)
def test_a_search_finds_what_was_typed_at_any_width_or_case(words, expected):
    project = ApiProject()
    project.upload(jsonl({"text": text} for text in TEXTS))
    results = project.client.get(f"{project.path}/posts/", {"q": words}).json()["results"]
    assert {row["text"] for row in results} == set(expected)


def test_the_database_and_the_sampler_give_a_post_the_same_keyword_domain():
    generator = random.Random(0)

    def word(length):
        return "".join(generator.choices("駅店ｱアaA%_1１", k=length))

    project = ApiProject()
    project.upload(jsonl({"text": word(6)} for _ in range(200)))
    for _ in range(10):
        keywords = [{"name": name, "keywords": [word(2), word(2)]} for name in "甲乙丙"]
        assert project.change(domains_by="keywords", domain_keywords=keywords).status_code == 200
        row = Project.objects.get()
        for text, domain in Post.objects.values_list("normalized", domain_of(row)):
            assert domain == row.keyword_domains.domain(text)

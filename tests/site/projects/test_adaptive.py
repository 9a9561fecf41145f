import pytest

from annotation_site.models import Item
from pssa_core.morphology import Analyzer
from tests.support.api import ApiProject, demo_project
from tests.support.posts import OTHER, demo_file, demo_labels, numbered_posts


def test_a_new_project_is_adaptive_and_sets_a_sample_aside():
    client = ApiProject().client
    project = client.post("/api/projects/", {"name": "既定"}, format="json").json()
    assert (project["plan"], project["budget"], project["evaluation_size"], project["stages"]) == (
        "adaptive",
        6664,
        666,
        [],
    )


def test_it_labels_all_that_was_wanted_and_describes_the_pool():
    project = demo_project(budget=100, evaluation_size=60)
    progress, rows = project.progress(), project.export("labels")
    sample = [row for row in rows if row["stratum"] == "evaluation"]
    assert (progress["state"], progress["reason"], progress["labelled"]) == (
        "finished",
        "target_reached",
        100,
    )
    assert (len(rows), len(sample), {row["block"] for row in sample}) == (160, 60, {None})
    assert progress["positives"] == sum(row["rare"] for row in rows if row["block"])
    prevalence, truth = (
        progress["prevalence"],
        sum(labels != OTHER for labels in demo_labels().values()) / 420,
    )
    assert prevalence["value"] == pytest.approx(sum(row["rare"] for row in sample) / 60)
    assert prevalence["low"] < truth < prevalence["high"]
    assert progress["gain"] == pytest.approx(progress["ratio"] / prevalence["value"])
    assert progress["labels_saved"] == round(100 * progress["gain"]) - 100

    assert project.post("resume").status_code == 400
    project.change(budget=120)
    project.post("resume")
    project.label_truly()
    assert project.progress()["labelled"] == 120


def test_the_samples_answers_do_not_steer_the_blocks():
    def blocks(flip):
        project = ApiProject(budget=60, evaluation_size=30, votes=1, seed=5)
        project.upload(demo_file())
        project.start(posts=0)
        for item in Item.objects.filter(project=project.id, block=None) if flip else []:
            project.post(f"review/{item.pk}", labels=["要望"])
        project.label_truly()
        return [row["id"] for row in project.export("labels") if row["block"]]

    assert blocks(flip=True) == blocks(flip=False)


def test_the_sample_holds_no_block_open_and_later_posts_top_it_up():
    project = ApiProject(block_sizes=[4, 4], evaluation_size=10, votes=1, template="paper").start(posts=100)
    assert project.change(evaluation_size=20).status_code == 400
    project.upload(numbered_posts(50, start=100))
    for item in Item.objects.exclude(block=None):
        project.post(f"review/{item.pk}", labels=OTHER)
    progress = project.progress()
    assert (len(progress["blocks"]), progress["sample_size"], progress["prevalence"]) == (2, 15, None)
    assert set(Item.objects.filter(block=None).values_list("probability", flat=True)) == {0.1}


def test_with_no_positives_it_goes_on_and_calls_the_target_unlikely(monkeypatch):
    project = ApiProject(budget=200, votes=1)
    project.upload(demo_file())
    [person], read = project.start(posts=0).people(1), []
    original = Analyzer.words
    monkeypatch.setattr(Analyzer, "words", lambda self, texts: original(self, read.append(texts) or texts))
    for _ in range(3):
        person.label_all(OTHER)
        progress = project.progress()
    assert (len(progress["blocks"]), progress["reachable"]) == (4, "unlikely")
    assert all(len(texts) < 420 for texts in read)


def test_posts_set_aside_are_made_up_for():
    project = ApiProject(budget=20, votes=1).start()
    [person] = project.people(1)
    person.answer(person.take(1)[0], None)
    while project.progress()["state"] != "finished":
        person.label_all(OTHER)
    progress = project.progress()
    assert (progress["labelled"], progress["items"]["set_aside"], progress["reason"]) == (
        20,
        1,
        "budget_spent",
    )


def test_the_preview_agrees_with_the_draw():
    project = ApiProject(block_sizes=[40, 10], seed=1, template="paper", evaluation_size=0)
    _, second = (stage["id"] for stage in project.client.get(f"{project.path}/").json()["stages"])
    path = f"{project.path}/stages/{second}/"
    assert (
        project.client.patch(path, {"filters": [], "patterns": ["[どうし]"]}, format="json").status_code
        == 400
    )
    project.client.patch(path, {"filters": ["learned"], "patterns": ["駅前〜ある"]}, format="json")
    project.upload(numbered_posts(50))
    preview = project.finished(project.post("preview"))["result"]
    assert [(each["name"], each["share"]) for each in preview["filters"]] == [("1", 0.5), ("2", 0.5)]
    assert ["高い", True] in preview["filters"][0]["sample"]["hits"][0]
    assert preview["filters"][1]["sample"]["entries"] == [["駅前〜ある", 0.5]]
    shortfall, block = preview["shortfalls"][0], project.start(posts=0).progress()["blocks"][0]
    assert (
        (shortfall["wanted"], shortfall["taken"])
        == (28, 25)
        == (block["strata"]["hit"]["wanted"], block["strata"]["hit"]["taken"])
    )


def test_the_preview_of_the_adaptive_plan_tries_its_next_block_and_counts_the_rest():
    project = ApiProject(budget=100, block_sizes=[60], evaluation_size=10)
    project.upload(numbered_posts(50))
    preview = project.finished(project.post("preview"))["result"]
    misses = project.start(posts=0).progress()["blocks"][0]["strata"]["miss"]
    assert [
        (each["block"], each["stratum"], each["wanted"], each["taken"]) for each in preview["shortfalls"]
    ] == [
        (None, None, 100, 40),
        (1, None, 60, 40),
        (1, "miss", misses["wanted"], misses["taken"]),
    ]


def test_a_stage_can_use_what_the_answers_have_taught():
    project = demo_project(template="paper", block_sizes=[100], target_ratio=1)
    project.post("stages", size=20, filters=["learned"], hit_weight=1, miss_weight=0)
    project.post("resume")
    project.label_truly()
    assert project.progress()["blocks"][1]["ratio"] > 0.5

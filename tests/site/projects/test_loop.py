import pytest

from annotation_site.models import Item, Project, Stage
from tests.support.api import ApiProject, run_jobs
from tests.support.posts import FEELING, OTHER, numbered_posts


def decisions(project):
    return [block["decision"] for block in project.progress()["blocks"]]


def drawn(project):
    return list(
        Item.objects.filter(project=project.id).order_by("id").values_list("post__source_id", flat=True)
    )


def test_the_papers_counts_use_up_the_stages():
    project = ApiProject(votes=1, template="paper", evaluation_size=0).start(posts=7000)
    [person] = project.people(1)
    for opinions in (471, 121, 1016):
        while items := person.take(200):
            labels = [FEELING if index < opinions else OTHER for index in range(len(items))]
            person.work(
                *({"item": i, "labels": chosen} for i, chosen in zip(items, labels, strict=True)), want=0
            )
            opinions -= len(items)
        run_jobs()
    progress = project.progress()
    assert (progress["state"], progress["reason"], round(progress["ratio"], 4)) == (
        "finished",
        "stages_used_up",
        0.2413,
    )
    blocks = [(block["size"], round(block["ratio"], 4)) for block in progress["blocks"]]
    assert blocks == [(2314, 0.2035), (750, 0.1613), (3600, 0.2822)]
    assert len(set(drawn(project))) == 6664


def test_reaching_the_target_stops_early_and_the_manager_can_go_on():
    project = ApiProject(votes=1, block_sizes=[4, 4], template="paper").start()
    [person] = project.people(1)
    person.label_all(FEELING)
    assert (decisions(project), person.work()["state"]) == (["target_reached"], "finished")
    assert project.post("start").status_code == 400
    assert project.post("resume").json() == {"state": "running"}
    assert person.work()["reason"] == "drawing"
    assert decisions(project) == ["target_reached", None]


def test_a_stage_can_be_added_after_the_last():
    project = ApiProject(votes=1, block_sizes=[4], template="paper").start()
    project.people(1)[0].label_all(OTHER)
    assert "Add a stage" in project.post("resume").json()["error"]
    assert project.post("stages", size=6, matching="base_form").json()["hit_weight"] == 7
    project.post("resume")
    assert [block["size"] for block in project.progress()["blocks"]] == [4, 6]


def test_an_empty_pool_ends_the_project_until_posts_are_added():
    project = ApiProject(votes=1, block_sizes=[10, 3], template="paper", evaluation_size=0).start(posts=6)
    project.people(1)[0].label_all(OTHER)
    progress = project.progress()
    assert (progress["state"], progress["reason"]) == ("finished", "pool_empty")
    assert {name: progress["blocks"][0]["strata"]["hit"][name] for name in ("wanted", "taken")} == {
        "wanted": 7,
        "taken": 3,
    }
    assert project.post("resume").status_code == 400
    project.upload(numbered_posts(10))
    project.post("resume")
    run_jobs()
    assert set(drawn(project)[6:]) < {"6", "7", "8", "9"}


def test_a_start_waits_for_the_upload_before_it():
    project = ApiProject(block_sizes=[10], evaluation_size=0)
    assert "Upload posts first" in project.post("start").json()["error"]
    project.send(numbered_posts(4))
    project.send(numbered_posts(4, start=4))
    assert project.post("start").status_code == project.post("start").status_code == 200
    assert [block["size"] for block in project.progress()["blocks"]] == [8]


def test_a_pause_serves_nothing_but_saves_answers():
    project = ApiProject(votes=1, block_sizes=[1, 1]).start()
    [person] = project.people(1)
    [item] = person.take()
    project.post("pause")
    assert (person.work()["state"], person.work()["reason"]) == ("wait", "paused")
    person.answer(item, OTHER)
    assert decisions(project) == ["continue"]
    project.post("resume")
    assert decisions(project) == ["continue", None]


def test_a_stopped_project_serves_nothing_until_it_is_resumed():
    project = ApiProject(block_sizes=[3]).start()
    [person] = project.people(1)
    project.post("stop")
    assert (person.work()["state"], project.progress()["reason"]) == ("finished", "stopped")
    project.post("resume")
    assert len(person.take()) == 3


def test_the_seed_decides_the_block():
    first, same, other = (
        drawn(ApiProject(seed=seed, block_sizes=[10], template="paper", evaluation_size=0).start())
        for seed in (1, 1, 2)
    )
    assert first == same != other
    assert sum(int(number) % 2 == 0 for number in first) == 7


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"東": 4, "西": 4, "南": 4}),
        ({"domains_by": "none"}, {"": 12}),
        (
            {"domains_by": "keywords", "domain_keywords": [{"name": "一", "keywords": ["１"]}]},
            {"一": 6, "": 6},
        ),
    ],
)
def test_domains(settings, expected):
    project = ApiProject(votes=1, block_sizes=[12], template="paper", **settings).start()
    project.people(1)[0].label_all(OTHER)
    assert {name: share["labelled"] for name, share in project.progress()["domains"].items()} == expected


def test_an_uploaded_dictionary_replaces_the_builtin_one_in_undrawn_stages():
    project = ApiProject(votes=1, block_sizes=[2, 10], template="paper").start()
    Stage.objects.update(parts_of_speech=[])
    assert project.send("駅前 に ある\n".encode("cp932"), "辞書.txt", "dictionaries").json()["entries"] == 1
    project.people(1)[0].label_all(OTHER)
    run_jobs()
    hits = Item.objects.filter(block__number=2, stratum="hit")
    assert ["駅前" in item.post.text for item in hits] == [True] * 8
    assert Project.objects.get().stages.first().dictionary is None


def test_a_stage_is_fixed_once_its_draw_begins():
    project = ApiProject(template="paper")
    project.upload(numbered_posts(10))
    first, second, third = (
        f"{project.path}/stages/{stage.pk}/" for stage in Project.objects.get().stages.all()
    )
    project.post("start")
    assert project.client.patch(first, {"size": 5}, format="json").status_code == 400
    assert project.client.patch(second, {"size": 5}, format="json").json()["size"] == 5
    assert project.client.delete(third).status_code == 204


def test_labels_keep_their_meaning_once_labelling_begins():
    labels = [{"name": "苦情", "rare": True}, {"name": "なし"}]
    project = ApiProject(labels=labels).start()
    assert project.change(labels=[{"name": "不満", "rare": True}, labels[1]]).status_code == 400
    assert project.change(labels=[*labels, {"name": "質問"}]).status_code == 200


@pytest.mark.parametrize(
    "settings",
    [
        {"votes": 0},
        {"name": "a\0"},
        {"target_ratio": 50},
        {"target_ratio": "nan"},
        {"block_sizes": [0]},
        {"template": "unknown"},
        {"domains_by": "keywords"},
        {"labels": [{"name": "a", "rare": True}]},
        {"labels": [{"name": "a", "rare": True}, {"name": "a"}]},
        {"labels": [{"name": "a,b", "rare": True}, {"name": "c"}]},
        {"labels": [{"rare": True}]},
    ],
)
def test_bad_settings_create_nothing(settings):
    response = ApiProject().client.post("/api/projects/", {"name": "a", **settings}, format="json")
    assert (response.status_code, Project.objects.count()) == (400, 1)
    assert response.json()["error"]

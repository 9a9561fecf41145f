from tests.support.api import ApiProject, run_jobs
from tests.support.posts import diaries, jsonl


def test_a_post_is_split_and_each_sentence_comes_with_its_surroundings():
    project = ApiProject(template="future", budget=1, votes=1)
    content = (
        "id,タイトル,投稿日,本文\n"
        "7,秋の話,2026/10/3,晴れた。山を見た。明日は運動会だ。弁当は卵焼き。\n"
        "8,別の話,,晴れた。\n"
    ).encode()
    assert [project.upload(content, "a.csv")["result"]["kept"] for _ in range(2)] == [5, 0]
    assert [row["id"] for row in project.export("posts")] == ["7#1", "7#2", "7#3", "7#4", "8"]
    project.change(budget=5)
    [person] = project.start(posts=0).people(1)
    context = {item["text"]: item["context"] for item in person.work()["items"]}["明日は運動会だ。"]
    assert context == {
        "title": "秋の話",
        "date": "2026-10-03",
        "before": "晴れた。山を見た。",
        "after": "弁当は卵焼き。",
    }
    project.finished(project.post("removals", ids=["7#2"]))
    assert "山を見た" not in str(person.work())
    project.finished(project.post("removals", ids=["7"]))
    assert [row["id"] for row in project.export("posts")] == ["8"]


def test_the_first_block_comes_from_the_cues():
    project = ApiProject(template="future", budget=20)
    project.upload(
        jsonl(
            [
                *diaries(60),
                *({"text": f"{row['text'][:15]}へ、いつか行ってみたいな"} for row in diaries(7, seed=2)),
            ]
        )
    )
    [person] = project.start(posts=0).people(1)
    assert sum("いつか" in item["text"] for item in person.work(want=20)["items"]) >= 15


def test_from_the_template_to_the_statements_found():
    rows = diaries(150)
    labels = {row["text"]: row["labels"] for row in rows}
    project = ApiProject(
        template="future", budget=200, block_sizes=[100, 100], evaluation_size=60, votes=1, seed=1
    )
    project.upload(jsonl(rows))
    [person] = project.start(posts=0).people(1)
    while run_jobs() or (items := person.work(want=200)["items"]):
        person.work(*({"item": each["item"], "labels": labels[each["text"]]} for each in items), want=0)
    model = project.post("models").json()
    assert (model["kind"], project.finished(project.post("models"))["result"]["evaluation"]["basis"]) == (
        "future",
        "sample",
    )
    project.finished(project.post(f"models/{model['id']}/apply"))
    found, plans = (
        {row["text"] for row in project.export("opinions")},
        {text for text in labels if labels[text] == ["予定"]},
    )
    assert len(found & plans) > 0.9 * len(found | plans)

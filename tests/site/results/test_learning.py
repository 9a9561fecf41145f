import csv
import io
import re

import pytest
from django.conf import settings
from django.core.management import call_command

from annotation_site.models import Post
from pssa_core.learning.model import load_model
from tests.support.api import ApiProject, demo_project
from tests.support.posts import FEELING, OTHER, demo_file, demo_labels, jsonl, posts_for


@pytest.fixture
def project():
    project = demo_project(budget=100, evaluation_size=60, block_sizes=[50, 50])
    project.model = f"models/{project.post('models').json()['id']}"
    project.progress()
    return project


def download(project, job):
    return project.client.get(f"/api/jobs/{job}/file/").getvalue()


def test_a_model_is_tested_on_the_sample_and_scores_alike_everywhere(project):
    model = project.get(project.model)
    evaluation = model["evaluation"]
    assert (model["kind"], model["record"]["posts"] + model["left_out"], evaluation["basis"]) == (
        "fast",
        100,
        "sample",
    )
    sample = [row for row in project.export("labels") if row["stratum"] == "evaluation"]
    texts = [*(row["text"] for row in sample), "", "\0\ud83d"]
    results = project.post(f"{project.model}/score", texts=texts[:-1]).json()["results"]
    assert evaluation["metrics"]["confusion"]["tp"] == sum(
        row["rare"] and each["positive"] for row, each in zip(sample, results, strict=False)
    )
    loaded = load_model(io.BytesIO(download(project, model["job"])))
    assert [each._asdict() for each in loaded.predict(texts)][:-1] == results
    assert project.post(f"{project.model}/score", texts=["あ"] * 1001).status_code == 400


def test_the_command_trains_the_same_model_from_the_export(project, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.jsonl").write_bytes(jsonl(project.export("labels")))
    (tmp_path / "pool.jsonl").write_bytes(demo_file())
    of_the_site = project.get(project.model)
    record = of_the_site["record"]
    options = {"target": ",".join(record["labels"]), "seed": record["seed"], "pool": "pool.jsonl"}
    call_command(
        "train", "labels.jsonl", "--out=model", *(f"--{key}={value}" for key, value in options.items())
    )

    models = load_model("model"), load_model(io.BytesIO(download(project, of_the_site["job"])))
    assert models[0].record["data_sha256"] == record["data_sha256"]
    assert list(models[0].predict(demo_labels())) == list(models[1].predict(demo_labels()))
    confusion = of_the_site["evaluation"]["metrics"]["confusion"]
    assert "TP {tp}, FP {fp}, FN {fn}, TN {tn}".format(**confusion) in capsys.readouterr().out


def test_without_a_sample_the_page_says_how_it_was_tested(client):
    project = demo_project(template="paper", block_sizes=[100], evaluation_size=0)
    model = project.post("models", kind="paper", form="under-sampled").json()["id"]
    project.progress()
    client.force_login(project.owner)
    assert project.get(f"models/{model}")["evaluation"]["basis"] == "blocks"
    assert "5分割交差検証" in client.get(f"/projects/{project.id}/models/{model}/").text


def test_one_class_gets_a_plain_message():
    project = ApiProject(votes=1, block_sizes=[20]).start()
    project.people(1)[0].label_all(OTHER)
    for endpoint in ("models", "experiments"):
        assert "0 with 感情・批評 / 要望 and 20 without" in project.post(endpoint).json()["error"]


def test_next_months_file_comes_back_labelled_and_leaves_the_pool_alone(project):
    content = "番号,感想\n001,ベンチを増やしてほしい\n002,駅に着いた\n002,駅に着いた\n".encode("cp932")
    failed = project.finished(project.send(content, "11月.csv", f"{project.model}/files"))
    assert "no column “text”" in failed["error"]
    job = project.finished(project.send(content, "11月.csv", f"{project.model}/files", text_column="感想"))
    rows = list(csv.reader(download(project, job["id"]).decode("utf-8-sig").splitlines()))
    assert [(row[0], row[2]) for row in rows[1:]] == [("001", "true"), ("002", "false"), ("002", "false")]
    assert (job["result"]["name"], Post.objects.count()) == ("11月-labelled.csv", 420)


def test_deleting_a_model_removes_its_file_and_its_labelled_files(
    project, django_capture_on_commit_callbacks
):
    before = set((settings.MEDIA_ROOT / "outputs").iterdir())
    project.finished(project.send(b"text\nhello\n", "a.csv", f"{project.model}/files"))
    with django_capture_on_commit_callbacks(execute=True):
        assert project.client.delete(f"{project.path}/{project.model}/").status_code == 204
    assert project.get("models") == []
    assert len(set((settings.MEDIA_ROOT / "outputs").iterdir()) ^ before) == 1


def test_a_manager_runs_the_experiments(project):
    report = download(project, project.finished(project.post("experiments"))["id"]).decode()
    assert "The blocks really drawn" in report
    resampled = float(re.search(r"([\d.]+)%", report.partition("<ul")[2])[1]) / 100
    assert resampled == pytest.approx(project.progress()["prevalence"]["value"], abs=0.02)
    assert "random evaluation sample: 60 posts" in report


def test_a_mistake_on_a_seed_example_names_no_item(client):
    project = ApiProject()
    rows = posts_for("adaptive", 40)
    rows[0]["labels"] = FEELING if rows[0]["labels"] == OTHER else OTHER
    project.upload(jsonl(rows), use="seeds")
    project.upload(demo_file())
    model = project.post("models")
    mistakes = project.finished(model)["result"]["evaluation"]["mistakes"]
    assert {mistake["item"] for mistake in mistakes} == {None}
    client.force_login(project.owner)
    assert client.get(f"/projects/{project.id}/models/{model.json()['id']}/").status_code == 200

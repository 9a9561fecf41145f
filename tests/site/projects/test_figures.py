"""Each figure says no more than the labels behind it."""

import io
import json
import zipfile

import pytest

from annotation_site.models import Item, TrainedModel
from tests.support.api import ApiProject, demo_project, run_jobs
from tests.support.posts import FEELING, OTHER, demo_file, invented_posts, jsonl


def invented(count, share, seed=0):
    """The file, and the right labels of each text."""
    texts, labels = invented_posts(count, {FEELING[0]: ("親切", share)}, seed)
    return jsonl({"text": text} for text in texts), dict(zip(texts, labels, strict=True))


def sample_share(project, truth):
    rows = [
        row for row in project.export("labels") if row["stratum"] == "evaluation" and row["text"] in truth
    ]
    return sum(row["rare"] for row in rows) / len(rows)


def dashboard(client, project):
    client.force_login(project.owner)
    client.cookies["pssa_language"] = "en"
    return client.get(f"/projects/{project.id}/").text


def archive(project, name):
    return zipfile.ZipFile(io.BytesIO(project.client.get(f"{project.path}/export/{name}").getvalue()))


def test_a_later_upload_is_not_measured_at_first_and_then_counts_by_its_size(client):
    (small, rich), (large, poor) = invented(200, 0.5), invented(2000, 0.05, seed=1)
    project = ApiProject(budget=100)
    project.upload(small)
    before = project.start(posts=0).label_truly(rich).progress()
    project.upload(large)
    added = project.progress()
    assert (added["measured"], added["unmeasured"]) == (200, 2000)
    assert (added["prevalence"], added["gain"]) == (before["prevalence"], before["gain"])
    page = dashboard(client, project)
    assert all(text in page for text in ("Opinions in the 200 posts measured", "not measured yet: 2,000"))
    assert "Opinions in the pool" not in page

    project.change(budget=120)
    project.post("resume")
    after = project.label_truly(rich | poor).progress()
    weighted = (200 * sample_share(project, rich) + 2000 * sample_share(project, poor)) / 2200
    assert (after["unmeasured"], after["prevalence"]["value"]) == (0, pytest.approx(weighted))


@pytest.mark.parametrize(("positives", "is_too_early"), [(1, True), (4, True), (5, False)])
def test_the_gain_waits_for_five_positives_and_never_saves_more_than_the_pool(
    client, positives, is_too_early
):
    project = ApiProject(budget=400, block_sizes=[60]).start(posts=3000)
    sample = list(Item.objects.filter(block=None))
    for item in Item.objects.all():
        labels = OTHER if item in sample[positives:] else FEELING
        project.post(f"review/{item.pk}", labels=labels)
    progress = project.progress()
    assert progress["prevalence"]["value"] == pytest.approx(max(positives / 100, (60 + positives) / 3000))
    assert ("Too early" in dashboard(client, project).partition('id="gain"')[2][:150]) == is_too_early
    if is_too_early:
        assert progress["gain"] is progress["labels_saved"] is None
    else:
        assert progress["gain_interval"]["low"] < progress["gain"] == pytest.approx(20)
        assert progress["labels_saved"] == 60 * 20 - 60
        assert progress["labels_saved_interval"]["high"] == 3000 - len(sample) - 60


def test_the_list_of_models_gives_an_interval_or_says_too_early(client):
    for evaluation_size, is_too_early in ((12, True), (100, False)):
        project = demo_project(budget=100, evaluation_size=evaluation_size)
        project.finished(project.post("models"))
        client.force_login(project.owner)
        client.cookies["pssa_language"] = "en"
        page = client.get(f"/projects/{project.id}/models/").text
        f1 = project.get("models")[0]["evaluation"]["metrics"]["f1"]
        assert ("too early" in page.lower()) == is_too_early
        assert all(f"{figure:.3f}" in page for figure in f1) != is_too_early


def test_agreement_is_of_the_first_round_alone():
    project = ApiProject(block_sizes=[30], quality_checks=False).start()
    first, second, *others = project.people(4)
    first.label(lambda text: FEELING if "高い" in text else OTHER, 40)
    second.label(lambda text: FEELING if "高い" in text or text.startswith("1") else OTHER, 40)
    answers = project.export("answers")
    by_post = {row["id"]: [] for row in answers}
    for row in answers:
        by_post[row["id"]].append(int(row["labels"] == FEELING))
    yes, count = sum(map(sum, by_post.values())), len(answers)
    splits = sum(one != other for one, other in by_post.values())
    expected = 1 - (count - 1) * splits / (yes * (count - yes))
    for person in others:
        person.label_all(OTHER)
    assert len(project.export("answers")) > len(answers)
    assert 0 < project.get("agreement")[0]["rare"] == pytest.approx(expected)


def test_hashtag_variants_of_evaluation_posts_are_not_trained_on():
    bodies, labels = invented_posts(120, {FEELING[0]: ("親切", 0.4)})
    truth = {
        f"{body} #{tag}": own
        for body, own in zip(bodies, labels, strict=True)
        for tag in ("拡散希望", "今日の出来事を振り返る", "PR")
    }
    project = ApiProject(budget=200)
    project.upload(jsonl({"text": text} for text in truth))
    project.start(posts=0).label_truly(truth).finished(project.post("models"))
    rows = project.export("labels")
    tested = {row["text"].split()[0] for row in rows if row["stratum"] == "evaluation"}
    twins = sum(row["text"].split()[0] in tested for row in rows if row["block"])
    model = project.get(f"models/{TrainedModel.objects.get().pk}")
    assert 0 < twins <= model["left_out"] == 200 - model["record"]["posts"]

    splits = archive(project, "huggingface.zip")
    [train] = (name for name in splits.namelist() if name.endswith("train.jsonl"))
    trained_on = {json.loads(line)["text"].split()[0] for line in splits.read(train).splitlines()}
    assert trained_on
    assert trained_on.isdisjoint(tested)


@pytest.mark.parametrize("template", ["adaptive", "paper"])
def test_no_block_is_planned_that_the_pool_cannot_fill(client, template):
    project = ApiProject(template=template)
    project.upload(demo_file())
    project.start(posts=0)
    client.force_login(project.owner)
    context = client.get(f"/projects/{project.id}/").context
    assert Item.objects.count() + context["progress"].planned == 420
    assert len(context["chart"].columns) == 1 + len(context["progress"].sizes_to_come)


def test_the_data_card_counts_the_posts_for_each_number_of_answers():
    project = ApiProject(template="paper", block_sizes=[4, 6], evaluation_size=0).start()
    people = project.people(3)
    for person in people:
        person.label_all(OTHER)
    project.change(votes=3)
    run_jobs()
    for person in people:
        person.label_all(OTHER)
    release = archive(project, "release.zip")
    [card] = (name for name in release.namelist() if name.endswith("README.md"))
    assert "2 each for 4 posts; 3 each for 6 posts" in release.read(card).decode()


def test_a_pool_that_is_labelled_whole_needs_no_estimate():
    content, truth = invented(160, 0.4)
    project = ApiProject(template="paper")
    project.upload(content)
    progress = project.start(posts=0).label_truly(truth).progress()
    counted = sum(labels != OTHER for labels in truth.values()) / 160
    assert list(progress["prevalence"].values()) == [counted] * 3
    assert (progress["gain"], progress["labels_saved"]) == (pytest.approx(1), 0)


def test_the_forecast_starts_anew_after_a_large_upload():
    (first, poor), (second, rich) = invented(400, 0.05), invented(1400, 0.85, seed=1)
    project = ApiProject(budget=400, votes=1)
    project.upload(first)
    [person] = project.start(posts=0).people(1)
    while project.progress()["labelled"] < 60:
        person.label_what_is_open(poor)
    assert project.progress()["reachable"] == "unlikely"
    project.upload(second)
    verdicts = []
    while (progress := project.progress())["state"] == "running":
        verdicts.append(progress["reachable"])
        person.label_what_is_open(poor | rich)
    assert (verdicts[0], verdicts[-1], progress["reason"]) == (None, "likely", "target_reached")
    assert "unlikely" not in verdicts


def test_the_smallest_of_many_domains_share_a_row(client):
    texts, _ = invented_posts(60, {})
    project = ApiProject(template="paper", block_sizes=[30])
    project.upload(jsonl({"text": text, "domain": str(number)} for number, text in enumerate(texts)))
    project.start(posts=0).label_truly(dict.fromkeys(texts, FEELING))
    table = dashboard(client, project).partition('id="domains"')[2].partition("</table>")[0]
    assert (table.count("1 / 1<"), "10 other domains" in table, "10 / 10" in table) == (20, True, True)

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from pssa_core.errors import InputError
from pssa_core.experiments.clusters import cluster_under_sample
from pssa_core.experiments.results import Cell, Measurement, Results
from pssa_core.learning.evaluation import evaluate
from pssa_core.learning.examples import having
from pssa_core.learning.kinds import Form, Kind
from pssa_core.learning.metrics import measure, precision_recall_curve
from pssa_core.learning.model import load_model, train_model
from pssa_core.learning.train_and_test import train_and_test
from pssa_core.learning.training import Task
from pssa_core.pool import Pool
from tests.support.posts import BOTH, REQUEST, demo_examples, demo_pool

TRAIN, TEST = demo_examples()[:300], demo_examples()[300:]
TEXTS = [example.text for example in TEST]
TASK = Task(TRAIN, BOTH, seed=7)


def saved(model):
    model.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def test_the_metrics_reproduce_the_papers_row():
    truth, called = (
        np.repeat(cells, [42, 6, 81, 537]).astype(bool) for cells in ([1, 0, 1, 0], [1, 1, 0, 0])
    )
    metrics = measure(truth, called)
    estimates = [metrics.accuracy, metrics.precision, metrics.recall, metrics.f1]
    assert [round(each.value, 4) for each in estimates] == [0.8694, 0.8750, 0.3415, 0.4912]
    assert all(low < value < high for value, low, high in estimates)
    assert metrics.confusion == {"tp": 42, "fp": 6, "fn": 81, "tn": 537}


def test_weights_count_as_so_many_posts():
    truth, scores, weights = np.array([True, False, True]), np.array([0.9, 0.8, 0.1]), np.array([1.0, 3, 1])
    assert measure(truth, scores >= 0.5, weights).precision.value == 0.25
    assert precision_recall_curve(truth, scores, weights) == [(0.5, 1), (1, 0.4)]
    assert measure(truth, scores > 1).precision is None


@pytest.mark.parametrize(("kind", "form"), [(Kind.FAST, Form.NORMAL), *((Kind.PAPER, form) for form in Form)])
def test_every_model_learns_repeats_and_survives_saving(kind, form):
    task = replace(TASK, form=form)
    model = train_model(task, kind)
    scores, rare = model.scores(TEXTS), having(TEST, BOTH)
    assert (scores[rare, None] > scores[~rare]).mean() > 0.75
    loaded = load_model(saved(model))
    assert loaded.scores(TEXTS).tolist() == scores.tolist() == train_model(task, kind).scores(TEXTS).tolist()
    assert (loaded.record["seed"], loaded.record["posts"]) == (7, 300)
    assert "scikit-learn" in loaded.record["versions"]
    assert [each.positive for each in loaded.predict(["", "\0", " "])] == [False] * 3
    assert list(loaded.predict([])) == []


@pytest.mark.parametrize("kind", sorted(set(Kind) - {Kind.BERT}))
def test_a_model_that_has_been_used_can_be_sent_to_another_worker(kind):
    model = train_model(TASK, kind)
    scores = model.scores(TEXTS).tolist()
    assert pickle.loads(pickle.dumps(model)).scores(TEXTS).tolist() == scores


def test_the_papers_model_decides_as_scikit_learns_default_svc():
    model = train_model(replace(TASK, form=Form.COST_SENSITIVE), Kind.PAPER)
    vectors, tested = (
        model.classifier.projection.vectors(task.corpus()) for task in (TASK, Task(TEST, BOTH))
    )
    machine = SVC(class_weight="balanced").fit(vectors, TASK.classes())
    assert (model.scores(TEXTS) >= 0.5).tolist() == machine.predict(tested).tolist()
    assert not {"を", "。"} & set(model.classifier.projection.vocabulary)


def test_fast_tells_the_labels_apart():
    request, other = train_model(TASK).predict(["ベンチを増やしてほしい", "駅に着いた"])
    assert (request.labels, other.labels, other.positive) == (REQUEST, [], False)


def test_the_threshold_suits_the_pool_and_not_the_enriched_sample():
    rare = having(TRAIN, BOTH)
    examples = [each for at, each in enumerate(TRAIN) if rare[at] or at % 4 == 0]
    weighted = [each if having([each], BOTH)[0] else replace(each, probability=0.05) for each in examples]
    plain, suited = (
        (train_model(Task(own, BOTH)).scores(TEXTS) >= 0.5).sum() for own in (examples, weighted)
    )
    assert suited < 0.8 * plain


def test_test_posts_in_the_pool_change_nothing():
    with_them = train_model(replace(TASK, pool=demo_pool(), unseen=set(TEXTS[:60])))
    without = train_model(replace(TASK, pool=Pool.of([each.text for each in TRAIN] + TEXTS[60:])))
    assert with_them.scores(TEXTS) == pytest.approx(without.scores(TEXTS))


@pytest.mark.parametrize("sample", [TEST, []])
def test_no_model_in_an_evaluation_is_trained_on_what_it_scores(sample):
    task = replace(TASK, examples=[replace(each, block=at // 100) for at, each in enumerate(TRAIN)])

    class Watched:
        def __init__(self, own):
            self.seen, self.model = {each.text for each in own.examples}, train_model(own)

        def scores(self, texts):
            assert self.seen.isdisjoint(texts)
            return self.model.scores(texts)

    result = evaluate(train_model(task), task, sample, Watched)
    assert result.basis == ("sample" if sample else "blocks")
    assert sum(result.metrics.confusion.values()) == len(sample or TRAIN)
    assert [step.posts for step in result.learning] == [100, 200, 300]
    assert result.metrics.f1.value > 0.6
    assert all(mistake.positive != (mistake.score >= 0.5) for mistake in result.mistakes)


def test_a_mistake_points_at_its_example_although_others_were_left_out():
    task = replace(TASK, examples=TRAIN[:120], unseen={each.text for each in TRAIN[:20]})
    outcome = train_and_test(task, [], Kind.FAST)
    assert outcome.left_out >= 20
    mistakes, rare = outcome.evaluation.mistakes, having(task.examples, BOTH)
    assert len(mistakes) > 5
    assert all(mistake.example >= 20 and rare[mistake.example] == mistake.positive for mistake in mistakes)


@pytest.mark.parametrize("examples", [[], TRAIN[:3], [each for each in TRAIN if each.labels == REQUEST]])
def test_too_few_labels_or_one_class_gets_a_plain_message(examples):
    with pytest.raises(InputError, match="too few labelled posts"):
        train_model(Task(examples, BOTH))


def test_loading_runs_no_code_and_refuses_damage(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.savez(inside := io.BytesIO(), json=np.array([Trap()], object))
    np.save(bare := io.BytesIO(), np.zeros(3))
    whole = saved(train_model(TASK)).getvalue()
    for content in (
        pickle.dumps(Trap()),
        inside.getvalue(),
        bare.getvalue(),
        b"",
        whole[:-100],
        whole[:900] + whole[999:],
    ):
        with pytest.raises(InputError, match="not a PSSA model"):
            load_model(io.BytesIO(content))
    assert not (tmp_path / "ran").exists()


def test_cluster_under_sampling_takes_evenly_from_the_larger_class():
    vectors = np.repeat([[0.0], [10], [5]], [90, 10, 8], axis=0)
    rows = cluster_under_sample(vectors, vectors[:, 0] == 5, seed=0, clusters=2)
    assert sorted(vectors[rows, 0]) == [0] * 4 + [5] * 8 + [10] * 4


@pytest.mark.parametrize(
    ("ratios", "verdict"),
    [
        ([0.4, 0.41, 0.42], "holds"),
        ([0.2, 0.21, 0.22], "reversed"),
        ([0.2, 0.45, 0.33], "unclear"),
        ([0.9], "untested"),
        ([0.9, 0.9], "untested"),
        ([], "untested"),
    ],
)
def test_a_finding_holds_only_beyond_the_seeds_noise(ratios, verdict):
    measurements = [
        Measurement(Cell("1", arm, "all"), seed, {"ratio": value})
        for seed, ratio in enumerate(ratios)
        for arm, value in (("paper", ratio), ("random", 0.3))
    ]
    assert Results(measurements, {}).findings()[0].verdict == verdict


def test_a_finding_does_not_rest_on_a_part_of_its_rows():
    forms = {"normal": {}, "cost-sensitive": {"f1": 0.9}}
    measurements = [
        Measurement(Cell("2-1", arm, "all", form), seed, figures if arm == "paper" else {"f1": 0.1})
        for seed in range(5)
        for arm in ("paper", "random")
        for form, figures in forms.items()
    ]
    assert {finding.verdict for finding in Results(measurements, {}).findings()} == {"untested"}

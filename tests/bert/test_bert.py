"""With the default encoder, which is downloaded on the first run."""

import io

import numpy as np
import pytest
from django.conf import settings

from annotation_site.jobs import lifecycle
from annotation_site.jobs.runner import run_job
from annotation_site.models import Encoding, Item, Job
from annotation_site.storage.vectors import site_vectors
from pssa_core.learning.model import load_model
from tests.released.scoring import assert_scores_as_released
from tests.support.api import ApiProject, run_jobs
from tests.support.pages import open_every_page_in_every_state
from tests.support.posts import demo_file, invented_posts, jsonl


def test_a_fine_tuned_encoder_draws_a_block(client):
    texts, _ = invented_posts(400, {"x": ("親切", 0.3)})
    project = ApiProject(template="bert", block_sizes=[20], seed=1)
    project.upload(jsonl({"text": text} for text in texts))
    project.post("start")
    assert project.client.delete(f"/api/jobs/{Job.objects.get(kind='imitate').pk}/").status_code == 204
    assert (project.progress()["blocks"], project.problems()[0]) == ([], "draw_failed")
    project.post("retry")
    run_jobs()
    job = Job.objects.get(kind="imitate")
    assert job.state == "done", job.error
    report = job.result
    assert (report["tested_on"], report["trained_on"]) == (80, 320)
    assert report["metrics"]["f1"][0] > 0.9
    assert ["親切" in item.post.text for item in Item.objects.exclude(block=None).order_by("stratum")] == [
        True
    ] * 14 + [False] * 6
    client.force_login(project.owner)
    assert "学習に使っていない80件" in client.get(f"/projects/{project.id}/plan/").text


def test_eight_bit_vectors_match_those_of_the_gpus_code():
    from pssa_core.bert import encoding, pretrained

    texts = ["値段が高すぎる", "料金が高い", "朝いちばんの電車で駅に着いた"]
    tokenizer, vectors = pretrained.load_tokenizer(settings.ENCODER), site_vectors(None).vectors(texts)
    mean = encoding.Mean(pretrained.load_network(settings.ENCODER)).to(pretrained.DEVICE)
    exact = encoding.in_batches(mean, tokenizer(texts)["input_ids"], tokenizer.pad_token_id)
    assert (exact * vectors).sum(axis=1).min() > 0.95 * np.linalg.norm(vectors[0])
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_a_released_model_scores_as_it_did(tmp_path):
    # The 8-bit encoder rounds differently on each kind of processor.
    assert_scores_as_released("bert", tmp_path, tolerance=0.03)


def test_each_post_is_encoded_once_even_across_a_restart(monkeypatch):
    from pssa_core.bert.encoding import Encoder

    encoded, encode = [], Encoder.encode

    def counting(self, texts):
        if len(encoded) == 200 and Job.objects.get(kind="encode").attempt == 1:
            lifecycle.restart(Job.objects.get(kind="encode"))
            raise lifecycle.Superseded
        encoded.extend(texts)
        return encode(self, texts)

    monkeypatch.setattr(Encoder, "encode", counting)
    project = ApiProject(budget=60, votes=1, seed=1)
    project.upload(demo_file())
    project.change(use_encoder=True)
    run_job(Job.objects.get(kind="encode").pk)
    assert Encoding.objects.count() == 200
    project.start(posts=0).label_truly()
    job = project.finished(project.post("models", kind="bert"))
    assert len(encoded) == Encoding.objects.count() == 420
    assert project.progress()["ratio"] >= 0.5

    file = io.BytesIO(project.client.get(f"/api/jobs/{job['id']}/file/").getvalue())
    model, texts = (
        load_model(file, open_encoder=lambda name: site_vectors(None, name)),
        ["ベンチを増やしてほしい", "駅に着いた"],
    )
    results = project.post(f"models/{project.get('models')[0]['id']}/score", texts=texts).json()["results"]
    assert [each["score"] for each in results] == pytest.approx([each.score for each in model.predict(texts)])
    assert ([each["positive"] for each in results], model.record["encoder"]) == (
        [True, False],
        settings.ENCODER,
    )


def test_a_missing_encoder_gets_a_plain_message(settings, tmp_path):
    settings.ENCODER = str(tmp_path)
    project = ApiProject(template="bert", block_sizes=[5]).start()
    assert "could not be loaded" in project.progress()["problems"][0]["message"]


@pytest.fixture
def tiny_encoder(tmp_path):
    """It knows nothing, and is fine-tuned in a moment."""
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(demo_file().decode()))]
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(tmp_path)
    return str(tmp_path)


def test_every_page_opens_in_every_state(client, settings, tiny_encoder):
    settings.ENCODER = tiny_encoder
    open_every_page_in_every_state(client, "bert")

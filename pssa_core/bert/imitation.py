"""The BERT paper's prefilter: an encoder fine-tuned on a dictionary's decisions.

A post's score is that of its best token. Tokens inside a dictionary match are taught as such, which needs
far fewer posts than their decisions alone would.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

from pssa_core.bert import pretrained
from pssa_core.prefilters import RuleFilter

# On a processor, the lower layers alone: they hold what a dictionary's words need, at a fraction of the cost.
LAYERS = None if pretrained.DEVICE == "cuda" else 2
_FEWEST_SEEN = 6000  # posts, counting repeats
_MOST_EPOCHS = 20
_BATCH = 32
_RATE = 4e-4 if LAYERS else 4e-5
_RATE_OF_WORDS = 5 * _RATE  # Each word is seen seldom.
_MAX_TOKENS = 256
_FIRST_SPREAD = 0.05  # of the head's random weights
_FIRST_LOGIT = -4  # Few tokens end a match.
_LOGIT_OF_PADDING = -30


def epochs(posts: int) -> int:
    return min(_MOST_EPOCHS, math.ceil(_FEWEST_SEEN / posts))


def _share_of_rate(done: float) -> float:
    """The learning rate rises over the first twentieth of the training, and then falls to zero."""
    return min(20 * done + 0.01, 1 - done)


class Imitation:
    def __init__(self, encoder: str, seed: int) -> None:
        self._generator = np.random.default_rng(seed)
        self._tokenizer = pretrained.load_tokenizer(encoder)
        config = pretrained.load_config(encoder)
        if LAYERS:
            config.num_hidden_layers = min(config.num_hidden_layers, LAYERS)
        network = pretrained.load_network(encoder, config=config, ignore_mismatched_sizes=True)
        self._network = network.to(pretrained.DEVICE)
        self._head = torch.nn.Linear(config.hidden_size, 1, device=pretrained.DEVICE)
        first_weights = self._generator.normal(0, _FIRST_SPREAD, config.hidden_size)
        self._head.weight.data[0] = torch.from_numpy(first_weights)
        torch.nn.init.constant_(self._head.bias, _FIRST_LOGIT)

    def fit(self, texts: Sequence[str], teacher: RuleFilter, report: Callable[[float], None]) -> None:
        tokens = self._tokens(texts)
        marks = self._marks(texts, teacher)
        batches = pretrained.by_length(tokens, _BATCH) * epochs(len(texts))
        words = self._network.get_input_embeddings()
        words.sparse = True  # Updating a quarter of a million rows would take most of each step.
        parameters = [*self._network.parameters(), *self._head.parameters()]
        dense_parameters = [each for each in parameters if each is not words.weight]
        optimizers = [
            torch.optim.AdamW(dense_parameters, _RATE, fused=True),
            torch.optim.SparseAdam([words.weight], _RATE_OF_WORDS),
        ]
        for step, at in enumerate(self._generator.permutation(len(batches)).tolist()):
            done = step / len(batches)
            rows = batches[at]
            self._loss([tokens[row] for row in rows], [marks[row] for row in rows]).backward()
            torch.nn.utils.clip_grad_norm_(dense_parameters, 1)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * _share_of_rate(done)
                optimizer.step()
                optimizer.zero_grad()
            report(done)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        tokens = self._tokens(texts)
        scores = np.zeros(len(texts))
        with torch.inference_mode():
            for batch in pretrained.by_length(tokens, _BATCH):
                logits = self._logits([tokens[at] for at in batch])
                scores[batch] = logits.amax(1).sigmoid().cpu().numpy()
        return scores

    def _loss(self, tokens: list[list[int]], marks: list[list[float]]) -> Any:
        logits = self._logits(tokens)
        wanted = pretrained.padded(marks, 0.0)
        by_token = loss_of(logits, wanted, reduction="sum") / len(logits)
        by_post = loss_of(logits.amax(1), wanted.amax(1))
        return by_post + by_token

    def _logits(self, tokens: list[list[int]]) -> Any:
        ids = pretrained.padded(tokens, self._tokenizer.pad_token_id)
        mask = ids != self._tokenizer.pad_token_id
        with pretrained.half_precision():
            states = self._network(input_ids=ids, attention_mask=mask.long())[0]
        return self._head(states.float())[..., 0].masked_fill(~mask, _LOGIT_OF_PADDING)

    def _tokens(self, texts: Sequence[str]) -> Any:
        return self._tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"]

    def _marks(self, texts: Sequence[str], teacher: RuleFilter) -> list[list[float]]:
        """Return a 1 for each token in which a match ends, and a 0 for each other one."""
        marks = [[0.0] * len(tokens) for tokens in self._tokens(texts)]
        matches = teacher.matches(texts)
        if not matches:
            return marks
        # Tokens are counted in the text up to there, since the paper's tokenizer gives no offsets.
        openings = self._tokens([texts[match.text][: match.end] for match in matches])
        for match, opening in zip(matches, openings, strict=True):
            closing_token = min(len(opening), len(marks[match.text])) - 1
            marks[match.text][max(0, closing_token - 1)] = 1.0
        return marks

"""The BERT paper's prefilter: an encoder fine-tuned on a dictionary's decisions.

A post's score is that of its best token. Tokens inside a dictionary match are taught as such, which needs
far fewer posts than their decisions alone would.
"""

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
_BATCH, _RATE = 32, 4e-4 if LAYERS else 4e-5
_MAX_TOKENS = 256


def epochs(posts: int) -> int:
    return min(20, -(-_FEWEST_SEEN // posts))


class Imitation:
    def __init__(self, encoder: str, seed: int) -> None:
        self._generator = np.random.default_rng(seed)
        self._tokenizer = pretrained.load_tokenizer(encoder)
        config = pretrained.load_config(encoder)
        config.num_hidden_layers = min(config.num_hidden_layers, LAYERS or config.num_hidden_layers)
        self._network = pretrained.load_network(encoder, config=config, ignore_mismatched_sizes=True).to(
            pretrained.DEVICE
        )
        self._head = torch.nn.Linear(config.hidden_size, 1, device=pretrained.DEVICE)
        self._head.weight.data[0] = torch.from_numpy(self._generator.normal(0, 0.05, config.hidden_size))
        torch.nn.init.constant_(self._head.bias, -4)

    def fit(self, texts: Sequence[str], teacher: RuleFilter, report: Callable[[float], None]) -> None:
        tokens, marks = self._tokens(texts), self._marks(texts, teacher)
        batches = pretrained.by_length(tokens, _BATCH) * epochs(len(texts))
        words = self._network.get_input_embeddings()
        words.sparse = True  # Updating a quarter of a million rows would take most of each step.
        others = [
            each
            for each in (*self._network.parameters(), *self._head.parameters())
            if each is not words.weight
        ]
        optimizers = [
            torch.optim.AdamW(others, _RATE, fused=True),
            torch.optim.SparseAdam([words.weight], 5 * _RATE),
        ]
        for step, at in enumerate(self._generator.permutation(len(batches)).tolist()):
            done = step / len(batches)
            logits = self._logits([tokens[row] for row in batches[at]])
            wanted = pretrained.padded([marks[row] for row in batches[at]], 0.0)
            by_token = loss_of(logits, wanted, reduction="sum") / len(logits)
            (loss_of(logits.amax(1), wanted.amax(1)) + by_token).backward()
            torch.nn.utils.clip_grad_norm_(others, 1)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * min(20 * done + 0.01, 1 - done)
                optimizer.step()
                optimizer.zero_grad()
            report(done)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        tokens, scores = self._tokens(texts), np.zeros(len(texts))
        with torch.inference_mode():
            for batch in pretrained.by_length(tokens, _BATCH):
                scores[batch] = self._logits([tokens[at] for at in batch]).amax(1).sigmoid().cpu().numpy()
        return scores

    def _logits(self, tokens: list[list[int]]) -> Any:
        ids = pretrained.padded(tokens, self._tokenizer.pad_token_id)
        mask = ids != self._tokenizer.pad_token_id
        with pretrained.half_precision():
            states = self._network(input_ids=ids, attention_mask=mask.long())[0]
        return self._head(states.float())[..., 0].masked_fill(~mask, -30)

    def _tokens(self, texts: Sequence[str]) -> Any:
        return self._tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"]

    def _marks(self, texts: Sequence[str], teacher: RuleFilter) -> list[list[float]]:
        """For each token, whether a match ends in it."""
        marks, matches = [[0.0] * len(each) for each in self._tokens(texts)], teacher.matches(texts)
        # Counted from the text up to there, since the paper's tokenizer gives no offsets.
        heads = self._tokens([texts[match.text][: match.end] for match in matches]) if matches else []
        for match, head in zip(matches, heads, strict=True):
            own = marks[match.text]
            own[max(0, min(len(head), len(own)) - 2)] = 1.0
        return marks

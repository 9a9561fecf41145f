"""Encode a text as the mean of its tokens' vectors: in 8-bit ONNX on a processor, in batches on a GPU."""

import hashlib
import logging
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray

from pssa_core.bert import pretrained

_GPU_BATCH = 256
_LOG_ONLY_ERRORS = 3  # ONNX Runtime's level


class Mean(torch.nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.network(input_ids=ids, attention_mask=mask)[0]
        return torch.nn.functional.normalize((states.float() * mask[..., None]).sum(1))


class Encoder:
    def __init__(self, name: str, folder: Path) -> None:
        """`folder` keeps the 8-bit copy, which takes some seconds to make."""
        self._tokenizer = pretrained.load_tokenizer(name)
        if pretrained.DEVICE == "cpu":
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            options.log_severity_level = _LOG_ONLY_ERRORS
            path = _eight_bit_copy(name, folder)
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        else:
            self._mean = Mean(pretrained.load_network(name)).to(pretrained.DEVICE)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = self._tokenizer(list(texts), truncation=True, max_length=pretrained.MAX_TOKENS)["input_ids"]
        if pretrained.DEVICE != "cpu":
            return in_batches(self._mean, tokens, self._tokenizer.pad_token_id)
        # One text at a time needs no padding, and its 8-bit rounding does not depend on its neighbours.
        with ThreadPoolExecutor(torch.get_num_threads()) as threads:
            return np.concatenate(list(threads.map(self._encode_one, tokens)))

    def _encode_one(self, tokens: list[int]) -> Any:
        ids = np.array([tokens], np.int64)
        return self._session.run(None, {"ids": ids, "mask": np.ones_like(ids)})[0]


def in_batches(mean: Mean, tokens: list[list[int]], pad: int) -> NDArray[np.float32]:
    vectors: dict[int, Any] = {}
    for batch in pretrained.by_length(tokens, _GPU_BATCH):
        ids = pretrained.padded([tokens[at] for at in batch], pad)
        with torch.inference_mode(), pretrained.half_precision():
            means = mean(ids, (ids != pad).long())
        vectors.update(zip(batch, means.float().cpu().numpy(), strict=True))
    return np.array([vectors[at] for at in range(len(tokens))], np.float32)


def _eight_bit_copy(name: str, folder: Path) -> Path:
    """Return the file of the encoder's 8-bit copy, and make it if it is not there."""
    path = folder / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.onnx"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as work, warnings.catch_warnings(action="ignore"):
        full = Path(work, "full.onnx")
        small = Path(work, "small.onnx")
        _export(name, full)
        _quantize(full, small)
        small.replace(path)
    return path


def _export(name: str, path: Path) -> None:
    mean = Mean(pretrained.load_network(name)).eval()
    ids = torch.full((1, 8), 5)  # Any text will do for tracing the network.
    mask = torch.ones_like(ids)
    inputs = ["ids", "mask"]
    any_length = {each: {1: "tokens"} for each in inputs}
    torch.onnx.export(mean, (ids, mask), path, input_names=inputs, dynamic_axes=any_length, dynamo=False)


def _quantize(full: Path, small: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)  # It advises a step that only static quantisation needs.
    try:
        # Seven bits of each weight keep processors without VNNI from overflowing.
        quantize_dynamic(full, small, ["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)

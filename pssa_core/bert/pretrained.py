"""Load an encoder from the hub or from a folder. No code that comes with it is run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers

from pssa_core.errors import InputError, gettext_noop

MAX_TOKENS = 128
_MAX_CAUSE_LENGTH = 200
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_tokenizer(name: str) -> Any:
    return _load(transformers.AutoTokenizer, name)


def load_network(name: str, **changes: Any) -> Any:
    return _load(transformers.AutoModel, name, **changes).float().eval()


def load_config(name: str) -> Any:
    return _load(transformers.AutoConfig, name)


def half_precision() -> Any:
    """Use half precision where the hardware has it. Elsewhere it is slower than full precision."""
    native = torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE, torch.bfloat16, enabled=native)


def by_length(tokens: Sequence[Sequence[int]], size: int) -> list[list[int]]:
    """Return batches of positions whose texts are about as long, so that little of a batch is padding."""
    order: list[int] = np.argsort(list(map(len, tokens)), kind="stable").tolist()
    return [order[start : start + size] for start in range(0, len(order), size)]


def padded(rows: Sequence[Sequence[float]], filler: float) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([list(row) + [filler] * (width - len(row)) for row in rows], device=DEVICE)


def _load(kind: Any, name: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(name, trust_remote_code=False, **options)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(
            gettext_noop(
                "The encoder %(name)s could not be loaded. Check its name and the connection. %(cause)s"
            ),
            name=name,
            cause=str(error).strip().partition("\n")[0][:_MAX_CAUSE_LENGTH],
        ) from error

"""Transformer encoders, after Kanazawa and Sakurai. They need the extra `bert`."""

from importlib.util import find_spec

from pssa_core.errors import InputError, gettext_noop

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_ENCODER = "tohoku-nlp/bert-base-japanese-whole-word-masking"
NOT_INSTALLED = gettext_noop('BERT is not installed. In the PSSA folder, run: pip install ".[bert]"')


def is_installed() -> bool:
    return all(map(find_spec, ("torch", "transformers", "onnxruntime", "onnx")))


def require_installed() -> None:
    if not is_installed():
        raise InputError(NOT_INSTALLED)

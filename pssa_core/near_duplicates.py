"""Find posts that are nearly the same, such as those made from one template."""

import re
import sqlite3
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rensa import RMinHash

from pssa_core.text import URL_TOKEN

TWIN_SIMILARITY = 80  # per cent of the characters, in order
_BANDS, _ROWS = 12, 3  # finds 95% of the pairs that share 60% of their trigrams
_GRAM_LENGTH = 3
_PAIRS_AT_ONCE = 10_000_000
_BEFORE_AN_ATTACHMENT = re.compile(f"#|{URL_TOKEN}")


def resemble_any(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.bool_]:
    """Return which normalised texts are nearly the same as one of the others, with or without hashtags."""
    found = _are_similar(texts, others)
    if any(map(_BEFORE_AN_ATTACHMENT.search, (*texts, *others))):
        found |= _are_similar(list(map(_body, texts)), list(map(_body, others)))
    return found


def _body(text: str) -> str:
    """Normalising removes the space that ends a hashtag, so the longest piece stands for the body."""
    return max(_BEFORE_AN_ATTACHMENT.split(text), key=len).strip()


def _are_similar(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.bool_]:
    found = np.zeros(len(texts), bool)
    step = max(1, _PAIRS_AT_ONCE // max(1, len(others)))
    for start in range(0, len(texts), step):
        some = slice(start, start + step)
        scores = process.cdist(texts[some], others, scorer=fuzz.ratio, score_cutoff=TWIN_SIMILARITY)
        found[some] = scores.any(axis=1)
    return found


class NearDuplicates:
    """MinHash bands point to candidates, which are then compared as texts. Memory does not grow with them."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # in a temporary file, which goes with the connection
        self._database.executescript(
            "CREATE TABLE texts (id INTEGER PRIMARY KEY, text);"
            "CREATE TABLE bands (band INTEGER PRIMARY KEY, text_id)"
        )

    def is_near_duplicate(self, text: str) -> bool:
        """An exact duplicate is not one."""
        return self.original_of(text) not in (None, text)

    def original_of(self, text: str) -> str | None:
        """Return an earlier text that this one resembles. If there is none, remember this one."""
        bands = _bands_of(text)
        candidates = self._database.execute(
            "SELECT text FROM texts WHERE id IN "
            f"(SELECT text_id FROM bands WHERE band IN ({', '.join('?' * _BANDS)}))",
            bands,
        )
        for (other,) in candidates.fetchall():
            if fuzz.ratio(text, other, score_cutoff=TWIN_SIMILARITY):
                return str(other)
        self._remember(text, bands)
        return None

    def _remember(self, text: str, bands: list[int]) -> None:
        text_id = self._database.execute("INSERT INTO texts (text) VALUES (?)", [text]).lastrowid
        rows = [(band, text_id) for band in bands]
        self._database.executemany("INSERT OR IGNORE INTO bands VALUES (?, ?)", rows)


def _bands_of(text: str) -> list[int]:
    """Return hashes of which two similar texts are likely to share at least one."""
    starts = range(max(1, len(text) - _GRAM_LENGTH + 1))
    minhash = RMinHash(num_perm=_BANDS * _ROWS, seed=0)
    minhash.update([text[at : at + _GRAM_LENGTH] for at in starts])
    digest = minhash.digest()
    return [hash((at, *digest[at : at + _ROWS])) for at in range(0, len(digest), _ROWS)]

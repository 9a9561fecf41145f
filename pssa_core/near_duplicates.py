"""Find posts made from one template, in memory that does not grow with their number."""

import sqlite3

from rapidfuzz import fuzz
from rensa import RMinHash

TWIN_SIMILARITY = 80  # per cent of the characters, in order
_BANDS, _ROWS = 12, 3  # finds 95% of the pairs that share 60% of their trigrams


class NearDuplicates:
    """MinHash bands point to candidates, which are then compared as texts."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # in a temporary file, which goes with the connection
        self._database.executescript(
            "CREATE TABLE texts (id INTEGER PRIMARY KEY, text);"
            "CREATE TABLE bands (band INTEGER PRIMARY KEY, text_id)"
        )

    def original_of(self, text: str) -> str | None:
        """An earlier text that this one resembles. If there is none, this one is remembered."""
        minhash = RMinHash(num_perm=_BANDS * _ROWS, seed=0)
        minhash.update([text[at : at + 3] for at in range(max(1, len(text) - 2))])
        digest = minhash.digest()
        bands = [hash((at, *digest[at : at + _ROWS])) for at in range(0, len(digest), _ROWS)]
        candidates = self._database.execute(
            "SELECT text FROM texts WHERE id IN "
            f"(SELECT text_id FROM bands WHERE band IN ({', '.join('?' * _BANDS)}))",
            bands,
        )
        for (other,) in candidates.fetchall():
            if fuzz.ratio(text, other, score_cutoff=TWIN_SIMILARITY):
                return str(other)
        number = self._database.execute("INSERT INTO texts (text) VALUES (?)", [text]).lastrowid
        self._database.executemany(
            "INSERT OR IGNORE INTO bands VALUES (?, ?)", [(band, number) for band in bands]
        )
        return None

"""An encoder's vectors as features. Each text is encoded once, and kept in a store."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from pssa_core.bert import require_installed
from pssa_core.text import digest_of

SAVED_AT_ONCE = 200
_WEIGHT = 1.0  # of a vector, beside n-grams that have a length of one together


class Store(Protocol):
    def get(self, digests: Sequence[int]) -> dict[int, bytes]: ...

    def put(self, vectors: dict[int, bytes]) -> None: ...


class FileStore:
    def __init__(self, encoder: str, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = folder / f"vectors-{digest_of(encoder) % 2**64:x}.sqlite3"
        self._run("CREATE TABLE IF NOT EXISTS vectors (digest INTEGER PRIMARY KEY, vector)")

    def get(self, digests: Sequence[int]) -> dict[int, bytes]:
        return dict(self._run(f"SELECT * FROM vectors WHERE digest IN ({','.join(map(str, digests))})"))

    def put(self, vectors: dict[int, bytes]) -> None:
        values = [value for pair in vectors.items() for value in pair]
        self._run(f"INSERT OR IGNORE INTO vectors VALUES {','.join(['(?, ?)'] * len(vectors))}", values)

    def _run(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            return database.execute(sql, values).fetchall()


class Vectors:
    def __init__(self, encoder: str, store: Store | None = None, folder: Path | None = None) -> None:
        """`encoder` is a hub name or a folder. Without a store, nothing is kept."""
        require_installed()
        self.encoder, self._store, self._folder = (
            encoder,
            store,
            folder or user_cache_path("pssa", appauthor=False),
        )

    def vectors(self, corpus: Sequence[str]) -> NDArray[np.float32]:
        digests = list(map(digest_of, corpus))
        known = self._store.get(digests) if self._store else {}
        missing = list(
            {
                digest: text for digest, text in zip(digests, corpus, strict=True) if digest not in known
            }.items()
        )
        for start in range(0, len(missing), SAVED_AT_ONCE):
            some = dict(missing[start : start + SAVED_AT_ONCE])
            encoded = _encoder(self.encoder, self._folder).encode(list(some.values()))
            fresh = dict(zip(some, map(np.ndarray.tobytes, encoded.astype(np.float16)), strict=True))
            if self._store:
                self._store.put(fresh)
            known |= fresh
        joined = np.frombuffer(b"".join(map(known.__getitem__, digests)), np.float16)
        return joined.reshape(len(digests), -1).astype(np.float32) * np.float32(_WEIGHT)

    def stored(self) -> dict[str, Any]:
        return {"encoder": self.encoder}


@lru_cache(maxsize=1)
def _encoder(name: str, folder: Path) -> Any:
    from pssa_core.bert.encoding import Encoder  # torch takes seconds, and stored vectors do not need it.

    return Encoder(name, folder)

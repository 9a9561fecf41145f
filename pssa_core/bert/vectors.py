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
_LOCK_SECONDS = 60  # Another command may be writing.


class Store(Protocol):
    def get(self, digests: Sequence[int]) -> dict[int, bytes]: ...

    def put(self, vectors: dict[int, bytes]) -> None: ...


class FileStore:
    def __init__(self, encoder: str, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = folder / f"vectors-{digest_of(encoder) % 2**64:x}.sqlite3"
        self._run("CREATE TABLE IF NOT EXISTS vectors (digest INTEGER PRIMARY KEY, vector)")

    def get(self, digests: Sequence[int]) -> dict[int, bytes]:
        wanted = ",".join(map(str, digests))
        return dict(self._run(f"SELECT * FROM vectors WHERE digest IN ({wanted})"))

    def put(self, vectors: dict[int, bytes]) -> None:
        values = [value for pair in vectors.items() for value in pair]
        rows = ",".join(["(?, ?)"] * len(vectors))
        self._run(f"INSERT OR IGNORE INTO vectors VALUES {rows}", values)

    def _run(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS)) as database, database:
            return database.execute(sql, values).fetchall()


class Vectors:
    def __init__(self, encoder: str, store: Store | None = None, folder: Path | None = None) -> None:
        """`encoder` is a hub name or a folder. Without a store, nothing is kept."""
        require_installed()
        self.encoder = encoder
        self._store = store
        self._folder = folder or user_cache_path("pssa", appauthor=False)

    def vectors(self, corpus: Sequence[str]) -> NDArray[np.float32]:
        digests = list(map(digest_of, corpus))
        known = self._store.get(digests) if self._store else {}
        text_of = dict(zip(digests, corpus, strict=True))
        missing = [digest for digest in text_of if digest not in known]
        for start in range(0, len(missing), SAVED_AT_ONCE):
            batch = missing[start : start + SAVED_AT_ONCE]
            encoded = self._encode([text_of[digest] for digest in batch])
            fresh = dict(zip(batch, encoded, strict=True))
            if self._store:
                self._store.put(fresh)
            known |= fresh
        joined = np.frombuffer(b"".join(map(known.__getitem__, digests)), np.float16)
        return joined.reshape(len(digests), -1).astype(np.float32)

    def _encode(self, texts: list[str]) -> list[bytes]:
        """Return the vectors as they are stored, in half precision."""
        vectors = _encoder(self.encoder, self._folder).encode(texts)
        return [vector.tobytes() for vector in vectors.astype(np.float16)]

    def stored(self) -> dict[str, Any]:
        return {"encoder": self.encoder}


@lru_cache(maxsize=1)
def _encoder(name: str, folder: Path) -> Any:
    from pssa_core.bert.encoding import Encoder  # torch takes seconds, and stored vectors do not need it.

    return Encoder(name, folder)

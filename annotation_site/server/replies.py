"""A reply on its way from Django's thread to the event loop. A slow reader never holds the thread."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from annotation_site.server.threads import Threads

_PIECE_BYTES = 256 << 10


class Reply:
    """Django writes it in a thread. What the reader has not taken yet waits in a temporary file."""

    def __init__(self, threads: Threads) -> None:
        self.status = ""
        self.headers: list[tuple[str, str]] = []
        self._threads = threads
        self._changed = asyncio.Event()
        self._lock = threading.Lock()
        self._last_piece = b""
        self._file: Any = None
        self._backlog: SpooledTemporaryFile[bytes] | None = None
        self._taken = 0
        self._is_abandoned = False

    def start(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        self._writing = self._threads.run(lambda: self._write(application, environ))
        self._writing.add_done_callback(lambda _: self._changed.set())

    async def next_piece(self) -> bytes:
        """Return nothing at the end. The status and the headers are known once this has returned."""
        while True:
            self._changed.clear()
            has_ended = self._writing.done()
            if piece := self._take_backlog():
                return piece
            if has_ended:
                self._writing.result()  # A reply that broke off must not look complete.
                piece, self._last_piece = self._last_piece, b""
                return piece or (self._file.read(_PIECE_BYTES) if self._file else b"")
            await self._changed.wait()

    async def close(self) -> None:
        """Stop the thread, if it is still writing, and wait for it."""
        self._is_abandoned = True
        with suppress(Exception):  # Its reader has been told of it, or has left.
            await self._writing
        for file in filter(None, (self._backlog, self._file)):
            with suppress(OSError):  # Closing writes, and the disk may be full.
                file.close()

    def _write(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        body: Any = application(environ, self._start_response)
        if isinstance(body, FileWrapper) and not self._is_small():
            self._file = body.filelike  # It is on the disk already, so it needs no copy.
            return
        try:
            if self._is_small():
                self._last_piece = b"".join(body)
            else:
                self._stream(body)
        finally:
            body.close()

    def _start_response(
        self, status: str, headers: list[tuple[str, str]], exc_info: object = None
    ) -> Callable[[bytes], None]:
        self.status = status
        self.headers = headers
        return self._add_to_backlog

    def _is_small(self) -> bool:
        return any(name == "Content-Length" and int(value) <= _PIECE_BYTES for name, value in self.headers)

    def _stream(self, pieces: Iterable[bytes]) -> None:
        """An export may come a row at a time, which is too little to wake the event loop for."""
        gathered = bytearray()
        for piece in pieces:
            if self._is_abandoned:
                return
            gathered += piece
            if len(gathered) >= _PIECE_BYTES:
                self._add_to_backlog(bytes(gathered))
                gathered.clear()
        self._last_piece = bytes(gathered)

    def _add_to_backlog(self, piece: bytes) -> None:
        with self._lock:
            if self._backlog is None:
                self._backlog = SpooledTemporaryFile(4 * _PIECE_BYTES)  # noqa: SIM115  `close` closes it.
            self._backlog.seek(0, os.SEEK_END)
            self._backlog.write(piece)
        self._threads.tell_loop(self._changed.set)

    def _take_backlog(self) -> bytes:
        with self._lock:
            if self._backlog is None:
                return b""
            self._backlog.seek(self._taken)
            piece = self._backlog.read(_PIECE_BYTES)
            self._taken += len(piece)
            if not piece:  # The reader has caught up, so a fast one needs no room on the disk.
                self._backlog.close()
                self._backlog = None
                self._taken = 0
            return piece

"""One request and its reply. The body is taken in by the event loop, so that a slow phone holds no thread."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.http import HttpResponse
from django.utils.http import http_date
from tornado.httputil import HTTPConnection, HTTPHeaders, HTTPMessageDelegate, ResponseStartLine
from tornado.iostream import IOStream, StreamClosedError

from annotation_site.server import admission
from annotation_site.server.environ import request_environ
from annotation_site.server.replies import Reply
from annotation_site.server.threads import Threads
from annotation_site.storage import disk

logger = logging.getLogger(__name__)

_BYTES_IN_MEMORY = 512 << 10
_LONGEST_LENGTH_DIGITS = 18
# A browser hears no refusal until it has sent everything, so what it sends is dropped for this long.
_SECONDS_AFTER_A_REFUSAL = 30


@dataclass(frozen=True)
class Service:
    """What all of a server's requests share."""

    application: WSGIApplication
    environ: WSGIEnvironment
    threads: Threads
    idle_seconds: float


class Exchange(HTTPMessageDelegate):
    """Tornado calls `headers_received`, `data_received` for each piece of the body, and then `finish`."""

    def __init__(self, service: Service, stream: IOStream, http: HTTPConnection, address: str) -> None:
        self._service = service
        self._stream = stream
        self._http = http
        self._address = address
        self._environ: WSGIEnvironment = {}
        self._body = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115  `_drop_body` closes it.
        self._size = 0
        self._allowance = admission.ANYBODYS_BYTES
        self._is_refused = False
        self._has_sent_head = False
        self.idle_since: float | None = time.monotonic()  # None once a request has come
        self.deadline = time.monotonic() + service.idle_seconds  # for the other side's next move
        self.answering: asyncio.Task[None] | None = None

    def headers_received(self, start_line: Any, headers: HTTPHeaders) -> Awaitable[None] | None:
        self.idle_since = None
        shared = {**self._service.environ, "REMOTE_ADDR": self._address}
        self._environ = request_environ(shared, start_line, headers)
        self._hang_up_after(self._service.idle_seconds)
        length = headers.get("Content-Length", "")
        # Whatever is declared, the bytes are also counted as they come.
        declared = int(length[:_LONGEST_LENGTH_DIGITS]) if length.isdecimal() else 0
        if declared > self._allowance:
            return self._admit_declared(declared, waits_to_send=headers.get("Expect") == "100-continue")
        return None

    async def data_received(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._size > self._allowance and not self._is_refused:
            await self._admit(self._size)
        if not self._is_refused:
            await self._keep(chunk)

    def finish(self) -> None:
        self.deadline = math.inf
        if self._is_refused:
            self._stream.close()
        else:
            self.answering = asyncio.create_task(self._answer())

    def on_connection_close(self) -> None:
        self._drop_body()

    async def _admit_declared(self, size: int, *, waits_to_send: bool) -> None:
        await self._admit(size)
        if self._is_refused and waits_to_send:
            self._http.finish()  # Tornado would otherwise ask for the body.

    async def _admit(self, size: int) -> None:
        verdict = await self._service.threads.run(lambda: admission.allowance(self._environ, size))
        if isinstance(verdict, HttpResponse):
            self._refuse(verdict)
        else:
            self._allowance = verdict

    async def _keep(self, chunk: bytes) -> None:
        self._hang_up_after(self._service.idle_seconds)
        try:
            self._body.write(chunk)
            self._body.flush()
        except OSError as error:
            if not disk.is_full(error):
                raise
            self._refuse(await self._service.threads.run(lambda: admission.disk_is_full(self._environ)))

    def _refuse(self, response: HttpResponse) -> None:
        self._is_refused = True
        self._drop_body()
        response["Content-Length"] = len(response.content)
        response["Connection"] = "close"
        self._send_head(
            f"{response.status_code} {response.reason_phrase}", response.items(), response.content
        )
        self._hang_up_after(_SECONDS_AFTER_A_REFUSAL)

    async def _answer(self) -> None:
        self._body.seek(0)
        self._environ |= {"wsgi.input": self._body, "CONTENT_LENGTH": str(self._size)}
        reply = Reply(self._service.threads)
        reply.start(self._service.application, self._environ)
        try:
            await self._send(reply)
        except StreamClosedError:
            pass
        except Exception:
            logger.exception("A reply broke off")
            if not self._has_sent_head:
                self._send_head("500 Internal Server Error", [("Content-Length", "0")], b"")
            self._stream.close()
        finally:
            await reply.close()
            self._drop_body()

    async def _send(self, reply: Reply) -> None:
        first_piece = await reply.next_piece()
        self._drop_body()  # Django has read it, and a connection may hold only one file.
        self._send_head(reply.status, reply.headers, first_piece)
        await self._wait_for_reader()
        while self._wants_body() and (piece := await reply.next_piece()):
            self._http.write(piece)
            await self._wait_for_reader()
            await asyncio.sleep(0)  # A fast reader would otherwise keep the event loop to itself.
        self._http.finish()
        if self._environ["SERVER_PROTOCOL"] == "HTTP/1.0":  # It has no other way to mark an export's end.
            self._stream.close()

    def _send_head(self, status: str, fields: Iterable[tuple[str, str]], piece: bytes) -> None:
        code, _, reason = status.partition(" ")
        headers = HTTPHeaders()
        headers["Date"] = http_date()  # The labelling page sets its clock by it.
        for name, value in fields:
            if name == "Set-Cookie":  # Django repeats no other, and `add` is slow.
                headers.add(name, value.strip())
            else:
                headers[name] = value
        line = ResponseStartLine("HTTP/1.1", int(code), reason)
        self._http.write_headers(line, headers, piece if self._wants_body() else b"")
        self._has_sent_head = True

    async def _wait_for_reader(self) -> None:
        if self._stream.writing():
            self._hang_up_after(self._service.idle_seconds)
            await self._stream.write(b"")  # This ends when all that was written before it has left.
            self.deadline = math.inf
        if self._stream.closed():
            raise StreamClosedError

    def _wants_body(self) -> bool:
        return bool(self._environ["REQUEST_METHOD"] != "HEAD")

    def _hang_up_after(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def _drop_body(self) -> None:
        with suppress(OSError):  # Closing writes, and the disk may be full.
            self._body.close()

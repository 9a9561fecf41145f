"""The web server's open connections, of which there may be only so many."""

import asyncio
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

from tornado.http1connection import HTTP1ConnectionParameters, HTTP1ServerConnection
from tornado.httputil import HTTPConnection, HTTPServerConnectionDelegate
from tornado.iostream import IOStream
from tornado.netutil import add_accept_handler

from annotation_site.server.exchange import Exchange, Service

_READ_BYTES = 256 << 10
_MOST_BUFFERED_BYTES = 4 * _READ_BYTES
# An exchange has its own limits on a body, and explains its refusals.
_PARAMETERS = HTTP1ConnectionParameters(chunk_size=_READ_BYTES, max_body_size=sys.maxsize)
# A connection that has had less time than this may be about to send its request.
_SECONDS_BEFORE_GIVING_WAY = 1.0


class Connections(HTTPServerConnectionDelegate):
    """At the limit, the one that has been idle longest gives way. Until one can, newcomers wait."""

    def __init__(self, listeners: list[socket.socket], service: Service, limit: int) -> None:
        self._listeners = listeners
        self._service = service
        self._limit = limit
        self._open: dict[HTTP1ServerConnection, Exchange | None] = {}
        self._stop_listeners: list[Callable[[], None]] = []
        self._is_closing = False
        self._accept_if_there_is_room()

    def sweep(self) -> None:
        """Hang up on those that are overdue. One sweep for all costs less than timers for each request."""
        now = time.monotonic()
        for connection, exchange in list(self._open.items()):
            if exchange and exchange.deadline < now:
                connection.stream.close()
        self._make_room()

    async def close(self, seconds: float) -> None:
        """Give the requests that are being answered this long to end."""
        self._is_closing = True
        self._stop_accepting()
        if tasks := [each.answering for each in self._open.values() if each and each.answering]:
            await asyncio.wait(tasks, timeout=seconds)
        for connection in list(self._open):
            await connection.close()

    def start_request(self, server_conn: Any, request_conn: HTTPConnection) -> Exchange:
        exchange = Exchange(self._service, server_conn.stream, request_conn, address=server_conn.context)
        self._open[server_conn] = exchange
        return exchange

    def on_close(self, server_conn: Any) -> None:
        exchange = self._open[server_conn]
        if exchange and exchange.answering and not exchange.answering.done():
            # It keeps its place, or hanging up would be a way to queue any number of requests.
            exchange.answering.add_done_callback(lambda _: self.on_close(server_conn))
            return
        del self._open[server_conn]
        self._accept_if_there_is_room()

    def _serve(self, accepted: socket.socket, address: Any) -> None:
        stream = IOStream(accepted, max_buffer_size=_MOST_BUFFERED_BYTES)
        connection = HTTP1ServerConnection(stream, _PARAMETERS, context=address[0])
        self._open[connection] = None
        connection.start_serving(self)
        if len(self._open) >= self._limit:
            self._stop_accepting()
            self._make_room()

    def _make_room(self) -> None:
        if len(self._open) < self._limit:
            return
        idle_since = {
            connection: exchange.idle_since
            for connection, exchange in self._open.items()
            if exchange and exchange.idle_since is not None
        }
        longest_idle = min(idle_since, key=idle_since.__getitem__, default=None)
        if longest_idle and time.monotonic() - idle_since[longest_idle] >= _SECONDS_BEFORE_GIVING_WAY:
            longest_idle.stream.close()

    def _accept_if_there_is_room(self) -> None:
        if not self._stop_listeners and not self._is_closing and len(self._open) < self._limit:
            self._stop_listeners = [add_accept_handler(each, self._serve) for each in self._listeners]

    def _stop_accepting(self) -> None:
        while self._stop_listeners:
            self._stop_listeners.pop()()

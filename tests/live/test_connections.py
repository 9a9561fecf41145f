"""The web server's handling of connections, with one thread and a small WSGI application."""

import asyncio
import socket
import threading
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, IncompleteRead
from io import BytesIO
from itertools import repeat

import pytest
from tornado.netutil import bind_sockets

from annotation_site.server.connections import Connections
from annotation_site.server.environ import shared_environ
from annotation_site.server.exchange import Service
from annotation_site.server.threads import Threads

ROWS = [b"%07d," % number * 128 for number in range(16_000)]  # more than the system buffers for a socket


def application(environ, start_response):
    path = environ["PATH_INFO"]
    if path == "/crash":
        raise ValueError
    if path == "/file":
        start_response("200 OK", [("Content-Length", str(sum(map(len, ROWS))))])
        return environ["wsgi.file_wrapper"](BytesIO(b"".join(ROWS)))
    start_response("200 OK", [])
    return pieces(path, environ)


def pieces(path, environ):
    if path in ("/export", "/broken"):
        yield from ROWS
    else:
        yield f"{environ['wsgi.url_scheme']} {environ['REMOTE_ADDR']}".encode()
    if path == "/broken":
        raise ValueError
    if path == "/endless":
        yield from repeat(b"x" * 100)


@contextmanager
def server(limit=10, idle_seconds=120, behind_https_proxy=False):
    """Yields a function that opens a connection to it."""
    [listener] = bind_sockets(0, "127.0.0.1")
    address = listener.getsockname()
    stopping = threading.Event()

    async def serve():
        environ = shared_environ(*address, behind_https_proxy=behind_https_proxy)
        connections = Connections([listener], Service(application, environ, Threads(1), idle_seconds), limit)
        while not stopping.is_set():
            await asyncio.sleep(0.02)
            connections.sweep()
        await connections.close(60)

    def connect():
        connection = stack.enter_context(closing(HTTPConnection(*address, timeout=60)))
        connection.connect()
        return connection

    thread = threading.Thread(target=asyncio.run, args=[serve()])
    thread.start()
    with listener, ExitStack() as stack:
        stack.callback(thread.join)
        stack.callback(stopping.set)
        yield connect


def get(connection, path="/", method="GET", headers=None):
    connection.request(method, path, headers=headers or {})
    return connection.getresponse()


HALF_SENT = [b"", b"GET / HTTP/1.1\r\nHo", b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"]


@pytest.mark.parametrize("sent", HALF_SENT)
def test_an_idle_or_half_sent_connection_times_out(sent):
    with server(idle_seconds=0.2) as connect:
        connection = connect()
        connection.send(sent)
        assert connection.sock.recv(1) == b""


@pytest.mark.parametrize("path", ["/export", "/file"])
def test_slow_senders_and_a_slow_reader_hold_no_thread(path):
    with server() as connect:
        for sent in HALF_SENT:
            connect().send(sent)
        unread = get(connect(), path)
        assert get(connect()).status == 200
        assert unread.read() == b"".join(ROWS)


def test_a_reader_who_has_stopped_loses_their_place():
    with server(limit=1, idle_seconds=0.5) as connect:
        unread = get(connect(), "/export")
        assert get(connect()).status == 200
        with pytest.raises(IncompleteRead):
            unread.read()


def test_an_export_streams_and_stops_when_its_reader_leaves():
    with server() as connect:
        reader = connect()
        with get(reader, "/endless") as reply:
            assert reply.read(20) == b"http 127.0.0.1xxxxxx"
        reader.close()
        assert get(connect()).status == 200


@pytest.mark.causes("A reply broke off")
def test_a_reply_that_fails_does_not_look_complete():
    with server() as connect:
        assert get(connect(), "/crash").status == 500
        with pytest.raises(IncompleteRead):
            get(connect(), "/broken").read()


def test_a_connection_is_used_again_after_a_head_request():
    with server() as connect:
        connection = connect()
        assert get(connection, "/file", "HEAD").read() == b""
        assert get(connection).read() == b"http 127.0.0.1"


def test_at_the_limit_the_longest_idle_connection_gives_way():
    with server(limit=3) as connect:
        uploading, oldest, _ = connect(), connect(), connect()
        uploading.send(b"POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\n")
        assert get(connect()).status == 200
        assert oldest.sock.recv(1) == b""
        uploading.send(b"rest")
        assert uploading.sock.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 200"


@pytest.mark.parametrize(
    ("behind_https_proxy", "headers", "seen"),
    [
        (False, {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}, "http 127.0.0.1"),
        (True, {}, "https 127.0.0.1"),
        (True, {"X-Forwarded-For": "198.51.100.1, 192.0.2.1"}, "https 192.0.2.1"),
        (True, {"X-Forwarded-For": "192.0.2.1:4711", "X_Forwarded_For": "198.51.100.1"}, "https 192.0.2.1"),
        (True, {"X-Forwarded-For": "[2001:db8::1]:4711"}, "https 2001:db8::1"),
        (True, {"X-Forwarded-For": "2001:db8::1"}, "https 2001:db8::1"),
    ],
)
def test_only_an_https_proxy_names_the_visitor(behind_https_proxy, headers, seen):
    with server(behind_https_proxy=behind_https_proxy) as connect:
        assert get(connect(), headers=headers).read().decode() == seen

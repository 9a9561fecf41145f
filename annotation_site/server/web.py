"""The web server. Tornado runs on Windows too, and shows a request's headers before it reads the body."""

import asyncio
import signal
import sys

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from tornado.netutil import bind_sockets

from annotation_site.server.connections import Connections
from annotation_site.server.environ import shared_environ
from annotation_site.server.exchange import Service
from annotation_site.server.open_files import make_room_for_connections
from annotation_site.server.threads import Threads

THREADS = 32  # Annotators who wait in them are served in one transaction.
_WAITING_CONNECTIONS = 1024
_IDLE_SECONDS = 120
_SECONDS_TO_FINISH = 5
_SECONDS_BETWEEN_SWEEPS = 0.2
# The event loop waits for a busy thread after each read and write, by default for five times as long.
_SECONDS_A_TURN = 0.001


class WebServer:
    """It listens once it is made, and answers once it is run."""

    def __init__(self, host: str, port: int) -> None:
        literal = f"[{host}]" if ":" in host else host
        if literal not in settings.LOOPBACK_HOSTS and not settings.PUBLIC_URL:
            # On an office network, people come by whichever name or address reaches this machine.
            settings.ALLOWED_HOSTS = ["*"]
        self._application = get_wsgi_application()
        self._connection_limit = make_room_for_connections(THREADS)
        try:
            self._listeners = bind_sockets(port, host, backlog=_WAITING_CONNECTIONS)
        except (OSError, ValueError) as error:
            raise CommandError(
                f"Cannot listen on {literal}:{port}: {error}. Choose another --host or --port."
            ) from error
        port = self._listeners[0].getsockname()[1]
        self._environ = shared_environ(literal, port, behind_https_proxy=settings.HTTPS)
        self._is_stopping = False
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        shown = "127.0.0.1" if host in ("0.0.0.0", "::") else literal
        self.address = settings.PUBLIC_URL or f"http://{shown}:{port}"

    def run(self) -> None:
        sys.setswitchinterval(_SECONDS_A_TURN)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        # Windows' usual loop cannot watch sockets, so Tornado would add a thread that does.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        service = Service(self._application, self._environ, Threads(THREADS), _IDLE_SECONDS)
        connections = Connections(self._listeners, service, self._connection_limit)
        while not self._is_stopping:
            await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)
            connections.sweep()
        await connections.close(_SECONDS_TO_FINISH)

    def _stop(self, *_: object) -> None:
        self._is_stopping = True

"""The web server. Waitress runs on Windows too, and buffers slow phones so that they hold no thread."""

import signal
import sys
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress import create_server, wasyncore

from annotation_site.server.spooling import Channel

THREADS = 32  # Annotators who wait in them are served in one transaction.
_SECONDS_A_CONNECTION = 2e-5
_BEHIND_A_PROXY = {"url_scheme": "https", "trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}


class WebServer:
    """It listens once it is made, and answers once it is run."""

    def __init__(self, host: str, port: int) -> None:
        literal = f"[{host}]" if ":" in host else host
        if literal not in settings.LOOPBACK_HOSTS and not settings.PUBLIC_URL:
            # On an office network, people come by whichever name or address reaches this machine.
            settings.ALLOWED_HOSTS = ["*"]
        self._sockets: dict[int, Any] = {}
        try:
            self._server = create_server(
                get_wsgi_application(),
                self._sockets,
                host=host,
                port=port,
                threads=THREADS,
                recv_bytes=1 << 20,
                max_request_body_size=settings.MAX_UPLOAD_BYTES,
                # A large export waits for a slow reader in a temporary file, not in a thread.
                outbuf_high_watermark=1 << 32,
                # Windows has no poll(), and its select() takes 512 sockets.
                connection_limit=500 if sys.platform == "win32" else 1000,
                ident="PSSA",
                **(_BEHIND_A_PROXY if settings.HTTPS else {}),
            )
        except (OSError, ValueError) as error:
            raise CommandError(
                f"Cannot listen on {literal}:{port}: {error}. Choose another --host or --port."
            ) from error
        for listener in self._sockets.values():
            listener.channel_class = Channel
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        shown = "127.0.0.1" if host in ("0.0.0.0", "::") else literal
        self.address = (
            settings.PUBLIC_URL or f"http://{shown}:{getattr(self._server, 'effective_port', port)}"
        )

    def run(self) -> None:
        with suppress(SystemExit, KeyboardInterrupt):
            while True:
                wasyncore.loop(timeout=1, use_poll=True, map=self._sockets, count=1)
                # Each round looks at every connection. With hundreds, that would starve the threads.
                time.sleep(len(self._sockets) * _SECONDS_A_CONNECTION)
        self._server.task_dispatcher.shutdown()

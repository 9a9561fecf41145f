"""The web server. Waitress runs on Windows too, and buffers slow phones so that they hold no thread."""

import signal
import sys
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress import create_server

THREADS = 4


def bind(host: str, port: int) -> tuple[Any, str]:
    """The server, not yet running, and the address to open."""
    literal = f"[{host}]" if ":" in host else host
    if literal not in settings.LOOPBACK_HOSTS and not settings.PUBLIC_URL:
        # On an office network, people come by whichever name or address reaches this machine.
        settings.ALLOWED_HOSTS = ["*"]
    try:
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            # A large export waits for a slow reader in a temporary file, not in a thread.
            outbuf_high_watermark=1 << 32,
            # Windows has no poll(), and its select() takes 512 sockets.
            connection_limit=500 if sys.platform == "win32" else 1000,
            asyncore_use_poll=True,
            ident="PSSA",
        )
    except (OSError, ValueError) as error:
        raise CommandError(
            f"Cannot listen on {literal}:{port}: {error}. Choose another --host or --port."
        ) from error
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    shown = "127.0.0.1" if host in ("0.0.0.0", "::") else literal
    return server, settings.PUBLIC_URL or f"http://{shown}:{getattr(server, 'effective_port', port)}"

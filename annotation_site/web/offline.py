"""The header that lets the labelling page open without a connection."""

from wsgiref.headers import Headers


def allow_offline_worker(headers: Headers, path: str, url: str) -> None:
    """A service worker reaches only its own folder, unless it is served with this."""
    if url.endswith("/offline-worker.js"):
        headers["Service-Worker-Allowed"] = "/work/"

"""A request's first line and headers, in the form that WSGI gives them."""

import re
import sys
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment
from wsgiref.util import FileWrapper

from tornado.httputil import HTTPHeaders, RequestStartLine

_SCHEME_AND_HOST = re.compile(r"^https?://[^/?]*")
_ADDRESS_WITH_PORT = re.compile(r"\[(?P<ipv6>.+)\](:\d+)?|(?P<ipv4>[\d.]+):\d+")


def shared_environ(host: str, port: int, *, behind_https_proxy: bool) -> WSGIEnvironment:
    """Return what is the same for all requests to one server."""
    return {
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SCRIPT_NAME": "",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": "https" if behind_https_proxy else "http",
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": FileWrapper,
        "wsgi.multithread": True,
        "wsgi.multiprocess": False,
        "wsgi.run_once": False,
    }


def request_environ(shared: WSGIEnvironment, line: RequestStartLine, headers: HTTPHeaders) -> WSGIEnvironment:
    path, _, query = _SCHEME_AND_HOST.sub("", line.path).partition("?")
    environ = {
        **shared,
        "REQUEST_METHOD": line.method,
        "SERVER_PROTOCOL": line.version,
        "PATH_INFO": "/" + unquote(path, "latin-1").lstrip("/"),
        "QUERY_STRING": query,
    }
    for name, value in headers.items():
        if "_" not in name:  # X_Forwarded_For would pass for the proxy's X-Forwarded-For.
            environ["HTTP_" + name.upper().replace("-", "_")] = value
    environ["CONTENT_TYPE"] = environ.pop("HTTP_CONTENT_TYPE", "")
    if environ["wsgi.url_scheme"] == "https":
        environ["REMOTE_ADDR"] = _visitor(headers.get("X-Forwarded-For", "")) or environ["REMOTE_ADDR"]
    return environ


def _visitor(forwarded_for: str) -> str:
    """The proxy adds the last address. The visitor can make up those before it."""
    address = forwarded_for.rpartition(",")[2].strip()
    if match := _ADDRESS_WITH_PORT.fullmatch(address):
        return match["ipv6"] or match["ipv4"]
    return address

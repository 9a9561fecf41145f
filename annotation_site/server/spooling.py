"""Waitress keeps a large request in a temporary file, and would just hang up if the disk were full."""

import json
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from annotation_site import disk


class _DiskFull(Error):
    def to_response(self, ident: object = None) -> tuple[str, list[tuple[str, str]], bytes]:
        body = json.dumps({"error": f"{gettext(self.body)} / {self.body}", "fields": {}})
        return "507 Insufficient Storage", [("Content-Type", "application/json")], body.encode()


class _Nowhere(list[bytes]):
    def append(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        pass


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> Any:
        try:
            return super().received(data)
        except OSError as error:
            if not disk.is_full(error):
                raise
        with suppress(OSError):
            self.body_rcv.buf.close()
        # The rest is read and dropped, since a browser hears no answer until it has sent everything.
        self.body_rcv.buf, self.error = _Nowhere(), _DiskFull(disk.FULL)
        return super().received(data)


class Channel(HTTPChannel):
    parser_class = _Parser

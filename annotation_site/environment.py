"""The data folder, the secret kept in it, and the settings that production cannot do without."""

import os
import re
import secrets
import sys
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path

_STORAGE_URL = re.compile(r"s3://(?P<bucket>[\w.-]+)(?P<prefix>(/[\w-][\w.-]*)*)/?")


def data_folder() -> Path:
    folder = Path(os.environ.get("PSSA_DATA_DIR") or user_data_path("pssa", appauthor=False))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    """Made on the first start. The lock keeps processes that start together on one secret."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text()


def file_storage(url: str) -> dict[str, object]:
    """Return Django's setting for the default storage: the data folder, or the bucket that the URL names."""
    if not url:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    match = _STORAGE_URL.fullmatch(url)
    if match is None:
        sys.exit(
            "PSSA_STORAGE_URL must be s3://bucket or s3://bucket/prefix. The server's address goes in "
            "AWS_ENDPOINT_URL, and the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    options = {"bucket_name": match["bucket"], "location": match["prefix"].strip("/")}
    return {"BACKEND": "annotation_site.storage.s3.Bucket", "OPTIONS": options}


def require_production_settings() -> None:
    """Processes on several machines must share one secret, and must know which host names are theirs."""
    missing = [name for name in ("PSSA_SECRET_KEY", "PSSA_URL") if not os.environ.get(name)]
    if os.environ.get("REDIS_URL") and missing:
        sys.exit(
            f"With REDIS_URL this is production, which needs {' and '.join(missing)}. See docs/deployment.md."
        )
    address = urlsplit(os.environ.get("PSSA_URL") or "http://localhost")
    if address.scheme not in ("http", "https") or not address.hostname:
        sys.exit("PSSA_URL must be a whole address, such as https://pssa.example.com.")

"""Addresses that let their holder in."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation_site.models import Batch

_PROLIFIC_QUERY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
_PRIVATE_ENDINGS = (".local", ".localhost", ".lan", ".internal", ".home.arpa", ".localdomain", ".corp")


def public_link(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def work_link(request: HttpRequest, token: str) -> str:
    return public_link(request, reverse("work", args=[token]))


def batch_link(request: HttpRequest, batch: Batch, secret: str) -> str:
    if batch.shared_digest:
        return public_link(request, reverse("join", args=[secret])) + _PROLIFIC_QUERY
    return work_link(request, secret)


def is_local(request: HttpRequest) -> bool:
    return _host(request) in (host.strip("[]") for host in settings.LOOPBACK_HOSTS)


def reachable_by_strangers(request: HttpRequest) -> bool:
    """Judge by the look of the address alone."""
    host = _host(request)
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_ENDINGS)


def _host(request: HttpRequest) -> str:
    return urlsplit(public_link(request, "/")).hostname or ""

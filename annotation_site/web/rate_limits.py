"""Limits on wrong guesses. Right ones are never counted, since a whole crowd can share one address."""

import logging
from ipaddress import IPv6Address, IPv6Network
from itertools import starmap

from django.conf import settings
from django.http import HttpRequest
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage

from annotation_site.models import Token
from annotation_site.web.shared_limiter import SharedLimiter

logger = logging.getLogger(__name__)

_LINKS_FROM_AN_ADDRESS = parse("30 per minute")
_PASSWORDS_OF_A_NAME_FROM_AN_ADDRESS = parse("5 per 15 minutes")
_PASSWORDS_OF_A_NAME = parse("50 per 15 minutes")
_PASSWORDS_FROM_AN_ADDRESS = parse("100 per 15 minutes")
_SUBSCRIBER_PREFIX = 64  # A home or a phone is given a whole IPv6 network of this size.

counts = MemoryStorage()  # These are the counts of this process alone.
_limiter = SharedLimiter(settings.REDIS_URL, counts)


def too_many_wrong_links(request: HttpRequest) -> bool:
    """Count this wrong link, and return whether it is one too many."""
    return not _limiter.hit(_LINKS_FROM_AN_ADDRESS, _address(request))


def may_try_password(request: HttpRequest, name: str) -> bool:
    """The narrowest limit counts the try at once, so that tries sent together cannot slip past it."""
    own, *shared = _password_limits(request, name)
    return all(starmap(_limiter.test, shared)) and _limiter.hit(*own)


def record_password(request: HttpRequest, name: str, *, right: bool) -> None:
    own, *shared = _password_limits(request, name)
    if right:
        _limiter.clear(*own)
        return
    logger.warning("A sign-in from %s failed", _address(request))
    for limit in shared:
        _limiter.hit(*limit)


def _password_limits(request: HttpRequest, name: str) -> list[tuple[RateLimitItem, str]]:
    who = Token.digest_of(ascii(name))
    where = _address(request)
    return [
        (_PASSWORDS_OF_A_NAME_FROM_AN_ADDRESS, f"{who} {where}"),
        (_PASSWORDS_OF_A_NAME, who),
        (_PASSWORDS_FROM_AN_ADDRESS, where),
    ]


def _address(request: HttpRequest) -> str:
    """Return the visitor's IPv4 address, or their IPv6 network."""
    given = str(request.META.get("REMOTE_ADDR"))
    try:
        address = IPv6Address(given)
    except ValueError:
        return given
    # All IPv4 visitors of a dual-stack proxy would otherwise be one network.
    return str(address.ipv4_mapped or IPv6Network((int(address), _SUBSCRIBER_PREFIX), strict=False))

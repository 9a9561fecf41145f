"""Which addresses count as one guesser."""

import pytest
from django.test import RequestFactory

from annotation_site.web import rate_limits


def coming_from(address):
    return RequestFactory().get("/", REMOTE_ADDR=address)


@pytest.mark.parametrize(
    ("guesser", "same", "other"),
    [
        ("2001:db8:0:1::{}", "2001:DB8:0:1:ffff::1", "2001:db8:0:2::1"),
        ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
        ("fe80::{}%eth0", "fe80::ffff", "::1"),
        ("unknown", "unknown", "192.0.2.1"),
    ],
)
def test_wrong_guesses_are_counted_for_an_ipv6_network_or_an_ipv4_address(guesser, same, other):
    guesses = [coming_from(guesser.format(number)) for number in range(30)]
    assert not any(map(rate_limits.too_many_wrong_links, guesses))
    assert rate_limits.too_many_wrong_links(coming_from(same))
    assert not rate_limits.too_many_wrong_links(coming_from(other))

    assert all(rate_limits.may_try_password(request, "ito") for request in guesses[:5])
    assert not rate_limits.may_try_password(coming_from(same), "ito")
    assert rate_limits.may_try_password(coming_from(other), "ito")

"""Use a real site's pages as a browser without scripts would."""

from urllib.parse import urlsplit

import requests


def browser():
    session = requests.Session()
    session.trust_env = False
    return session


def submit(session, url, **fields):
    """As a form on the page at that address would. Return the page that it leads to."""
    session.get(url)
    return session.post(url, {"csrfmiddlewaretoken": session.cookies["csrftoken"], **fields})


def has_signed_in(page):
    return urlsplit(page.url).path == "/"

"""Addresses that let their holder in."""

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse

# A token of this generator expires after three days, or as soon as its user signs in.
sign_in_tokens = PasswordResetTokenGenerator()


def sign_in_path(manager: User) -> str:
    return reverse("sign-in-link", args=[manager.pk, sign_in_tokens.make_token(manager)])


def work_link(request: HttpRequest, token: str) -> str:
    path = reverse("work", args=[token])
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)

"""Signing in by link, and setting a password."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation_site.links import sign_in_tokens
from annotation_site.queries.access import manager_of

_CAME_BY_LINK = "came_by_link"


@login_not_required
def sign_in_link(request: HttpRequest, manager_id: int, token: str) -> HttpResponse:
    manager = User.objects.filter(pk=manager_id, is_active=True).first()
    if manager and sign_in_tokens.check_token(manager, token):
        login(request, manager)
        request.session[_CAME_BY_LINK] = True
    elif not request.user.is_authenticated:
        messages.error(request, _("This link has been used, or has expired."))
    return redirect("projects")


def password(request: HttpRequest) -> HttpResponse:
    manager = manager_of(request)
    # A link is the way back in for somebody who has forgotten the old password.
    form_class = SetPasswordForm if request.session.get(_CAME_BY_LINK) else PasswordChangeForm
    form = form_class(manager, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, _("The password is set."))
        return redirect("projects")
    return render(request, "account/password.html", {"form": form})

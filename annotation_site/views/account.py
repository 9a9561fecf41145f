"""Signing in, passwords and API tokens."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotation_site import guessing
from annotation_site.actions.people import issue_token
from annotation_site.links import sign_in_tokens
from annotation_site.queries.access import chosen, manager_of, own_tokens
from annotation_site.views.errors import too_many_tries

_CAME_BY_LINK = "came_by_link"


class SignIn(LoginView):
    template_name = "account/login.html"

    def post(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        name = User.normalize_username(request.POST.get("username", "").strip())
        if not guessing.may_try_password(request, name):
            return too_many_tries(request)
        response = super().post(request, *arguments, **options)
        guessing.record_password(request, name, right=response.status_code == 302)
        return response


@login_not_required
@never_cache
def sign_in_link(request: HttpRequest, manager_id: int, token: str) -> HttpResponse:
    manager = User.objects.filter(pk=manager_id, is_active=True).first()
    if manager and sign_in_tokens.check_token(manager, token):
        login(request, manager)
        request.session[_CAME_BY_LINK] = True
    elif guessing.too_many_wrong_links(request):
        return too_many_tries(request)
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


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    if "revoke" in request.POST:
        chosen(own_tokens(request), request.POST["revoke"]).delete()
        return redirect("tokens")
    secret = issue_token(manager=manager_of(request)) if "issue" in request.POST else None
    return render(request, "account/tokens.html", {"secret": secret, "tokens": own_tokens(request)})

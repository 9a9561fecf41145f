"""The pages for signing in, by password or by link, and for setting a password."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotation_site.actions.accounts import sign_in
from annotation_site.queries.accounts.access import manager_of, own_tokens
from annotation_site.queries.accounts.names import account_named, folded_name
from annotation_site.queries.accounts.sign_in import usable_sign_in_link
from annotation_site.web import rate_limits
from annotation_site.web.errors import too_many_tries

_CAME_BY_LINK = "came_by_link"


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        typed: str = self.cleaned_data["username"]
        account = account_named(typed)
        return account.username if account else typed


class SignIn(LoginView):
    template_name = "account/login.html"
    form_class = SignInForm

    def post(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        name = folded_name(request.POST.get("username", ""))
        if not rate_limits.may_try_password(request, name):
            return too_many_tries(request)
        response = super().post(request, *arguments, **options)
        is_signed_in = response.status_code == HTTPStatus.FOUND
        rate_limits.record_password(request, name, right=is_signed_in)
        return response

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        sign_in.end_sign_in_link(form.get_user())
        return super().form_valid(form)


@login_not_required
@never_cache
def sign_in_link(request: HttpRequest, manager_id: int, token: str) -> HttpResponse:
    """Only the page's button spends the link, since mail scanners open every address that they see."""
    link = usable_sign_in_link(manager_id, token)
    if link and request.method != "POST":
        return render(request, "account/link.html", {"link": link})
    if link and sign_in.spend_sign_in_link(link):
        login(request, link.account)
        request.session[_CAME_BY_LINK] = True
        return redirect("password" if link.maker else "projects")
    if rate_limits.too_many_wrong_links(request):
        return too_many_tries(request)
    if request.user.pk != manager_id:
        messages.error(request, _("This link no longer works. Ask whoever sent it for a new one."))
    return redirect("projects" if request.user.is_authenticated else "login")


def password(request: HttpRequest) -> HttpResponse:
    manager = manager_of(request)
    is_first = not manager.has_usable_password()
    # A link is the way back in for somebody who has forgotten the old password.
    skips_old_password = is_first or request.session.get(_CAME_BY_LINK)
    form_class = SetPasswordForm if skips_old_password else PasswordChangeForm
    form = form_class(manager, request.POST or None)
    if form.is_valid():
        ended_tokens = sign_in.save_password(form.save(commit=False), keep_seats=is_first)
        update_session_auth_hash(request, manager)
        request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, _("The password is set."))
        if ended_tokens:
            messages.warning(request, _("Your API tokens have ended. Give your programs new ones."))
        return redirect("projects")
    context = {"form": form, "has_tokens": own_tokens(request).exists()}
    return render(request, "account/password.html", context)

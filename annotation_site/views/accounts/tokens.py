"""The page on which a manager issues and revokes API tokens."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.queries.accounts.access import by_typed_id, manager_of, own_tokens


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    if "revoke" in request.POST:
        by_typed_id(own_tokens(request), request.POST["revoke"]).delete()
        return redirect("tokens")
    secret = issue_token(manager=manager_of(request)) if "issue" in request.POST else None
    return render(request, "account/tokens.html", {"secret": secret, "tokens": own_tokens(request)})

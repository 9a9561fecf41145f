"""Who may make a sign-in link for an account, and whether a link still works."""

from django.contrib.auth.models import User
from django.utils import timezone

from annotation_site.models import Reviewer, SignInLink, Sponsorship, Token


def may_let_in(by: User, account: User) -> bool:
    """Whoever sees a sign-in link can use it, so it must open nothing that they could not."""
    if Reviewer.objects.filter(user=account, project__managers=by).exists():
        return True
    made_it = Sponsorship.objects.filter(account=account, sponsor=by).exists()
    return made_it and not account.projects.exclude(pk__in=by.projects.all()).exists()


def usable_sign_in_link(account_id: int, secret: str) -> SignInLink | None:
    """Its maker must have the right now, since the account may have gained projects."""
    link = SignInLink.objects.filter(
        account=account_id,
        account__is_active=True,
        digest=Token.digest_of(secret),
        expires_at__gt=timezone.now(),
    ).first()
    if link and link.maker and not may_let_in(link.maker, link.account):
        return None
    return link

"""Who may make a sign-in link for an account, and whether a link still works."""

from django.contrib.auth.models import User
from django.utils import timezone

from annotation_site.models import Reviewer, SignInLink, Sponsorship, Token


def may_let_in(by: User, account: User) -> bool:
    """Return whether the manager may make a sign-in link for the account.

    Whoever sees such a link can use it, so it must open nothing that they could not.
    """
    is_their_reviewer = Reviewer.objects.filter(user=account, project__managers=by).exists()
    if is_their_reviewer:
        return True
    made_the_account = Sponsorship.objects.filter(account=account, sponsor=by).exists()
    unshared_projects = account.projects.exclude(pk__in=by.projects.all())
    return made_the_account and not unshared_projects.exists()


def has_sign_in_link(account: User) -> bool:
    return SignInLink.objects.filter(account=account, expires_at__gt=timezone.now()).exists()


def usable_sign_in_link(account_id: int, secret: str) -> SignInLink | None:
    """Return the link with that secret, if it still works.

    Its maker must still have the right to make it, since the account may have gained projects.
    """
    link = SignInLink.objects.filter(
        account=account_id,
        account__is_active=True,
        digest=Token.digest_of(secret),
        expires_at__gt=timezone.now(),
    ).first()
    if link and link.maker and not may_let_in(link.maker, link.account):
        return None
    return link

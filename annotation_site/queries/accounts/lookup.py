"""Accounts by their names, and who may let somebody into one."""

import unicodedata

from django.contrib.auth.models import User
from django.utils import timezone

from annotation_site.models import Reviewer, SignInLink, Sponsorship, Token


def tidy_name(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", typed).split())


def folded_name(typed: str) -> str:
    """Return what is left of a name without its case, width and spaces, which an IME decides."""
    return tidy_name(typed).replace(" ", "").casefold()


def account_named(typed: str) -> User | None:
    """The exact spelling wins, since a site can hold both Ito and ito."""
    name, folded = tidy_name(typed), folded_name(typed)
    # In Python, because SQLite folds the case of ASCII letters alone.
    stored_names = User.objects.order_by("id").values_list("username", flat=True)
    alike = [stored for stored in stored_names if folded_name(stored) == folded]
    if not alike:
        return None
    return User.objects.filter(username=name if name in alike else alike[0]).first()


def may_let_in(by: User, account: User) -> bool:
    """Whoever sees a sign-in link can use it, so it must open nothing that they could not."""
    if Reviewer.objects.filter(user=account, project__managers=by).exists():
        return True
    made_it = Sponsorship.objects.filter(account=account, sponsor=by).exists()
    return made_it and not account.projects.exclude(pk__in=by.projects.all()).exists()


def usable_link(account_id: int, secret: str) -> SignInLink | None:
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

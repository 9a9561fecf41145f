"""The making of accounts, of their sign-in links and of their passwords."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.actions.accounts.tokens import new_secret
from annotation_site.models import SignInLink, Token
from annotation_site.queries.accounts.names import account_named, tidy_name

LINK_LASTS = timedelta(days=3)
LONGEST_NAME = 150


def ensure_manager(name: str) -> User:
    return account_named(name) or create_account(name)


def create_account(typed: str) -> User:
    name = tidy_name(typed)
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        message = _("A user name needs 1 to %(limit)s characters, all of them visible.")
        raise ValidationError(message % {"limit": LONGEST_NAME})
    account, _is_new = User.objects.get_or_create(username=name, defaults={"password": make_password(None)})
    return account


def new_sign_in_path(account: User, maker: User | None = None) -> str:
    """Return the path of a new sign-in link, which replaces the account's earlier one.

    There is no `maker` for a link that is made on the server.
    """
    secret = new_secret()
    values = {"maker": maker, "digest": Token.digest_of(secret), "expires_at": timezone.now() + LINK_LASTS}
    SignInLink.objects.update_or_create(account=account, defaults=values)
    return reverse("sign-in-link", args=[account.pk, secret])


def end_sign_in_link(account: User) -> None:
    SignInLink.objects.filter(account=account).delete()


@transaction.atomic
def spend_sign_in_link(link: SignInLink) -> bool:
    """Use the link up, and return False if another request was first."""
    deleted, _tables = SignInLink.objects.filter(pk=link.pk, digest=link.digest).delete()
    if not deleted:
        return False
    if link.maker:
        # Otherwise its maker could stay in the account unnoticed, while its owner starts a private project.
        link.account.set_unusable_password()
        save_password(link.account)
    return True


@transaction.atomic
def save_password(account: User, *, keep_seats: bool = False) -> int:
    """End every other way in, and return the number of API tokens that ended.

    Other sessions end by themselves, as each holds a hash of the password.
    A seat is the labelling page that a manager opens for themselves.
    """
    account.save(update_fields=["password"])
    end_sign_in_link(account)
    if not keep_seats:
        Token.objects.filter(annotator__manager=account).delete()
    ended, _tables = Token.objects.filter(manager=account).delete()
    return ended

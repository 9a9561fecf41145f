"""The finding of an account by a name, however the name was typed."""

import unicodedata

from django.contrib.auth.models import User


def tidy_name(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", typed).split())


def folded_name(typed: str) -> str:
    """Return what is left of a name without its case, width and spaces, which an IME decides."""
    return tidy_name(typed).replace(" ", "").casefold()


def account_named(typed: str) -> User | None:
    """Return the account with that name, whatever its case, width and spaces.

    The exact spelling wins, since a site can hold both Ito and ito.
    """
    # The names are compared in Python, because SQLite folds the case of ASCII letters alone.
    wanted = folded_name(typed)
    all_names = User.objects.order_by("id").values_list("username", flat=True)
    alike = [name for name in all_names if folded_name(name) == wanted]
    if not alike:
        return None
    exact = tidy_name(typed)
    return User.objects.filter(username=exact if exact in alike else alike[0]).first()

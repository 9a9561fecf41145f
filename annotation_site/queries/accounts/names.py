"""The finding of an account by a name, however the name was typed."""

import unicodedata

from django.contrib.auth.models import User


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

"""`pssa link` prints a manager's sign-in link."""

from django.conf import settings
from django.contrib.auth.models import User

from annotation_site.actions.accounts.sign_in import new_sign_in_path
from annotation_site.management.manager_command import ManagerCommand

_DEFAULT_ADDRESS = "http://127.0.0.1:8000"  # where `pssa serve` listens


class Command(ManagerCommand):
    help = "Prints a link that signs a manager in once. The manager is created if absent."

    def line_for(self, manager: User) -> str:
        return (settings.PUBLIC_URL or _DEFAULT_ADDRESS) + new_sign_in_path(manager)

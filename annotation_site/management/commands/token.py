"""`pssa token` prints a manager's API token."""

from django.contrib.auth.models import User

from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.management.manager_command import ManagerCommand


class Command(ManagerCommand):
    help = "Prints a new API token for a manager, who is created if absent."

    def line_for(self, manager: User) -> str:
        return issue_token(manager=manager)

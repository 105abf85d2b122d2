from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from annotator.management.base import QuothCommand
from annotator.models import User
from annotator.services.accounts import reset_path


class Command(QuothCommand):
    help = "Print a link with which someone chooses a new password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            raise CommandError(
                f"No account is named {username!r}. The accounts: {names or 'none'}."
            ) from None
        self.stdout.write(f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{reset_path(user)}")

from typing import Any

from django.conf import settings

from annotator.management.base import QuothCommand
from annotator.services.invitations import first_lead_notice


class Command(QuothCommand):
    help = "Create or upgrade the database and, while there is no account, print the first lead's link."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("The database is up to date.")
        self.stdout.write(first_lead_notice(settings.PUBLIC_URL or "http://127.0.0.1:8000"))

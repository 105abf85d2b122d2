from typing import Any

from django.core.management.base import CommandError

from annotator.management.base import QuothCommand
from annotator.services.health import check_health


class Command(QuothCommand):
    help = "Exit with 0 if the database and a background worker both answer."
    needs_database = False  # A check must not upgrade anything.

    def handle(self, *args: Any, **options: Any) -> None:
        if down := [part for part, answers in check_health().items() if not answers]:
            raise CommandError(f"Not answering: {', '.join(down)}")
        self.stdout.write("The database and a worker are answering.")

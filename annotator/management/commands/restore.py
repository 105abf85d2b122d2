from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management.base import QuothCommand
from annotator.management.progress import tables_bar
from annotator.models import Novel, User
from annotator.services.backups import restore_backup


class Command(QuothCommand):
    help = "Load a backup into an empty installation, on SQLite or Postgres."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore_backup(file, tables_bar)
        self.stdout.write(
            f"Restored {file}. Novels: {Novel.objects.count()}. Accounts: {User.objects.count()}."
        )

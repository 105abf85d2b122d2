from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management.base import QuothCommand
from annotator.management.progress import tables_bar
from annotator.services.backups import write_backup


class Command(QuothCommand):
    help = "Write a consistent copy of everything to FILE. People can go on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        write_backup(file, tables_bar)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")

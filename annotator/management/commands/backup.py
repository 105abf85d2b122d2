from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotator.management.base import QuothCommand
from annotator.services.backups import write_backup

show_progress = partial(tqdm, unit="table", delay=1, leave=False, disable=None)


class Command(QuothCommand):
    help = "Write a consistent copy of everything to FILE. People can go on working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        write_backup(file, show_progress)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")

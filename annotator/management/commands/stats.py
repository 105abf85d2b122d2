from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from annotator.analysis.statistics import counts
from annotator.management.base import QuothCommand
from annotator.management.corpora import annotated_novels
from annotator.management.printing import table


class Command(QuothCommand):
    help = "Count the quotations, characters and mentions of annotated novels."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "corpus", type=Path, metavar="CORPUS", help="one annotated novel, or a folder of them"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, corpus: Path, **options: Any) -> None:
        novels = {name: counts(book) for name, book in annotated_novels(corpus).items()}
        if options["json"]:
            self.stdout.write(msgspec.json.encode(novels).decode())
            return
        rows = [list(c.row().values()) for c in novels.values()]
        spoken = sum(c.words * c.dialogue for c in novels.values()) / sum(c.words for c in novels.values())
        header = ["Novel", *next(iter(novels.values())).row(), "Dialogue"]
        lines = [[c.title, *row, f"{c.dialogue:.0%}"] for c, row in zip(novels.values(), rows, strict=True)]
        total = ["Total", *map(sum, zip(*rows, strict=True)), f"{spoken:.0%}"]
        self.stdout.write(table([header, *lines, total]))

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from annotator import formats
from annotator.management.base import QuothCommand
from annotator.management.progress import progress_bar
from annotator.suggest import DEFAULT_METHOD, METHODS, draft
from annotator.suggest.marks import STYLE_LABELS


class Command(QuothCommand):
    help = "Draft a novel's annotations, and write them as a PDNC folder."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "text", type=Path, metavar="TEXT", help="the novel, in any format that Quoth reads"
        )
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
        parser.add_argument("--characters", type=Path, metavar="CSV", help="use this character_info.csv")
        parser.add_argument(
            "--quotations", type=Path, metavar="CSV", help="use the spans of this quotation_info.csv"
        )
        parser.add_argument(
            "--method", choices=METHODS, default=DEFAULT_METHOD, help="how to choose speakers"
        )
        parser.add_argument("--style", choices=STYLE_LABELS, help="how speech is marked (default: detect it)")

    def handle(self, *args: Any, **options: Any) -> None:
        book = formats.read(options["text"]).book
        characters = formats.read_characters(options["characters"]) if options["characters"] else None
        parts = None
        if options["quotations"]:
            text, parts = formats.read_spans(options["quotations"], options["text"])
            book = replace(book, text=text)
        with progress_bar(total=1.0, bar_format="Drafting {bar} {percentage:3.0f}%") as bar:
            annotations = draft(
                book.text,
                characters=characters,
                parts=parts,
                style=options["style"],
                language=book.language,
                method=options["method"],
                progress=lambda done: bar.update(done - bar.n),
            )
        formats.save(formats.write(replace(book, annotations=annotations), "pdnc"), options["out"])
        self.stdout.write(
            f"Wrote {len(annotations.quotations):,} quotations and {len(annotations.characters):,} characters "
            f"to {options['out']}."
        )

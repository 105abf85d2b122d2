from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator import formats
from annotator.formats.pdnc import DRAFT_NOTICE
from annotator.management.base import QuothCommand
from annotator.management.lookup import find_novel
from annotator.services.exports import LEFT_OUT, Export, export_novel


class Command(QuothCommand):
    help = "Write a novel's gold, or another of its layers, into a folder."
    subject = "SLUG"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("subject", metavar=self.subject)
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
        parser.add_argument("--format", choices=formats.WRITERS, default="pdnc", help="default: pdnc")
        parser.add_argument(
            "--layer", default="", help="gold, draft, an annotator's name or a layer's number"
        )
        parser.add_argument("--partial", action="store_true", help="export gold without its open disputes")

    def handle(self, *args: Any, **options: Any) -> None:
        export = self.export(
            options["subject"], {name: options[name] for name in ("layer", "format", "partial")}
        )
        formats.save(export.files, options["out"])
        for folder in {Path(name).parent for name in export.files} | {Path()}:
            for notice in (folder / LEFT_OUT, folder / DRAFT_NOTICE):  # An earlier export may have left them.
                if notice.as_posix() not in export.files:
                    (options["out"] / notice).unlink(missing_ok=True)
        self.stdout.write(f"Wrote to {options['out']}: {export.summary}.")

    def export(self, subject: str, choices: dict[str, Any]) -> Export:
        return export_novel(find_novel(subject), None, **choices)

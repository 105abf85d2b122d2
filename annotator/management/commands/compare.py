from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from annotator import formats
from annotator.agreement.comparison import Comparison
from annotator.agreement.matching import matched_sides
from annotator.agreement.report import Report, check_same_text, report
from annotator.management.base import QuothCommand
from annotator.management.printing import figure, table
from annotator.management.progress import reading_bar
from annotator.scheme import InputError


class Command(QuothCommand):
    help = "Compare two or more annotations of one text, and measure their agreement."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", type=Path, nargs="+", metavar="DIR", help="in any annotated format")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        if len(paths) < 2:
            raise InputError("Name at least two folders to compare.")
        books = [formats.read(path).book for path in reading_bar(paths, unit=" layers")]
        names = [path.resolve().name for path in paths]
        layers = {}
        for number, (path, book, name) in enumerate(zip(paths, books, names, strict=True), 1):
            if book.annotations is None:
                raise InputError(f"{path} is a text without annotations.")
            check_same_text((str(paths[0]), str(path)), books[0].text, book.text)
            distinct = name if names.count(name) == 1 else f"{name} ({number})"
            layers[distinct] = book.annotations.as_finished()
        found = report(Comparison(books[0].text, matched_sides(layers), books[0].chapters))
        self.stdout.write(msgspec.json.encode(found).decode() if options["json"] else _in_words(found))


def _in_words(found: Report) -> str:
    lines = []
    for person in found.characters:
        lines.append(f"Character {person.name}: {', '.join(person.differences)}")
        lines += [f"    {name}: {person.in_words().get(name, 'not listed')}" for name in found.annotators]
    for one in found.disagreements:
        lines.append(f"{one.chapter}, {one.start}–{one.end}: {one.words}")
        for aspect, answers in one.answers.items():
            lines += [f"    {aspect}, {name}: {answer}" for name, answer in answers.items()]
    header = ["", "n", "observed", "Cohen's kappa", "Fleiss' kappa", "alpha", "F1"]
    rows = [
        [
            name,
            m.n,
            figure(m.observed),
            *(figure(v, "–") for v in (m.cohen_kappa, m.fleiss_kappa, m.krippendorff_alpha, m.f1)),
        ]
        for name, m in found.agreement.items()
    ]
    counts = f"{found.agreed:,} agreed, {len(found.disagreements):,} disputed, {len(found.unfinished):,} unfinished."
    return "\n".join([*lines, "", counts, "", table([header, *rows]), "– is undefined, or does not apply."])

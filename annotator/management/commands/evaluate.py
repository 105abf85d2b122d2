import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from annotator import formats
from annotator.analysis.evaluation import Evaluation, evaluate_method, evaluate_replay, judge, shares
from annotator.management.base import QuothCommand
from annotator.management.corpora import annotated_novels
from annotator.management.printing import figure, table
from annotator.management.progress import progress_bar
from annotator.scheme import Annotations, Book, InputError
from annotator.suggest import DEFAULT_METHOD, METHODS

_COLUMNS = {
    "speaker": "All",
    "speaker_frequent": "Frequent",
    "speaker_explicit": "Explicit",
    "speaker_anaphoric": "Anaphoric",
    "speaker_implicit": "Implicit",
}
_GROUPS = {"sieves": "sieve", "categories": "syntactic category"}


class Command(QuothCommand):
    help = "Score an attribution method on annotated novels, given their spans and character lists."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "corpus", type=Path, metavar="CORPUS", help="one annotated novel, or a folder of them"
        )
        parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument(
            "--replay", action="store_true", help="simulate an annotator, and count their actions"
        )
        mode.add_argument("--raw", action="store_true", help="give the method the text alone")
        mode.add_argument(
            "--predicted", type=Path, metavar="PATH", help="score this output, such as BookNLP's"
        )
        parser.add_argument("--errors", action="store_true", help="list the wrong speakers in context")
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="write what was suggested, as PDNC folders"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["replay"] and options["method"] != DEFAULT_METHOD:
            raise InputError(
                "A replay follows the workspace, whose live suggestions are the default method's."
            )
        books = annotated_novels(options["corpus"])
        results = {}
        for name, result in _evaluate(books, options):
            results[name] = result
            if options["out"]:
                formats.save(
                    formats.write(replace(books[name], annotations=result.predicted)), options["out"] / name
                )
        seen = [name for name, result in results.items() if result.seen_in_training]
        if seen:
            self.stderr.write(
                f"The weights were trained on {', '.join(seen)}, so these figures overstate their accuracy."
            )
        total = sum(results.values(), Evaluation())
        if options["json"]:
            self.stdout.write(json.dumps(_as_json(results, total, options) | {"seen_in_training": seen}))
        else:
            self.stdout.write("\n".join(_as_text(results, total, options)))


def _evaluate(books: dict[str, Book], options: dict[str, Any]) -> Iterator[tuple[str, Evaluation]]:
    if options["predicted"]:
        yield from _judge_output(books, annotated_novels(options["predicted"]))
        return
    count = sum(len((book.annotations or Annotations()).quotations) for book in books.values())
    with progress_bar(total=count, unit=" quotations") as bar:
        for name, book in books.items():
            bar.set_description(name)
            if options["replay"]:
                yield name, evaluate_replay(book, tick=bar.update)
            else:
                yield name, evaluate_method(book, options["method"], raw=options["raw"], tick=bar.update)


def _judge_output(books: dict[str, Book], outputs: dict[str, Book]) -> Iterator[tuple[str, Evaluation]]:
    if len(books) == len(outputs) == 1:
        outputs = dict(zip(books, outputs.values(), strict=True))
    if not books.keys() & outputs.keys():
        raise InputError(f"The corpus has no novel called {', '.join(outputs)}.")
    for name in (name for name in books if name in outputs):
        text, gold = books[name].text, (books[name].annotations or Annotations()).answers()
        output = formats.transfer(outputs[name], text, name, formats.Report())
        yield name, judge(text, gold, output.annotations or Annotations())


def _as_json(results: dict[str, Evaluation], total: Evaluation, options: dict[str, Any]) -> dict[str, Any]:
    errors = {name: msgspec.to_builtins(result.errors) for name, result in results.items()}
    return {
        "method": "imported" if options["predicted"] else options["method"],
        **total.score.figures(),
        "novels": {name: result.score.figures() for name, result in results.items()},
        "by_reason": shares(total.by_reason),
        "by_reason_with_earlier_known": shares(total.earlier_known),
        "by_confidence": dict(sorted(shares(total.calibration).items())),
    } | ({"errors": errors} if options["errors"] else {})


def _as_text(results: dict[str, Evaluation], total: Evaluation, options: dict[str, Any]) -> Iterator[str]:
    for name, result in results.items() if options["errors"] else ():
        for error in result.errors:
            yield f"{name}, {error.start}: {error.gold}, not {error.predicted} {error.reason and f'({error.reason})'}"
            yield f"    …{error.before} >>{error.words}<< {error.after}…\n"
    rows = [
        [
            name + " *" * result.seen_in_training,
            result.score.totals["speaker"],
            *(figure(result.score.figures().get(c), "–") for c in _COLUMNS),
        ]
        for name, result in (results | {"All novels": total}).items()
    ]
    yield table([["Speaker accuracy", "Quotations", *_COLUMNS.values()], *rows])
    if any(result.seen_in_training for result in results.values()):
        yield "* The weights were trained on this novel.\n"
    group = _GROUPS.get(options["method"], "evidence")
    for heading, tally in (
        (f"By {group}", total.by_reason),
        ("With earlier speakers known", total.earlier_known),
    ):
        if groups := shares(tally):
            lines = (
                [name, int(row["n"]), figure(row["share"]), figure(row["accuracy"])]
                for name, row in groups.items()
            )
            yield table([[heading, "Quotations", "Share", "Accuracy"], *lines])
    yield table(
        [[name, figure(value)] for name, value in total.score.figures().items() if name not in _COLUMNS]
    )

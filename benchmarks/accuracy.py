"""Every accuracy figure, on novels that no model was trained or tuned on. Needs the `training` extra."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from annotator.analysis.evaluation import Evaluation, evaluate_method, evaluate_replay, shares
from annotator.scheme import Book
from annotator.suggest import METHODS, weights
from benchmarks.installation import ROOT, SHARED
from benchmarks.library import corpus_novel

# Every rule and setting was chosen on the other sixteen. Keep it so: never read the errors on these.
HELD_OUT = (
    "ARoomWithAView",
    "NorthangerAbbey",
    "TheManWhoWasThursday",
    "TheSignOfTheFour",
    "TheSportOfTheGods",
)
_BY_THEIR_AUTHORS = (
    "APassageToIndia",
    "HowardsEnd",
    "Emma",
    "MansfieldPark",
    "PrideAndPrejudice",
    "SenseAndSensibility",
)
# For each fold, the novels that it is scored on and those that it is not trained on.
FOLDS = {
    "by-novel": (HELD_OUT, HELD_OUT),
    "by-author": (
        HELD_OUT[:2],
        HELD_OUT[:2] + _BY_THEIR_AUTHORS,
    ),  # The other three are their authors' only ones.
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="where each fold's weights are trained, unless they are there"
    )
    folder = parser.parse_args().folder.resolve()
    for fold, (_, unseen) in FOLDS.items():
        if not (folder / fold / weights.SOURCES).exists():
            command = [sys.executable, "-m", "training", SHARED / "data" / "pdnc", "--out", folder / fold]
            subprocess.run([*command, "--without", *unseen], cwd=ROOT, check=True)
    books = {name: corpus_novel(name) for name in HELD_OUT}
    own: dict[str, Callable[[Book], Evaluation]] = {
        "raw": partial(evaluate_method, method="default", raw=True),
        "raw, with single marks": lambda book: evaluate_method(
            replace(book, text=book.text.replace('"', "'")), "default", raw=True
        ),
        "given": partial(evaluate_method, method="default"),
        "replay": evaluate_replay,
    }
    papers = {method: partial(evaluate_method, method=method) for method in list(METHODS)[1:]}
    for task, evaluate in (own | papers).items():
        results: dict[str, Evaluation] = {}
        for fold, (scored, _) in list(FOLDS.items())[: 2 if task in ("raw", "given", "replay") else 1]:
            with weights.using(folder / fold):
                results |= {name: evaluate(books[name]) for name in scored}
            assert not any(result.seen_in_training for result in results.values())
            total = sum(results.values(), Evaluation())
            tables = {
                name: shares(getattr(total, name)) for name in ("by_reason", "earlier_known", "calibration")
            }
            novels = {name: result.score.figures() for name, result in results.items()}
            print(
                json.dumps({"task": task, "fold": fold, **total.score.figures(), **tables, "novels": novels}),
                flush=True,
            )

"""Times each feature but consensus through each interface, on a small novel, a large one, and ten times that."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from annotator import formats
from annotator.agreement.comparison import Comparison
from annotator.agreement.matching import matched_sides
from annotator.management.printing import table
from annotator.scheme import Book
from annotator.suggest.outline import outline
from benchmarks.installation import SHARED, Installation, installation
from benchmarks.library import corpus_novel, gold_of, repeated, second_opinion
from benchmarks.people import Person

Timings = Iterator[tuple[str, float]]

_PAGES = (
    *("/projects/{project}/", "/novels/{novel}/", "/novels/{novel}/preview/", "/novels/{novel}/export/"),
    "/layers/{layer}/",
    *("/novels/{novel}/insights/", "/novels/{novel}/scores/?layer={layer}"),
    *(
        f"/api/layers/{{layer}}/{path}"
        for path in ("chapters/1/", "overview/", "search/?query=the", "uses/?key=c1")
    ),
    "/api/layers/{draft}/suggestions/?at={middle}",
    *("/api/novels/{novel}/insights/", "/api/novels/{novel}/concordance/?words=dear"),
    *(f"/api/novels/{{novel}}/export/?partial=1&format={name}" for name in formats.WRITERS),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("server", "commands", "texts"))
    only = parser.parse_args().only
    emma = corpus_novel("Emma")
    books = {"Daisy Miller": corpus_novel("DaisyMiller"), "Emma": emma, "Emma x10": repeated(emma, 10)}
    results: dict[str, dict[str, float]] = {}
    with installation() as quoth:
        quoth.attach()
        quoth.start()
        for size, book in books.items():
            for part, timings in (("server", _server), ("commands", _commands)):
                for name, value in timings(quoth, book) if only in (None, part) else ():
                    results.setdefault(name, {})[size] = round(value)
        texts = {name: round(value) for name, value in (_texts(quoth) if only in (None, "texts") else ())}
    print(
        table(
            [["Milliseconds, unless MB", *books], *([name, *row.values()] for name, row in results.items())]
        )
    )
    print(table([["Texts", ""], *([name, value] for name, value in texts.items())]))
    print(json.dumps(results | texts))


def _timed(action: Callable[[], object], runs: int = 1) -> float:
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return 1000 * statistics.median(seconds)


def _server(quoth: Installation, book: Book) -> Timings:
    from annotator.analysis.replay import unanswered
    from annotator.models import User
    from annotator.services.assignments import adopt_work
    from annotator.services.layers import mark_changed, write_draft
    from annotator.services.novels import add_novel
    from annotator.services.projects import create_project

    user = User.objects.get_or_create(username="lead")[0]
    novel, gold = add_novel(create_project(book.title, lead=user), book), gold_of(book)
    layers = [
        adopt_work(novel, each, name=f"Layer {n}").layer
        for n, each in enumerate((gold, second_opinion(gold)))
    ]
    half = len(gold.quotations) // 2
    draft = write_draft(
        novel, replace(gold, quotations=gold.quotations[:half] + unanswered(gold).quotations[half:])
    )
    middle = gold.quotations[half].span
    ids = {"project": novel.project_id, "novel": novel.pk, "layer": layers[0].pk, "draft": draft.pk}
    lead = Person(quoth.url, quoth.session_of(user))

    lead.api("GET", f"novels/{novel.pk}/consensus/docket/")  # `consensus` times the first comparison.

    def get(path: str) -> float:
        if "suggestions" not in path:
            mark_changed(layers[1])  # As if an annotator had just saved, so that nothing comes from a cache.
        address = path.format(**ids, middle=middle.start)
        return _timed(lambda: lead.request("GET", address).raise_for_status())

    for path in _PAGES:
        print(book.title, path, file=sys.stderr)
        yield (
            f"GET {path.split('?at=')[0]}",
            statistics.median(get(path) for _ in range(3)),
        )
    base = f"novels/{novel.pk}/"
    yield "POST an assignment", _timed(partial(lead.api, "POST", f"{base}assign/", {"annotator": "lead"}))
    sides = matched_sides({"a": gold, "b": second_opinion(gold)})
    yield "Comparison of two layers", _timed(partial(Comparison, book.text, sides, book.chapters), 3)
    yield "Outline, after which it can be assigned", _timed(partial(outline, book.text))


def _command(quoth: Installation, *arguments: str | Path) -> tuple[float, float]:
    """Its milliseconds, and its peak memory in MB."""
    print(*arguments, file=sys.stderr)
    # A child starts with its parent's peak, so a small process stands between.
    measuring = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measuring, quoth.programs / "quoth", *arguments]
    started = time.perf_counter()
    peak = subprocess.check_output(command, env=os.environ | quoth.settings)
    return 1000 * (time.perf_counter() - started), int(peak) / 1024


def _commands(quoth: Installation, book: Book) -> Timings:
    slug = f"novel-{len(book.text)}"
    one, other, out = (quoth.folder / f"{slug}-{name}" for name in ("one", "other", "out"))
    formats.save(formats.write(book), one)
    formats.save(formats.write(replace(book, annotations=second_opinion(gold_of(book)))), other)
    yield "quoth import_novel", _command(quoth, "import_novel", one, "--slug", slug)[0]
    yield "quoth export_novel", _command(quoth, "export_novel", slug, "--out", out)[0]
    yield "quoth compare", _command(quoth, "compare", one, other)[0]
    yield "quoth stats", _command(quoth, "stats", one)[0]
    drafting = _command(quoth, "suggest", one / "novel_text.txt", "--out", out)
    yield from zip(("quoth suggest", "quoth suggest, MB"), drafting, strict=True)


def _texts(quoth: Installation) -> Timings:
    quoth.stop()  # Or the worker would draft each import meanwhile.
    text = formats.read(SHARED / "data" / "texts" / "david-copperfield.txt").book.text
    for at, (name, content) in enumerate(
        {
            "David Copperfield": text,
            "ten times that": text * 10,
            "as one paragraph": " ".join(text.split()),
        }.items()
    ):
        (path := quoth.folder / f"text-{at}.txt").write_text(content, encoding="utf-8")
        yield from zip(
            (f"Import {name}", f"Import {name}, MB"), _command(quoth, "import_novel", path), strict=True
        )
    yield from zip(
        ("Draft as one paragraph", "Draft as one paragraph, MB"),
        _command(quoth, "suggest", path, "--out", quoth.folder / "out"),
        strict=True,
    )

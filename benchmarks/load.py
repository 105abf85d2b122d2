"""Annotators who each save once a second, on a whole corpus, while a novel is being drafted."""

import argparse
import json
import multiprocessing
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice

from benchmarks.installation import SHARED, Installation, installation
from benchmarks.people import EditStream, Person

Figures = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, choices=range(1, 601), metavar="1..600")
    seconds = parser.parse_args().seconds
    # A process for each mode, since Django is set up once in a process.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        sqlite = pool.submit(measure, production=False, annotators=20, seconds=seconds).result()
        postgres = pool.submit(measure, production=True, annotators=100, seconds=seconds).result()
    print(json.dumps(postgres | {"sqlite": sqlite}))


def measure(*, production: bool, annotators: int, seconds: int) -> Figures:
    mode = "Postgres" if production else "SQLite"
    with installation(production=production) as quoth:
        print(f"{mode}: loading the corpus", file=sys.stderr)
        lead, longest, seats = _fill(quoth, annotators)
        quoth.start()
        streams = [EditStream(person, layer, interval=1) for person, layer in seats]
        print(f"{mode}: {annotators} annotators save for {seconds} s", file=sys.stderr)
        drafting = lead.api("POST", f"novels/{longest}/draft/")["id"]
        lead.job_in("running", drafting)
        for stream in streams:
            stream.start()
            time.sleep(1 / annotators)
        drafts, deadline = 0, time.monotonic() + seconds
        while time.monotonic() < deadline:
            if lead.api("GET", f"jobs/{drafting}/")["state"] == "done":
                drafting = lead.api("POST", f"novels/{longest}/draft/")["id"]
                drafts += 1
            time.sleep(0.4)
        for stream in streams:
            stream.stopping.set()
        for stream in streams:
            stream.finish()
        percentiles = statistics.quantiles((1000 * s for stream in streams for s in stream.seconds), n=100)
        return {
            "annotators": annotators,
            "edits": sum(len(stream.acknowledged) for stream in streams),
            "p50_ms": round(percentiles[49], 1),
            "p95_ms": round(percentiles[94], 1),
            "p99_ms": round(percentiles[98], 1),
            "errors": sum(stream.errors for stream in streams),
            "lost_edits": sum(stream.discrepancies() for stream in streams),
            "drafts_finished": drafts,
        }


def _fill(quoth: Installation, annotators: int) -> tuple[Person, int, list[tuple[Person, int]]]:
    """Each novel gets a draft, gold and its share of the annotators' layers, one at least."""
    quoth.attach()
    from annotator import formats
    from annotator.models import Layer, Membership, Role, User
    from annotator.services.assignments import assign_novel
    from annotator.services.layers import create_layer, write_draft
    from annotator.services.novels import add_novel
    from annotator.services.projects import create_project

    lead = User.objects.create(username="lead")
    project = create_project("Corpus", lead=lead)
    novels = []
    for reading in formats.read_all(SHARED / "data" / "pdnc"):
        assert reading.book.annotations
        novels.append(add_novel(project, reading.book))
        write_draft(novels[-1], reading.book.annotations)
        create_layer(novels[-1], Layer.Kind.GOLD, "Gold", reading.book.annotations)
    seats = []
    for number, novel in enumerate(islice(cycle(novels), max(annotators, len(novels)))):
        user = User.objects.create(username=f"annotator-{number}")
        Membership.objects.create(project=project, user=user, role=Role.ANNOTATOR)
        seats.append((Person(quoth.url, quoth.session_of(user)), assign_novel(novel, user).layer_id))
    longest = max(novels, key=lambda novel: novel.length)
    return Person(quoth.url, quoth.session_of(lead)), longest.pk, seats[:annotators]

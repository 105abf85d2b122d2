"""Times a lead's pages just after an annotator has saved: with two annotators, with thirty, and on a huge novel."""

import json
import re
import statistics
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from functools import partial

import psutil

from annotator.agreement.matching import matched_sides
from annotator.agreement.persons import compare_lists
from annotator.management.printing import table
from annotator.scheme import Annotations, Book, Character
from benchmarks.installation import Installation, installation
from benchmarks.library import corpus_novel, gold_of, repeated, second_opinion
from benchmarks.people import Person

Timings = Iterator[tuple[str, str]]
RUNS = 9


def main() -> None:
    emma = corpus_novel("Emma")
    cases = {
        "Daisy Miller": (corpus_novel("DaisyMiller"), 2),
        "Emma": (emma, 2),
        "Emma, 30 annotators": (emma, 30),
        "Emma x10": (repeated(emma, 10), 2),
    }
    results: dict[str, dict[str, str]] = {}
    with installation() as quoth:
        quoth.attach()
        for name, (book, annotators) in cases.items():
            quoth.start()  # Afresh, so that its memory is this novel's.
            for row, value in _Team(quoth, name, book, annotators).timings():
                print(name, row, value, file=sys.stderr)
                results.setdefault(row, {})[name] = value
            quoth.stop()
    print(table([["Milliseconds", *cases], *([name, *row.values()] for name, row in results.items())]))
    print(f"Matching two lists of 2,000 characters who share an alias: {_matching():.0f} ms")
    print(json.dumps(results))


def _matching() -> float:
    def characters(side: str) -> Annotations:
        return Annotations(tuple(Character(f"c{n}", f"{side * (n % 2)} {n}", ("Sir",)) for n in range(2000)))

    started = time.perf_counter()
    compare_lists(matched_sides({side: characters(side) for side in "AB"}), ())
    return 1000 * (time.perf_counter() - started)


class _Team:
    """Each annotator has answered the whole novel, differing from gold in every seventh quotation."""

    def __init__(self, quoth: Installation, name: str, book: Book, annotators: int) -> None:
        from annotator.models import Membership, Role, User
        from annotator.services.assignments import adopt_work, submit_assignment
        from annotator.services.novels import add_novel
        from annotator.services.projects import create_project

        lead = User.objects.create(username=f"{name} lead")
        self.novel = add_novel(create_project(name, lead=lead), book)
        self.layers, users = [], []
        for number in range(annotators):
            users.append(user := User.objects.create(username=f"{name} {number}"))
            Membership.objects.create(project=self.novel.project, user=user, role=Role.ANNOTATOR)
            answers = second_opinion(gold_of(book), number) if number else gold_of(book)
            submit_assignment(assignment := adopt_work(self.novel, answers, annotator=user))
            self.layers.append(assignment.layer_id)
        self.lead, self.annotator, self.peer = (
            Person(quoth.url, quoth.session_of(u)) for u in (lead, *users[:2])
        )
        self.server = psutil.Process(quoth.processes["web"].popen.pid)
        self.saves = 0

    def save(self) -> None:
        """One answer, in another chapter each time, so that no result can come from an earlier request."""
        rows: list[dict[str, object]] = []
        while not rows:
            self.saves += 1
            chapter = 7 * self.saves % len(self.novel.chapters)
            rows = self.annotator.api("GET", f"layers/{self.layers[0]}/chapters/{chapter}/")["quotations"][1:]
        row = json.loads(json.dumps(rows[-1]))
        value = row["value"] | {"type": "Anaphoric" if row["value"]["type"] == "Explicit" else "Explicit"}
        change = {"kind": "quotation", "key": value["id"], "base": row["version"], "value": value}
        edit = {"id": str(uuid.uuid4()), "label": "Type", "changes": [change]}
        self.annotator.api("POST", f"layers/{self.layers[0]}/edits/", edit)

    def after_a_save(self, action: Callable[[], object]) -> str:
        """The median time, with the server's mean CPU time in brackets."""
        seconds, cpu = [], 0.0
        for _ in range(RUNS):
            self.save()
            cpu -= sum(self.server.cpu_times()[:2])
            started = time.perf_counter()
            action()
            seconds.append(time.perf_counter() - started)
            cpu += sum(self.server.cpu_times()[:2])
        return f"{1000 * statistics.median(seconds):.0f} ({1000 * cpu / RUNS:.0f})"

    def to_the_end(self, method: str, path: str, person: Person | None = None) -> str:
        """The first reply and, if that is a progress bar, the time until the result."""
        started = time.perf_counter()
        reply = (person or self.lead).request(method, path)
        reply.raise_for_status()
        first = f"{1000 * (time.perf_counter() - started):.0f}"
        if not (job := re.search(r'data-job="(\d+)"', reply.content.decode(errors="replace"))):
            return first
        self.lead.job_in("done", int(job[1]))
        self.lead.request("GET", reply.url.removeprefix(self.lead.url)).raise_for_status()
        return f"{first}, job {1000 * (time.perf_counter() - started):.0f}"

    def timings(self) -> Timings:
        page, api = self.novel.get_absolute_url(), f"novels/{self.novel.pk}/consensus/"
        self.lead.request("GET", "/")
        yield "First comparison", self.to_the_end("GET", f"{page}consensus/")
        yield "Open a round", self.to_the_end("POST", f"{page}consensus/rounds/")
        self.lead.api("GET", f"{api}docket/")
        start, end = self.lead.api("GET", f"{api}docket/")["entries"][3]["span"]
        pages = {
            "List of disputes": (self.lead, f"/api/{api}docket/"),
            "Disputes page": (self.lead, f"{page}consensus/disputes/"),
            "One dispute": (self.lead, f"/api/{api}hearing/?start={start}&end={end}"),
            "Consensus page": (self.lead, f"{page}consensus/"),
            "Novel page": (self.lead, page),
            "Project page": (self.lead, self.novel.project.get_absolute_url()),
            "Annotator's first page": (self.peer, "/"),
            "Annotator's round": (self.annotator, f"/layers/{self.layers[0]}/round/"),
        }
        for name, (person, path) in pages.items():
            yield name, self.after_a_save(partial(_fetch, person, path))
        yield "Server's memory, MB", f"{self.server.memory_info().rss / 2**20:.0f}"

        def taking(entries: list[dict[str, object]]) -> dict[str, object]:
            choices = [
                {"type": "Take", "span": e["span"], "basis": e["basis"], "side": str(self.layers[0])}
                for e in entries
            ]
            return {"label": "Take", "choices": choices}

        entries = self.lead.api("GET", f"{api}docket/")["entries"]
        started = time.perf_counter()
        for entry in entries[:RUNS]:
            self.lead.api("POST", f"{api}actions/", taking([entry]))
            self.lead.api("GET", f"{api}docket/")
        yield "Decide, and list again", f"{1000 * (time.perf_counter() - started) / RUNS:.0f}"
        yield "Agreement page", self.to_the_end("GET", f"{page}consensus/agreement/")
        yield "A round's report", self.to_the_end("GET", f"{page}consensus/reports/1.html")
        if rest := [entry for entry in entries[RUNS:] if entry["outcome"] == "open"]:
            self.lead.api("POST", f"{api}actions/", taking(rest))
        for assignment in self.lead.api("GET", "assignments/")["results"]:
            _submit(assignment["id"])
        self.lead.api("GET", f"{api}docket/")
        yield (
            "Compare with gold",
            self.to_the_end("GET", f"/layers/{self.layers[1]}/against-gold/", self.peer),
        )


def _fetch(person: Person, path: str) -> None:
    reply = person.request("GET", path)
    if not reply.ok or b"data-job" in reply.content:
        raise RuntimeError(f"{path} gave {reply.status_code}, or a job in place of its result")


def _submit(assignment: int) -> None:
    from annotator.models import Assignment
    from annotator.services.assignments import submit_assignment

    submit_assignment(Assignment.objects.get(pk=assignment))

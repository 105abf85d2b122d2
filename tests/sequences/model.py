"""What has happened to the novel, in plain values. Neither this nor `expected` imports any of the product."""

from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from tests.sequences.story import DRAFTS, chapter_of, lines_in, lines_of

LEADS = ("lead-a", "lead-b")
ANNOTATORS = ("ann", "bob", "cyd", "dee")


def survivor(merges, who):
    while merges.get(who):
        who = merges[who]
    return who


@dataclass(eq=False)
class Work:
    """An assignment and its layer."""

    side: str  # The layer's id.
    assignment: int
    owners: list  # The present one last.
    chapters: range
    entries: dict
    quotes: dict
    given: frozenset  # The lines that its draft had.
    submitted: bool = False
    has_submitted: bool = False  # Its present owner has, at some time.
    in_round: bool = False
    touched: bool = False
    worked_in: set = field(default_factory=set)  # Chapters.
    blind: dict = field(default_factory=dict)  # By chapter, the last answers that may count as blind.
    owed: set = field(default_factory=set)  # The chapters whose blind answers must have been stored.
    revealed: dict = field(default_factory=dict)  # By owner, the cases that their last round showed.

    @property
    def owner(self):
        return self.owners[-1]

    @property
    def merges(self):
        return {who: entry.merged_into for who, entry in self.entries.items()}

    def answers(self):
        return sorted(q.recast(lambda who: survivor(self.merges, who)) for q in self.quotes.values())

    def answers_in(self, chapter):
        return [quote for quote in self.answers() if quote.chapter == chapter]

    def stands_alone(self, who):
        return who not in self.merges.values()

    def end_blindness(self, chapter):
        self.blind.setdefault(chapter, self.answers_in(chapter))


class Verdict(NamedTuple):
    lines: frozenset
    quotes: tuple
    beneath: dict  # Each side's answers there at the time.
    accepted: str | None = None  # The side, if it came of accepting a layer.


class Import(NamedTuple):
    lines: frozenset
    quotes: tuple


class Change(NamedTuple):
    """What one action of a lead did to the facts."""

    at: int
    before: dict
    after: dict


class Decisions:
    """What the leads have settled, as facts that each can undo and redo.

    The keys are ("line", n), ("name", person), ("merge", person), ("link", entry), ("aside", side),
    ("accepted", side) and ("import", None). A value is kept with the time of its action, so that the same
    decision made again by the other lead is theirs.
    """

    def __init__(self):
        self.facts, self.clock = {}, count()
        self.undo, self.redo = ({lead: [] for lead in LEADS} for _ in range(2))
        self.last_acted = dict.fromkeys(LEADS, -1)

    def all(self, kind):
        return {key: value for (own, key), (_, value) in self.facts.items() if own == kind}

    def record(self, lead, values):
        at = self.last_acted[lead] = next(self.clock)
        after = {key: None if value is None else (at, value) for key, value in values.items()}
        self.undo[lead].append(Change(at, {key: self.facts.get(key) for key in after}, after))
        self.redo[lead].clear()
        self._put(after)

    def overtaken(self, change):
        return {key for key, fact in change.after.items() if self.facts.get(key) != fact}

    def step(self, lead, *, redo):
        """What the other lead has decided since stays."""
        source, target = (self.redo, self.undo) if redo else (self.undo, self.redo)
        change = source[lead].pop()
        keys = change.after.keys() - self.overtaken(change)
        before, after = ({key: facts[key] for key in keys} for facts in (change.before, change.after))
        self.last_acted[lead] = next(self.clock)
        target[lead].append(Change(change.at, after, before))
        self._put(before)

    def _put(self, facts):
        self.facts = {key: fact for key, fact in (self.facts | facts).items() if fact is not None}

    @property
    def accepted(self):
        return self.all("accepted")

    @property
    def imported(self):
        return self.all("import").get(None, Import(frozenset(), ()))

    @property
    def verdicts(self):
        return [verdict for line, verdict in self.all("line").items() if line == min(verdict.lines)]

    @property
    def lines(self):
        return self.imported.lines | set(self.all("line"))

    @property
    def quotes(self):
        """Naming gold's characters as they were before any merge."""
        uncorrected = [quote for quote in self.imported.quotes if quote.lines.isdisjoint(self.all("line"))]
        return sorted([*uncorrected, *(quote for verdict in self.verdicts for quote in verdict.quotes)])

    def person(self, who):
        return survivor(self.all("merge"), who)


class Model:
    def __init__(self):
        self.draft = DRAFTS[0]
        self.works = []
        self.decisions = Decisions()
        self.rounds = 0
        self.seen = {user: set() for user in LEADS + ANNOTATORS}  # A chapter, and whose work or None.
        self.known_as = {}  # The names of those whom decisions name.
        self.corrected = False  # A lead has had a hand in who is who.

    @property
    def compared(self):
        return [work for work in self.works if work.side not in self.decisions.all("aside")]

    @property
    def reviewers(self):
        """A lead who annotates is blind until they submit."""
        return [lead for lead in LEADS if all(w.has_submitted for w in self.works if w.owner == lead)]

    def may_take(self, user, chapters):
        """One lead is always left who can read everything, since the checks look through their eyes."""
        is_busy = any(work.owner == user and set(work.chapters) & set(chapters) for work in self.works)
        return not is_busy and self.reviewers != [user]

    def assign(self, side, assignment, user, chapters):
        self.note_what_leads_see()
        quotes = {key: quote for key, quote in self.draft.quotes.items() if quote.chapter in chapters}
        given = lines_of(quotes.values()) & lines_in(chapters)
        self.works.append(Work(side, assignment, [user], chapters, dict(self.draft.entries), quotes, given))
        return self.works[-1]

    def reassign(self, work, user):
        self.note_what_leads_see()
        self.seen[work.owner] |= {(chapter, work) for chapter in work.worked_in}
        work.owners.append(user)
        work.submitted = work.has_submitted = work.in_round = False

    def edit(self, work, quotes, entries):
        self.note_what_leads_see()
        for chapter, source in self.seen[work.owner]:
            if source is not work:
                work.end_blindness(chapter)
        touched = [*quotes.values(), *map(work.quotes.get, quotes)]
        work.worked_in |= {quote.chapter for quote in touched if quote}
        work.quotes = {key: quote for key, quote in (work.quotes | quotes).items() if quote}
        work.entries |= entries
        work.touched = True

    def submit(self, work):
        work.submitted, work.has_submitted, work.in_round = True, True, False
        for chapter in {quote.chapter for quote in work.quotes.values() if quote.confirmed}:
            self._store(work, chapter)

    def show(self, work, chapters):
        """Its owner is shown a round, or gold."""
        for chapter in chapters:
            if any(quote.confirmed for quote in work.answers_in(chapter)):
                self._store(work, chapter)
            work.end_blindness(chapter)
        self.seen[work.owner] |= {(chapter, None) for chapter in chapters}

    def _store(self, work, chapter):
        # Quoth may be warier than this model of leads, and of work that has changed hands.
        if chapter not in work.blind and work.owner not in LEADS and len(work.owners) == 1:
            work.owed.add(chapter)
        work.end_blindness(chapter)

    def note_what_leads_see(self):
        for lead in self.reviewers:
            others = (work for work in self.works if work.owner != lead)
            self.seen[lead] |= {(chapter, work) for work in others for chapter in work.worked_in}
            self.seen[lead] |= {(chapter_of(line), None) for line in self.decisions.lines}

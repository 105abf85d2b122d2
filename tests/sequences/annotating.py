"""The machine's first half: assignments, and what annotators do with them."""

from collections import Counter
from contextlib import ExitStack
from itertools import count
from random import Random

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from tests.sequences import edits, expected
from tests.sequences.checks import Checks, View
from tests.sequences.driver import Driver, rolled_back
from tests.sequences.model import ANNOTATORS, LEADS, Model
from tests.sequences.story import CHAPTERS, DRAFTS, NAMES, Entry, lines_in

# A step makes its choices from one number, so that it still means something once shrinking drops others.
DICE = st.integers(0, 9999).map(Random)
RANGES = [CHAPTERS] * 3 + [range(0, 1), range(0, 2), range(1, 2), range(1, 3), range(2, 3)]
MOST_WORKS = 5


def step(when=lambda machine: True):
    return lambda function: precondition(when)(rule(dice=DICE)(function))


def annotators_step(function):
    return step(lambda machine: machine.open_works())(function)


class Annotating(RuleBasedStateMachine):
    reached = Counter()  # Over all runs.

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.stack.enter_context(rolled_back())
        self.api, self.model, self.serial = Driver(), Model(), count()
        self.checks = Checks(self.api, self.model, self.reached)
        self.api.write_draft(self.model.draft)
        self.has_acted = False

    def teardown(self):
        self.stack.close()

    def did(self, who, what, *details):
        note(" ".join(map(str, ["  #", f"{who}: {what}", *details])))
        self.reached[what] += 1
        self.has_acted = True

    def open_works(self):
        return [work for work in self.model.works if not work.submitted]

    def takers(self, chapters):
        return [user for user in ANNOTATORS + LEADS if self.model.may_take(user, chapters)]

    # Assignments

    def give(self, user, chapters):
        self.did(user, "assigned", list(chapters))
        terms = {"annotator": user, "first_chapter": chapters[0], "last_chapter": chapters[-1]}
        made = self.api.post(LEADS[0], f"{self.api.path}/assign", terms).json()
        work = self.model.assign(str(made["layer"]), made["id"], user, chapters)
        assert self.api.read_layer(user, work.side) == (work.entries, work.quotes)
        return work

    @step(lambda self: len(self.model.works) < MOST_WORKS)
    def assign(self, dice):
        chapters = dice.choice(RANGES)
        if takers := self.takers(chapters):
            work = self.give(dice.choice(takers), chapters)
            if dice.random() < 0.6:  # Untouched work holds everything up, so most newcomers begin at once.
                self.work_through(dice, work)

    @step()
    def reassign(self, dice):
        work = dice.choice(self.model.works)
        if takers := self.takers(work.chapters):
            user = dice.choice(takers)
            self.did(user, "reassigned", "from", work.owner)
            self.api.post(LEADS[0], f"assignments/{work.assignment}/reassign", {"annotator": user})
            self.model.reassign(work, user)

    @step(lambda self: any(work.submitted for work in self.model.works))
    def reopen(self, dice):
        work = dice.choice([work for work in self.model.works if work.submitted])
        self.did(work.owner, "reopened")
        self.api.post(LEADS[0], f"assignments/{work.assignment}/reopen")
        work.submitted = False

    @step(lambda self: len(self.model.works) > 1)
    def withdraw(self, dice):
        work = dice.choice([work for work in self.model.works if not work.touched] or self.model.works)
        status = 400 if work.touched else 204
        self.api.request(LEADS[0], "delete", f"assignments/{work.assignment}", expect=[status])
        if not work.touched:
            self.did(work.owner, "withdrawn")
            self.model.works.remove(work)

    @step(lambda self: len(self.model.works) < MOST_WORKS)
    def draft_again(self, dice):
        self.did(LEADS[0], "draft again")
        self.model.draft = next(draft for draft in DRAFTS if draft != self.model.draft)
        self.api.write_draft(self.model.draft)
        if dice.random() < 0.5:  # A draft matters only once someone is given it.
            self.assign(dice)

    def hand_in(self, work):
        self.did(work.owner, "submit")
        self.api.post(work.owner, f"layers/{work.side}/submission")
        self.model.submit(work)

    @annotators_step
    def submit(self, dice):
        self.hand_in(dice.choice(self.open_works()))

    @step(lambda self: any(work.submitted for work in self.model.works))
    def compare_with_gold(self, dice):
        view, work = View(self.api, self.model), dice.choice([w for w in self.model.works if w.submitted])
        is_allowed = expected.may_see_gold(self.model, work, view.cases, view.open_people)
        path = f"layers/{work.side}/against-gold/docket"
        self.api.request(work.owner, "get", path, expect=[200 if is_allowed else 400])
        if is_allowed:
            self.did(work.owner, "compare with gold")
            self.model.show(work, work.chapters)

    # Edits

    def save(self, work, what, change):
        if change and any(change):
            self.did(work.owner, what, *filter(None, change))
            self.api.edit(work.owner, work.side, *change)
            self.model.edit(work, *change)

    def desk(self, dice, work):
        return edits.Desk(dice, work.entries, work.quotes, lines_in(work.chapters), f"n{next(self.serial)}")

    def edit(self, dice, make, work=None):
        work = work or dice.choice(self.open_works())
        self.save(work, make.__name__.replace("_", " "), make(self.desk(dice, work)))

    def work_through(self, dice, work, chapters=CHAPTERS):
        """Confirm what is left, mostly as it was suggested."""
        people = self.desk(dice, work).people
        answers = {
            key: edits.varied(dice, quote, people) if dice.random() < 0.3 else quote._replace(confirmed=True)
            for key, quote in work.quotes.items()
            if not quote.confirmed and quote.chapter in chapters
        }
        self.save(work, "confirm", (answers, {}))

    @step(lambda self: any(not q.confirmed for work in self.open_works() for q in work.quotes.values()))
    def confirm(self, dice):
        works = [work for work in self.open_works() if not all(q.confirmed for q in work.quotes.values())]
        self.work_through(dice, dice.choice(works), dice.choice(RANGES))

    @annotators_step
    def answer(self, dice):
        self.edit(dice, edits.answer)

    @annotators_step
    def move_boundary(self, dice):
        self.edit(dice, edits.move_boundary)

    @annotators_step
    def join(self, dice):
        self.edit(dice, edits.join)

    @annotators_step
    def split(self, dice):
        self.edit(dice, edits.split)

    @annotators_step
    def remove(self, dice):
        self.edit(dice, edits.remove)

    @annotators_step
    def add_quotation(self, dice):
        self.edit(dice, edits.add_quotation)

    @annotators_step
    def add_character(self, dice):
        work = dice.choice(self.open_works())
        if absent := [who for who in NAMES if who not in work.entries]:
            who = dice.choice(absent)
            self.save(
                work, "add character", edits.add_character(self.desk(dice, work), who, Entry(NAMES[who][0]))
            )

    @annotators_step
    def rename(self, dice):
        work = dice.choice(self.open_works())

        def other_name(who):
            return next(name for name in NAMES[who] if name != work.entries[who].name)

        self.save(work, "rename", edits.rename(self.desk(dice, work), other_name))

    @annotators_step
    def merge(self, dice):
        self.edit(dice, edits.merge)

    @step(lambda self: any(any(work.merges.values()) for work in self.open_works()))
    def separate(self, dice):
        self.edit(dice, edits.separate, dice.choice([w for w in self.open_works() if any(w.merges.values())]))

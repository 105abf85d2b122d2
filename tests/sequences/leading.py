"""The machine's second half: rounds, and what leads do to gold."""

from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from tests.sequences import edits, expected
from tests.sequences.annotating import DICE, RANGES, Annotating, step
from tests.sequences.checks import View
from tests.sequences.driver import annotations, as_json
from tests.sequences.model import ANNOTATORS, LEADS, Import
from tests.sequences.story import CHAPTERS, DRAFTS, LINES, WHOLE, Entry, Quote, chapter_of, lines_in, lines_of

STARTS = ("three annotators", "decided", "in a round", "a lead annotates", "just assigned")


def as_seen(case):
    """If this has changed, a list that showed the case is stale."""
    return case.answers, case.decided, [verdict.lines for verdict in case.verdicts]


class Machine(Annotating):
    old_lists = ()

    @initialize(start=st.sampled_from(STARTS), dice=DICE)
    def begin(self, start, dice):
        """Most runs start where there is something to decide."""
        users = [ANNOTATORS[0], LEADS[1] if start == "a lead annotates" else ANNOTATORS[1]]
        works = [self.give(user, CHAPTERS) for user in users]
        if start == "just assigned":
            return
        if start == "three annotators":
            works.append(self.give(ANNOTATORS[2], dice.choice(RANGES)))
        for work in works:
            self.edit(
                dice, dice.choice([edits.join, edits.move_boundary, edits.remove, edits.add_quotation]), work
            )
            self.work_through(dice, work)
        for work in works[1:] if start == "three annotators" else works:
            self.hand_in(work)
        if start == "decided":
            for _ in range(3):
                self.take(dice)
        else:
            self.open_round(dice)

    @invariant()
    def everything_holds(self):
        if self.has_acted:
            self.has_acted = False
            self.checks.run()

    def look(self, dice):
        """A lead loads the disputes page, which brings gold up to date."""
        view = View(self.api, self.model)
        self.old_lists = [*self.old_lists[-3:], view]
        return dice.choice(self.model.reviewers), view

    def record(self, lead, facts, view=None):
        model = self.model
        model.note_what_leads_see()
        model.decisions.record(lead, facts)
        if view:  # Whom a decision names keeps the name that the lead saw.
            model.known_as = {c["id"]: c["name"] for c in view.docket["characters"]} | model.known_as
        self.note_people(facts)

    def note_people(self, keys):
        for kind, key in keys:
            if kind in ("name", "merge"):
                self.model.known_as.pop(key, None)
            if kind in ("import", "accepted"):
                self.model.known_as.clear()
            if kind in ("merge", "link", "import"):
                self.model.corrected = self.checks.who_is_who_changed = True

    # Rounds

    @step()
    def open_round(self, dice):
        (lead, view), model, unfinished_too = self.look(dice), self.model, dice.random() < 0.3
        chapters = expected.round_chapters(view.cases, unfinished_too=unfinished_too)
        terms, status = {"unfinished_too": unfinished_too}, 201 if chapters else 400
        opened = self.api.post(lead, f"{self.api.path}/rounds", terms, expect=[status]).json()
        if not chapters:
            return
        self.did(lead, "open round", chapters)
        model.rounds += 1
        held = [
            replace(
                case,
                answers={s: expected.as_persons(s, own, view.persons) for s, own in case.answers.items()},
            )
            for case in view.cases
            if case.state == "disputed" and case.chapters <= chapters
            if case.outcome in ("open", "majority")
        ]
        assert (opened["number"], set(opened["chapters"])) == (model.rounds, chapters)
        assert opened["disputes"] == len(held)
        compared = [case for case in view.cases if case.chapter in chapters and len(case.answers) > 1]
        for work in model.compared:
            own = [case for case in held if work.side in case.answers]
            work.revealed[work.owner] = model.rounds, own
            model.show(work, {n for case in compared if work.side in case.answers for n in case.chapters})
            if work.submitted:
                is_back = not self.api.get(lead, f"assignments/{work.assignment}")["submitted_at"]
                assert is_back if own else view.open_people or not is_back
                work.submitted, work.in_round = not is_back, is_back

    # The disputes page

    def pick_case(self, dice, cases):
        """Disputes and earlier decisions more often than the rest."""
        weights = [1 + 5 * (case.outcome == "open") + 2 * bool(case.verdicts) for case in cases]
        return dice.choices(cases, weights)[0]

    def rule_on(self, lead, view, case, choice, quotes, facts=()):
        entry = view.entry(case)
        self.api.decide(lead, {"span": entry["span"], "basis": entry["basis"], **choice})
        self.record(
            lead, expected.verdicts_on(self.model, [case.lines], case.decided, quotes) | dict(facts), view
        )

    @step()
    def take(self, dice):
        lead, view = self.look(dice)
        if cases := [case for case in view.cases if case.answers]:
            case = self.pick_case(dice, cases)
            side = dice.choice(list(case.answers))
            self.did(lead, "take", set(case.lines), case.answers[side])
            quotes = expected.as_persons(side, case.answers[side], view.persons)
            self.rule_on(lead, view, case, {"type": "Take", "side": side}, quotes)

    @step()
    def give_another_answer(self, dice):
        lead, view = self.look(dice)
        if not view.cases:
            return
        case, people, added = self.pick_case(dice, view.cases), [p["id"] for p in view.people], {}
        if not people or dice.random() < 0.2:
            people = [f"p{next(self.serial)}"]
            added = {people[0]: Entry(f"Stranger {people[0]}")}
        parts = [WHOLE[line] for line in sorted(case.lines)]
        groups = dice.choice([[parts], [[part] for part in parts], [parts[-1:]], []])
        quotes = {
            f"r{n}": edits.varied(dice, Quote(tuple(g), people[0]), people) for n, g in enumerate(groups)
        }
        self.did(lead, "ruling" if quotes else "not speech", set(case.lines), quotes)
        body = annotations(added, quotes)
        choice = {"type": "Ruling", "quotations": body["quotations"], "people": body["characters"]}
        names = {("name", who): entry.name for who, entry in added.items() if quotes}
        self.rule_on(lead, view, case, choice, quotes.values(), names)

    @step(lambda self: self.model.decisions.verdicts)
    def reopen_decision(self, dice):
        lead, view = self.look(dice)
        case = dice.choice([case for case in view.cases if case.verdicts])
        entry, is_imported = view.entry(case), case.lines & self.model.decisions.imported.lines
        choice = {"type": "Ruling", "span": entry["span"], "basis": entry["basis"], "quotations": None}
        self.api.decide(lead, choice, expect=[400 if is_imported else 204])
        if not is_imported:
            self.did(lead, "reopen decision", set(case.lines))
            self.record(lead, {("line", line): None for line in lines_of(case.verdicts)})

    @step(lambda self: self.old_lists)
    def decide_from_a_stale_list(self, dice):
        now = {line: as_seen(case) for case in View(self.api, self.model).cases for line in case.lines}
        stale = [
            (view.entry(case), case)
            for view in self.old_lists
            for case in view.cases
            if case.answers and now.get(min(case.lines), as_seen(case)) != as_seen(case)
        ]
        if stale:
            lead, (entry, case) = dice.choice(self.model.reviewers), dice.choice(stale)
            self.did(lead, "stale decision", set(case.lines))
            take = {"type": "Take", "side": dice.choice(list(case.answers))}
            choice = dice.choice([take, {"type": "Ruling", "quotations": []}])
            self.api.decide(lead, {"span": entry["span"], "basis": entry["basis"], **choice}, expect=[409])

    @step()
    def name_person(self, dice):
        lead, view = self.look(dice)
        if not view.people:
            return
        person = dice.choice([person for person in view.people if person["outcome"] == "open"] or view.people)
        who, present = person["id"], person["character"]["name"]
        name = dice.choice([present, present, f"Person {next(self.serial)}", None])
        self.did(lead, "naming", present, "as", name)
        character = as_json(who, name and Entry(name))
        choice = {"type": "Naming", "person": who, "basis": person["basis"], "character": character}
        self.api.decide(lead, choice)
        self.record(lead, {("name", who): name or ""})
        if person["basis"] and name != present and person["outcome"] != "decided":
            self.api.decide(lead, choice, expect=[409])

    @step()
    def move_entry(self, dice):
        lead, view = self.look(dice)
        if not view.persons:
            return
        entry = dice.choice(list(view.persons))
        source = view.persons[entry]
        target = dice.choice([None, *(person["id"] for person in view.people if person["id"] != source)])
        everyone = [other for other, person in view.persons.items() if person == source]
        moved = dice.choice([[entry], everyone])
        self.did(lead, "move", moved, "to", target)
        self.api.decide(lead, {"type": "Move", "entries": moved, "to": target})
        if target and moved == everyone:
            self.record(lead, {("merge", source): target, ("name", source): ""})
            return
        after = View(self.api, self.model).persons
        assert after[entry] == target if target else after[entry] not in view.persons.values()
        if not target and after[entry] in self.model.decisions.all("merge"):  # It takes back their merge.
            self.record(lead, {("merge", after[entry]): None})
        else:
            self.record(lead, {("link", each): after[entry] for each in moved})

    @step()
    def set_aside_or_bring_back(self, dice):
        lead, model = dice.choice(self.model.reviewers), self.model
        work = dice.choice([work for work in model.works if work not in model.compared] or model.works)
        aside, is_last = work in model.compared, model.compared == [work]
        choice = {"type": "SetAside", "side": work.side, "aside": aside}
        self.api.decide(lead, choice, expect=[400 if is_last else 204])
        if not is_last:
            self.did(lead, "set aside" if aside else "bring back", work.owner)
            stopped = expected.acceptance(model, {}, work, accepted=False)
            self.record(lead, {("aside", work.side): aside or None} | stopped)

    @step(lambda self: self.model.compared)
    def accept(self, dice):
        (lead, view), work = self.look(dice), dice.choice(self.model.compared)
        accepted = work.side not in self.model.decisions.accepted
        self.did(lead, "accept" if accepted else "stop accepting", work.owner)
        self.api.decide(lead, {"type": "Accept", "side": work.side, "accepted": accepted})
        self.record(lead, expected.acceptance(self.model, view.persons, work, accepted))

    # Gold in the workspace, and from a file

    def edit_gold(self, dice, what, make):
        lead, view = self.look(dice)
        layer = self.api.gold_layer(lead)
        entries, quotes = self.api.read_layer(lead, layer)
        if not (change := make(edits.Desk(dice, entries, quotes, frozenset(LINES), f"n{next(self.serial)}"))):
            return
        self.did(lead, f"gold: {what}", *filter(None, change))
        self.api.edit(lead, layer, *change)
        new, people = change
        regions = [lines_of(filter(None, (quotes.get(key), quote))) for key, quote in new.items()]
        old = [
            quote
            for quote in self.model.decisions.quotes
            if quote.lines & lines_of(filter(None, map(quotes.get, new)))
        ]
        facts = expected.verdicts_on(self.model, regions, old, filter(None, new.values()))
        for who, entry in people.items():
            facts["name", who] = entry.name
            if who in entries and entry.merged_into != entries[who].merged_into:
                facts["merge", who] = entry.merged_into
        self.record(lead, facts, view)

    @step()
    def change_in_gold(self, dice):
        make = dice.choice([edits.answer, edits.move_boundary, edits.remove, edits.add_quotation])
        self.edit_gold(dice, make.__name__.replace("_", " "), make)

    @step()
    def regroup_in_gold(self, dice):
        make = dice.choice([edits.join, edits.split])
        self.edit_gold(dice, make.__name__, make)

    @step()
    def edit_golds_characters(self, dice):
        who = f"p{next(self.serial)}"
        options = {
            "add character": lambda desk: edits.add_character(desk, who, Entry(f"Stranger {who}")),
            "rename": lambda desk: edits.rename(desk, lambda _: f"Person {who}"),
            "merge": edits.merge,
        }
        if self.model.decisions.all("merge"):
            options["separate"] = edits.separate
        self.edit_gold(dice, *dice.choice(list(options.items())))

    @step()
    def import_gold(self, dice):
        lead, draft, chapters = dice.choice(LEADS), dice.choice(DRAFTS), dice.choice(RANGES)
        model, people = self.model, list(draft.entries)
        quotes = {
            key: edits.varied(dice, q, people) for key, q in draft.quotes.items() if q.chapter in chapters
        }
        self.did(lead, "import gold", list(chapters), quotes)
        self.api.import_gold(lead, draft.entries, quotes, chapters)
        # Quoth gives the file's characters ids of its own.
        entries, stored = self.api.read_layer(model.reviewers[0], self.api.gold_layer(model.reviewers[0]))
        for key, quote in quotes.items():
            assert stored[key].recast(lambda who: entries[who].name) == quote.recast(
                lambda who: draft.entries[who].name
            )
        imported = Import(lines_in(chapters), tuple(stored[key] for key in quotes))
        replaced = [key for key in model.decisions.facts if key[0] not in ("aside", "import")]
        self.record(lead, dict.fromkeys(replaced) | {("import", None): imported})
        model.seen[lead] |= {(chapter_of(line), None) for line in imported.lines}

    # Undo and redo

    def able(self, stacks):
        return [lead for lead in self.model.reviewers if stacks[lead]]

    def go_back(self, dice, *, redo):
        decisions = self.model.decisions
        stacks = decisions.redo if redo else decisions.undo
        lead = dice.choice(self.able(stacks))
        change, what = stacks[lead][-1], "redo" if redo else "undo"
        is_contested = any(at > change.at for other, at in decisions.last_acted.items() if other != lead)
        statuses = [200, 409] if is_contested else [200]
        if any(kind == "line" for kind, _ in decisions.overtaken(change)):
            statuses = [409]
        self.did(lead, what, list(change.after))
        self.model.note_what_leads_see()
        if (
            self.api.post(
                lead, f"{self.api.path}/consensus/step", {"redo": redo}, expect=statuses
            ).status_code
            == 409
        ):
            self.reached[f"{what} refused"] += 1
            return
        self.reached.update({f"{what} of {kind}" for kind, _ in change.after})
        decisions.step(lead, redo=redo)
        self.note_people(change.after)

    @step(lambda self: self.able(self.model.decisions.undo))
    def undo(self, dice):
        self.go_back(dice, redo=False)

    @step(lambda self: self.able(self.model.decisions.redo))
    def redo(self, dice):
        self.go_back(dice, redo=True)

    @step(lambda self: self.able(self.model.decisions.undo))
    def undo_and_redo(self, dice):
        """Any new decision ends the chance to redo, so by themselves the two would seldom meet."""
        for redo in (False, False, True, True):
            if self.able(self.model.decisions.redo if redo else self.model.decisions.undo):
                self.go_back(dice, redo=redo)
                self.everything_holds()

    @rule()
    def undo_or_redo_nothing(self):
        for lead in self.model.reviewers:
            for redo, stacks in ((False, self.model.decisions.undo), (True, self.model.decisions.redo)):
                if not stacks[lead]:
                    self.api.post(lead, f"{self.api.path}/consensus/step", {"redo": redo}, expect=[400])

"""What must hold after every step."""

import json
import re
from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

from tests.sequences import expected
from tests.sequences.driver import quote_of, rolled_back
from tests.sequences.model import LEADS
from tests.sequences.story import CHAPTERS, DRAFTS, line_at, lines_of


class View:
    """The lead's list of cases and people, beside the cases that the model expects."""

    def __init__(self, api, model):
        self.docket = api.docket(model.reviewers[0])
        self.people = self.docket["people"]
        self.entries = {line_at(entry["span"][0]): entry for entry in self.docket["entries"]}
        self.persons = {
            e["id"]: person["id"] for person in self.people for own in person["entries"] for e in own
        }
        self.open_people = sum(person["outcome"] == "open" for person in self.people)
        self.cases = expected.cases_of(model, self.persons)

    def entry(self, case):
        return self.entries[min(case.lines)]


class Gold:
    def __init__(self, data, left_out):
        self.data, self.left_out = data, left_out
        self.book = json.loads(data)["novel"] if data else {}
        self.annotations = self.book.get("annotations", {"characters": [], "quotations": []})
        self.names = {character["id"]: character["name"] for character in self.annotations["characters"]}
        self.quotes = [quote_of(quotation) for quotation in self.annotations["quotations"]]

    def by_name(self):
        return [quote.recast(self.names.get) for quote in self.quotes]


class Checks:
    def __init__(self, api, model, reached):
        self.api, self.model, self.reached = api, model, reached
        self.dice = Random(0)
        self.imported_again = self.figures = self.terms = None
        self.blind = {}
        self.persons = {}  # Also of the entries that have since been absorbed.
        self.who_is_who_changed = False  # Set by a lead's action, until the next check.

    def run(self):
        """Reading brings gold up to date. It is rolled back, so that changes pile up until a lead looks."""
        self.lead = self.dice.choice(self.model.reviewers)
        with rolled_back():
            self.page = self.api.novel_page(self.lead)
            self.view, self.gold = View(self.api, self.model), Gold(*self.api.export(self.lead))
            self.decisions_are_in_gold()
            self.gold_is_valid()
            self.each_person_is_there_once()
            self.blind_answers_are_unchanged()
            self.blind_figures_are_unchanged()
            self.the_rest_of_gold_follows()
            self.counts_are_true()
            self.changes_under_decisions_are_listed()
            self.stage_is_true()
            self.others_work_is_hidden()
            self.rounds_show_what_they_stored()
            self.starting_afresh_changes_nothing()
            self.gold_imports_again()
        self.reached.update({f"case {case.outcome}" for case in self.view.cases})
        self.reached["case across chapters"] += any(len(case.chapters) > 1 for case in self.view.cases)
        self.reached["look again"] += any(entry["reopened"] for entry in self.view.entries.values())
        self.reached[f"stage {self.page[0]}"] += 1

    def decisions_are_in_gold(self):
        model, decisions, names = self.model, self.model.decisions, self.gold.names
        decided = [quote.recast(decisions.person) for quote in decisions.quotes if quote.confirmed]
        assert [quote for quote in self.gold.quotes if quote.lines & decisions.lines] == decided

        held = {who for quote in decided for who in quote.people}
        model.known_as = {who: model.known_as.get(who, names[who]) for who in held}
        named = {who: name for who, name in decisions.all("name").items() if name}
        wanted = {who: name for who, name in (model.known_as | named).items() if decisions.person(who) == who}
        assert {who: names.get(who) for who in wanted} == wanted
        assert not names.keys() & decisions.all("merge").keys()
        for entry, person in decisions.all("link").items():
            if entry in self._plain_entries():
                assert self.view.persons[entry] == decisions.person(person)

    def gold_is_valid(self):
        parts = sorted(part for quote in self.gold.quotes for part in quote.parts)
        assert all(one[1] <= other[0] for one, other in pairwise(parts))
        assert all(quote.confirmed and quote.people <= self.gold.names.keys() for quote in self.gold.quotes)

    def gold_imports_again(self):
        if self.gold.quotes and self.gold.by_name() != self.imported_again:
            novel = self.api.import_as_new_novel(self.lead, self.gold.data)
            self.imported_again = Gold(*self.api.export(self.lead, novel)).by_name()
            assert self.imported_again == self.gold.by_name()

    def _plain_entries(self):
        """Those on the page that have absorbed no other, each with whom it was made for."""
        own = {f"{w.side}:{who}": who for w in self.model.works for who in w.entries if w.stands_alone(who)}
        return {entry: who for entry, who in own.items() if entry in self.view.persons}

    def each_person_is_there_once(self):
        if self.model.corrected:  # Leads may join and part whom they like.
            return
        made_for, persons = defaultdict(set), defaultdict(set)
        for entry, who in self._plain_entries().items():
            made_for[self.view.persons[entry]].add(who)
            persons[who].add(self.view.persons[entry])
        assert all(len(own) == 1 for own in made_for.values()), "Two people are taken for one."
        assert all(len(persons[who]) <= 1 for who in DRAFTS[0].entries), "One person is taken for two."
        asked = {p["character"]["name"] for p in self.view.people if p["outcome"] != "agreed"}
        asked -= {entry.name for entry in DRAFTS[0].entries.values()}
        twice = {name for name, count in Counter(self.gold.names.values()).items() if count > 1}
        assert twice <= asked

    def blind_answers_are_unchanged(self):
        rows = list(self.api.blind_answers())
        stored, works = dict(rows), {work.side: work for work in self.model.works}
        assert len(stored) == len(rows), "A chapter is stored twice."
        assert {key: stored.get(key) for key in self.blind} == self.blind
        for side, chapter in stored.keys() - self.blind.keys():
            works[side].end_blindness(chapter)
            assert stored[side, chapter] == works[side].blind[chapter], f"Layer {side} was not blind."
        assert {(work.side, chapter) for work in works.values() for chapter in work.owed} <= stored.keys()
        self.has_grown, self.blind = stored != self.blind, stored

    def blind_figures_are_unchanged(self):
        figures = self.api.get(self.lead, f"{self.api.path}/agreement", blind=True)
        now = figures["overall"], figures["headline"]["corrected"]
        if self.figures and not self.has_grown and now != self.figures:
            assert self.who_is_who_changed, f"The blind figures went from {self.figures} to {now}."
            assert now[1] or self.figures[1], "The page does not say that who is who was corrected."
            self.reached["blind figures corrected"] += 1
        assert self.model.corrected or not now[1]
        self.figures, self.who_is_who_changed = now, False
        self.reached["blind figures"] += bool(now[0]["speaker"]["n"])

    def the_rest_of_gold_follows(self):
        following = sorted(quote for case in self.view.cases for quote in case.following)
        assert [q for q in self.gold.quotes if not q.lines & self.model.decisions.lines] == following

    def counts_are_true(self):
        view, summary = self.view, self.view.docket["summary"]
        listed = {line: entry["outcome"] for line, entry in view.entries.items()}
        assert listed == {min(case.lines): case.outcome for case in view.cases}
        outcomes = Counter(listed.values())
        settled = expected.settled_chapters(self.model, view.cases)
        assert (summary["outcomes"], summary["settled"]) == (outcomes, settled)
        assert summary["open_people"] == view.open_people
        if not self.gold.data:
            return
        assert self.gold.book.get("covered", list(CHAPTERS)) == settled
        counts = {"open dispute": outcomes["open"] + view.open_people, "unfinished": outcomes["unfinished"]}
        for what, count in counts.items():
            assert re.findall(rf"(\d+) {what}", self.gold.left_out) == [str(count)] * bool(count)
        if any(counts.values()) and len(settled) < len(CHAPTERS):
            assert f"{len(settled)} of 3 chapters settled" in self.gold.left_out

    def changes_under_decisions_are_listed(self):
        self.persons |= self.view.persons

        def said(answers, side):
            """Changing between two entries that stand for one person changes nothing."""
            own = answers.get(side)
            return own and [quote.recast(lambda who: self.persons.get(f"{side}:{who}", who)) for quote in own]

        for case in (case for case in self.view.cases if case.verdicts):
            pairs = [(verdict.beneath, case.beneath(verdict.lines)) for verdict in case.verdicts]
            if any(
                said(then, side) != said(now, side)
                for then, now in pairs
                for side in then
                if side in case.answers
            ):
                assert self.view.entry(case)["reopened"]
            elif all(then == now for then, now in pairs) and not self.model.corrected:
                assert not self.view.entry(case)["reopened"]

    def stage_is_true(self):
        (stage, page), cases = self.page, self.view.cases
        assert stage == expected.stage(self.model, cases, self.view.open_people)
        settled = len(expected.settled_chapters(self.model, cases))
        stated = set(re.findall(r"(\d+) of 3 chapters settled", page))
        assert stated == {str(settled)} or (stage == "Annotating" and not stated)
        if stage != "Gold" and "Everyone has submitted" in page:
            assert all(work.submitted or work.in_round for work in self.model.compared)

    def others_work_is_hidden(self):
        """The ways in are sampled. So are the people, unless an assignment has changed."""
        api, model, everything = self.api, self.model, self.api.layers(self.lead)
        users = sorted({user for work in model.works for user in work.owners} - set(model.reviewers))
        terms = [(work.owner, work.has_submitted) for work in model.works]
        if terms == self.terms:
            users = [self.dice.choice(users)] if users else []
        self.terms = terms
        for user in users:
            own = {work.side for work in model.works if work.owner == user}
            own |= {layer for layer, kind in everything.items() if kind == "draft" and user in LEADS}
            assert api.layers(user).keys() == own
            hidden = sorted(everything.keys() - own, key=int)
            layer = self.dice.choice(hidden)
            api.request(user, "get", f"layers/{layer}/chapters/0", expect=[404])
            ways = [
                *(
                    (f"{api.path}/{rest}", {})
                    for rest in ("consensus/docket", "consensus/report", "agreement")
                ),
                *((f"{api.path}/export", {"layer": each, "partial": True}) for each in (layer, "gold")),
                *((f"layers/{layer}/{rest}/docket", {}) for rest in ("round", "against-gold")),
            ]
            api.request(user, "get", *self.dice.choice(ways), expect=[400, 404])
        work = self.dice.choice(model.works)
        if not expected.may_see_gold(model, work, self.view.cases, self.view.open_people):
            api.request(work.owner, "get", f"layers/{work.side}/against-gold/docket", expect=[400])

    def rounds_show_what_they_stored(self):
        for work in self.model.works if self.model.rounds else ():
            path = f"layers/{work.side}/round"
            if work.owner not in work.revealed:
                self.api.request(work.owner, "get", f"{path}/docket", expect=[400])
                continue
            number, cases = work.revealed[work.owner]
            docket = self.api.get(work.owner, f"{path}/docket")
            assert [line_at(entry["span"][0]) for entry in docket["entries"]] == [min(c.lines) for c in cases]
            if not cases:
                continue
            at = self.dice.randrange(len(cases))
            start, end = docket["entries"][at]["span"]
            hearing = self.api.get(work.owner, f"{path}/hearing", start=start, end=end)
            shown = zip(docket["sides"], hearing["answers"], strict=True)
            answers = {side["key"]: tuple(map(quote_of, own)) for side, own in shown if own}
            assert answers == {side: own for side, own in cases[at].answers.items() if own}
            assert hearing["gold"] is None
            assert lines_of(map(quote_of, hearing["around"])) <= lines_of(work.quotes.values())
            self.reached["round read" if number == 1 else "later round read"] += 1

    def starting_afresh_changes_nothing(self):
        stored = self.api.stored_gold()
        self.api.forget_what_was_compared()
        assert self.api.docket(self.model.reviewers[0]) == self.view.docket
        assert self.api.stored_gold() == stored

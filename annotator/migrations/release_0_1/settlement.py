"""Gold: what was agreed, plus what was decided."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from annotator.migrations.release_0_1.comparison import Comparison, Item
from annotator.migrations.release_0_1.decisions import (
    Accept,
    Decision,
    Naming,
    Ruling,
    basis_of_item,
    basis_of_person,
    holds,
)
from annotator.migrations.release_0_1.persons import Person, all_names, gender_of, spelling
from annotator.migrations.release_0_1.places import Voice
from annotator.migrations.release_0_1.sides import PersonId
from annotator.migrations.release_0_1.voting import by_vote, quotations_of
from annotator.scheme import Character, Provenance, Quotation, Span

Outcome = Literal["open", "unfinished", "agreed", "majority", "decided", "accepted"]


class Case(Struct, frozen=True):
    item: Item
    outcome: Outcome
    decision: Decision | None = None
    reopened: bool = False  # It was decided, but the answers have changed since.


class PersonCase(Struct, frozen=True):
    person: Person
    outcome: Outcome
    character: Character  # As gold has them or, while it is open, as proposed.
    listed: bool = True


class Settlement:
    def __init__(self, comparison: Comparison, decisions: Sequence[Decision] = ()) -> None:
        """Later decisions replace earlier ones."""
        self.comparison = comparison
        self.extra_people: dict[PersonId, Character] = {}
        self.accepted: int | None = None
        self._acceptance: Decision | None = None
        keys = [side.key for side in comparison.sides]
        rulings: dict[Span, Decision] = {}
        namings: dict[PersonId | None, Naming] = {}
        items = {item.span: item for item in comparison.items}
        for decision in decisions:
            match decision.choice:
                case Ruling(span, basis, _, people) if (item := comparison.find(span)) or not basis:
                    item = item or items.setdefault(span, self._unmarked(span))
                    rulings[item.span] = decision
                    self.extra_people |= {c.id: c for c in people if c.id not in comparison.person_of}
                case Naming(person) as naming:
                    namings[comparison.person_of.get(person)] = naming
                case Accept(side):
                    self.accepted, self._acceptance = keys.index(side) if side in keys else None, decision
        self._drop_duplicates()
        cases = (self._case(items[span], rulings.get(span)) for span in sorted(items))
        self.cases = [case for case in cases if case.decision or any(v != "absent" for v in case.item.voices)]
        self.people = [self._person(p, namings.get(p.id)) for p in comparison.persons.values()]

    def _drop_duplicates(self) -> None:
        """The one change from 0.1.0, which listed a person again for each set-aside entry that a ruling named."""
        known = {
            name: person.id
            for person in self.comparison.persons.values()
            for name in all_names(entry for own in person.entries for entry in own)
        }
        known |= {spelling(person.name): person.id for person in self.comparison.persons.values()}
        for who, character in list(self.extra_people.items()):
            is_an_entry = who.partition(":")[0].isdigit()
            if (same := known.setdefault(spelling(character.name), who)) != who and is_an_entry:
                self.comparison.person_of[who] = same
                del self.extra_people[who]

    def _unmarked(self, span: Span) -> Item:
        """Speech that only the lead has found."""
        count = len(self.comparison.sides)
        chapter = bisect_right(self.comparison.chapters, span.start, key=lambda c: c.span.start) - 1
        absent: tuple[Voice, ...] = ("absent",)
        return Item(span, max(chapter, 0), "unfinished", (), absent * count, ((),) * count)

    def _case(self, item: Item, decision: Decision | None) -> Case:
        ruling = decision.choice if decision else None
        ruled = isinstance(ruling, Ruling) and ruling.quotations is not None
        if ruled and isinstance(ruling, Ruling) and holds(ruling.basis, basis_of_item(self.comparison, item)):
            return Case(item, "decided", decision)
        if item.state == "agreed":
            return Case(item, "agreed")
        if self.accepted in item.heard:
            return Case(item, "accepted", self._acceptance, ruled)
        if item.state == "unfinished":
            return Case(item, "unfinished", reopened=ruled)
        voted = len(item.heard) > 2 and not ruled and by_vote(self.comparison, item) is not None
        return Case(item, "majority" if voted else "open", reopened=ruled)

    def _person(self, person: Person, naming: Naming | None) -> PersonCase:
        entries = [entry for own in person.entries for entry in own]
        if naming and holds(naming.basis, basis_of_person(self.comparison, person)):
            chosen = replace(naming.character, id=person.id) if naming.character else _entry(person, entries)
            return PersonCase(person, "decided", chosen, listed=naming.character is not None)
        if self.accepted is not None and person.differences:
            own = person.entries[self.accepted]
            character = replace(own[0], id=person.id, origin=None) if own else _entry(person, entries)
            return PersonCase(person, "accepted", character, listed=bool(own))
        return PersonCase(person, "open" if person.differences else "agreed", _entry(person, entries))

    def characters(self) -> list[Character]:
        """Everyone whom an answer or a decision can name."""
        return [*(case.character for case in self.people), *self.extra_people.values()]

    def quotations(self, case: Case, round: int | None = None) -> tuple[Quotation, ...] | None:
        """What gold has for a case, if it is settled. `round` is the one that agreement is credited to."""
        comparison, item, decision = self.comparison, case.item, case.decision
        if case.outcome == "open" or case.outcome == "unfinished":
            return None
        if decision is None:
            found = by_vote(comparison, item) or ()
            provenance = Provenance(
                case.outcome, tuple(comparison.sides[side].name for side in item.heard), round
            )
        else:
            provenance = Provenance(case.outcome, (decision.by,), decision.round)
            if isinstance(decision.choice, Ruling):
                ruled = decision.choice.quotations or ()
                found = tuple(q.recast(lambda who: comparison.person_of.get(who, who)) for q in ruled)
            else:
                found = quotations_of(comparison, item, self.accepted or 0)
        return tuple(_as_gold(quotation, provenance) for quotation in found)

    def listed(self, quotations: Iterable[Quotation]) -> list[Character]:
        """Gold's characters, given its quotations."""
        named = {who for quotation in quotations for who in quotation.characters()}
        named |= {case.person.id for case in self.people if case.listed and case.outcome != "open"}
        named |= {
            case.person.id for case in self.people if case.outcome == "open" and all(case.person.entries)
        }
        return [character for character in self.characters() if character.id in named]


def _entry(person: Person, entries: Iterable[Character]) -> Character:
    """One entry with everybody's names for a person."""
    entries = list(entries)
    aliases = (name for key, name in all_names(entries).items() if key != spelling(person.name))
    return Character(person.id, person.name, tuple(aliases), gender_of(entries))


def _as_gold(quotation: Quotation, provenance: Provenance) -> Quotation:
    """Flags and notes are an annotator's own."""
    mentions = tuple(mention for mention in quotation.mentions if mention.referents)
    return replace(
        quotation, mentions=mentions, confirmed=True, flagged=False, note="", provenance=provenance
    )

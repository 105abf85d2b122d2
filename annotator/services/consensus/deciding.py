"""A lead's decisions on the disputes page. Each is checked against what they saw, and is one edit of gold."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from annotator.agreement.settlement import Case, Settlement, as_gold
from annotator.agreement.sides import PersonId, cores
from annotator.agreement.verdicts import Accepted, Basis
from annotator.models import Layer, Novel, User
from annotator.scheme import Character, InputError, Provenance, Quotation, Span
from annotator.scheme.validity import check_character, check_quotation
from annotator.services.consensus.accepting import accept, stop_accepting
from annotator.services.consensus.comparing import NovelLayers, new_id
from annotator.services.consensus.entries import PersonEntry
from annotator.services.consensus.following import caught_up, stored_people
from annotator.services.consensus.gold_edits import GoldEdit, latest_round
from annotator.services.consensus.people import entries_beneath, entry_id, proposed_characters, still_settled
from annotator.services.consensus.records import Aside, Link, Named, aside_key, link_key, named_key
from annotator.services.consensus.replacing import drop_import
from annotator.services.workspace.edits import MAX_CHANGES, StaleEditError

_CHANGED = "An annotator or another lead has changed this since you saw it. Look at it again."


class Take(Struct, frozen=True, tag=True):
    """Short for a ruling that gives one side's answers."""

    span: Span
    basis: Basis
    side: str


class Ruling(Struct, frozen=True, tag=True):
    span: Span
    basis: Basis
    quotations: tuple[Quotation, ...] | None  # Empty means that it is not speech. None reopens it.
    people: tuple[Character, ...] = ()  # Those that it names, in case no list has them.


class Naming(Struct, frozen=True, tag=True):
    person: str
    basis: Basis
    character: Character | None  # None leaves them off the list, unless gold names them.


class Move(Struct, frozen=True, tag=True):
    """Corrects who is who: `entries` are the same person as `to`, or nobody else's."""

    entries: tuple[str, ...]
    to: str | None
    person: str | None = None  # Whom the list took them for. If that has changed, this is a conflict.


class SetAside(Struct, frozen=True, tag=True):
    side: str
    aside: bool


class Accept(Struct, frozen=True, tag=True):
    """This side's answers are gold wherever the annotators do not agree and no lead has decided."""

    side: str | None  # None stops accepting every layer.
    accepted: bool = True


class Supersede(Struct, frozen=True, tag=True):
    """The annotators' consensus takes the place of the imported gold."""


Choice = Take | Ruling | Naming | Move | SetAside | Accept | Supersede


class NewAction(Struct, frozen=True):
    label: Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*(?![\s\S])")]
    choices: Annotated[list[Choice], Meta(min_length=1, max_length=MAX_CHANGES)]


def decide(novel: Novel, action: NewAction, by: User) -> None:
    with caught_up(novel) as layers:
        decision = _Decision(layers, action.choices, by)
        for choice in action.choices:
            decision.add(choice)
        decision.write(action.label)


class _Decision:
    def __init__(self, layers: NovelLayers, choices: Sequence[Choice], by: User) -> None:
        self.layers, self.by, self.edit = layers, by, GoldEdit(layers)
        self.round = latest_round(layers.gold)
        self.regions: list[Sequence[Span]] = []
        self.has_moved = any(isinstance(choice, Move) for choice in choices)
        spans = [choice.span for choice in choices if isinstance(choice, Take | Ruling)]
        if not all(0 <= span.start < span.end <= layers.novel.length for span in spans):
            raise InputError("The span is empty or outside the text.")
        windows = layers.windows(layers.chapters_under(spans))
        self.settlements = {
            n: each for window in windows for each in [layers.settlement(window)] for n in window
        }

    @cached_property
    def people(self) -> dict[PersonId, PersonEntry]:
        return {person.id: person for person in stored_people(self.layers.novel)}

    @cached_property
    def entries(self) -> dict[str, Link]:
        """Every entry of every list, by the id that the disputes page gives it."""
        links = self.layers.links
        found = (Link(str(layer.pk), who, person) for layer in links for who, person in links[layer].items())
        return {entry_id(link.side, link.entry): link for link in found}

    @cached_property
    def proposed(self) -> dict[PersonId, Character]:
        return proposed_characters(self.layers)

    @cached_property
    def beneath(self) -> dict[PersonId, Basis]:
        return entries_beneath(self.layers)

    def person(self, who: str) -> PersonId:
        """Whom an entry's or a person's id stands for."""
        return self.entries[who].person if who in self.entries else who

    def is_known(self, who: PersonId) -> bool:
        return who in self.layers.gold_characters or who in self.edit.characters or who in self.proposed

    def add(self, choice: Choice) -> None:
        match choice:
            case Take():
                self._take(choice)
            case Ruling():
                self._rule(choice)
            case Naming():
                self._name(choice)
            case Move():
                self._move(choice)
            case SetAside():
                self._set_aside(choice)
            case Accept(None):
                stop_accepting(self.edit, self.layers.records.accepted)
            case Accept(str(side), False):
                stop_accepting(self.edit, [side])
            case Accept(str(side)):
                accept(self.edit, self._layer(side), Accepted(side, self.by.username, self.round))
            case Supersede():
                drop_import(self.edit)

    def write(self, label: str) -> None:
        edit = self.edit
        edit.add_verdicts(self.regions)
        edit.make_room(quotation for each in set(self.settlements.values()) for quotation in each.followers)
        if missing := edit.missing_characters():
            # Not part of the decision: others may come to need these, so undoing it must not take them away.
            support = GoldEdit(self.layers)
            support.characters |= {who: self.proposed[who] for who in sorted(missing)}
            support.follow()
        if edit:
            before = self.beneath if self.has_moved else None
            logged = edit.write(label, self.by)
            if before:
                after = GoldEdit(NovelLayers(self.layers.novel))
                kept = still_settled(self.layers.records.named, before, entries_beneath(after.layers))
                after.records = {key: named for key, named in kept.items() if key not in edit.records}
                after.write_records(logged)

    def _case(self, span: Span, basis: Basis) -> tuple[Settlement, Case | None]:
        settlement = self.settlements[min(self.layers.chapters_under([span]))]
        case = settlement.case_at(span)
        if basis != (settlement.basis(case) if case else {}):
            raise StaleEditError(_CHANGED)
        return settlement, case

    def _take(self, choice: Take) -> None:
        settlement, case = self._case(choice.span, choice.basis)
        sides = settlement.comparison.sides
        side = next((n for n in (case.item.heard if case else ()) if sides[n].key == choice.side), None)
        if case is None or side is None:
            raise InputError("That side has no answer here.")
        self._settle(settlement, case, settlement.comparison.quotations_of(case.item, side))

    def _rule(self, choice: Ruling) -> None:
        settlement, case = self._case(choice.span, choice.basis)
        if choice.quotations is None:
            if case and case.imported:
                raise InputError(
                    "This came with the imported gold, so it cannot be reopened. Give another answer."
                )
            self.edit.records |= dict.fromkeys(case.verdicts if case else ())
            self.edit.quotations |= {quotation.id: None for quotation in (case.decided if case else ())}
            return
        named = set[str]().union(*(quotation.characters() for quotation in choice.quotations))
        for character in choice.people:
            if character.id in named and not self.is_known(self.person(character.id)):
                self._put(character, character.id)
        quotations = [quotation.recast(self.person) for quotation in choice.quotations]
        known = {who for who in map(self.person, named) if self.is_known(who)}
        for quotation in quotations:
            check_quotation(quotation, length=self.layers.novel.length, characters=known)
            if quotation.speaker is None or quotation.type is None:
                raise InputError("A quotation in gold needs a speaker and a type.")
        if case or quotations:
            self._settle(settlement, case, quotations)

    def _settle(self, settlement: Settlement, case: Case | None, quotations: Sequence[Quotation]) -> None:
        text = self.layers.novel.text
        old = [quotation.id for quotation in settlement.stored(case)] if case else []
        self.edit.quotations |= dict.fromkeys(old)
        decided = as_gold(quotations, Provenance("decided", (self.by.username,), self.round), text)
        for at, quotation in enumerate(decided):
            key = old[at] if at < len(old) else new_id()
            self.edit.quotations[key] = replace(quotation, id=key)
        self.regions.append((*(case.item.parts if case else ()), *cores(decided, text)))

    def _name(self, choice: Naming) -> None:
        person = self.people.get(self.person(choice.person))
        if person is None or person.basis != choice.basis:
            raise StaleEditError(_CHANGED)
        if choice.character:
            self._put(choice.character, person.id)
        else:
            self.edit.records[named_key(person.id)] = Named(person.id, self.beneath.get(person.id, {}), False)

    def _put(self, character: Character, who: PersonId) -> None:
        if not 0 < len(who) <= 64 or "\0" in who:
            raise InputError("A character's id has 1 to 64 characters.")
        self.edit.characters[who] = own = replace(character, id=who, origin=None, merged_into=None)
        check_character(own, {})
        self.edit.records[named_key(who)] = Named(who, self.beneath.get(who, {}), True)

    def _move(self, choice: Move) -> None:
        target = new_id() if choice.to is None else self.person(choice.to)
        moved = {who: self.people.get(self.person(who)) for who in choice.entries}
        if not all(moved.values()) or (choice.to is not None and target not in self.people):
            raise StaleEditError(_CHANGED)
        if any(person and choice.person not in (None, person.id) for person in moved.values()):
            raise StaleEditError(_CHANGED)
        for who, person in moved.items():
            if person is None or person.id == target:
                continue
            is_whole = who == person.id or all(entry.id in moved for own in person.entries for entry in own)
            if is_whole and choice.to is not None:
                # The two are one, in what is decided and in the blind answers too. Separate undoes it.
                character = self.layers.gold_characters.get(person.id, person.character)
                self.edit.characters[person.id] = replace(character, merged_into=target)
                self.edit.records[named_key(person.id)] = Named(
                    person.id, self.beneath.get(person.id, {}), True
                )
            elif choice.to is None and (merged := self._merged_as(choice.entries)):
                self.edit.characters[merged.id] = replace(merged, merged_into=None)
            elif link := self.entries.get(who):
                self.edit.records[link_key(link.side, link.entry)] = replace(link, person=target)

    def _merged_as(self, entries: Sequence[str]) -> Character | None:
        """The character whom these entries stood for, if a lead has merged them into another."""
        stored = self.layers.records.links
        links = (self.entries.get(entry) for entry in entries)
        first, *others = {stored[link.side][link.entry] if link else "" for link in links}
        character = None if others else self.layers.gold_characters.get(first)
        return character if character and character.merged_into else None

    def _set_aside(self, choice: SetAside) -> None:
        self._layer(choice.side)
        aside = self.layers.records.aside
        if choice.aside == (choice.side in aside):
            return
        aside ^= {choice.side}
        if all(str(layer.pk) in aside for layer in self.layers.annotators):
            raise InputError("Gold needs at least one annotator, so the last cannot be set aside.")
        self.edit.records[aside_key(choice.side)] = Aside(choice.side) if choice.aside else None
        stop_accepting(self.edit, [choice.side])

    def _layer(self, side: str) -> Layer:
        if layer := next((layer for layer in self.layers.annotators if str(layer.pk) == side), None):
            return layer
        raise InputError("This novel has no such layer.")

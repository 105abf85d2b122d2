"""The lead's decisions. Each is checked against the answers that they saw, and can be undone."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec
from django.db import transaction
from msgspec import Meta, Struct
from msgspec.structs import replace

from annotator.agreement.decisions import (
    Accept,
    Basis,
    Choice,
    Naming,
    Ruling,
    SetAside,
    Supersede,
    basis_of_item,
    basis_of_person,
)
from annotator.agreement.persons import Move
from annotator.agreement.settlement import Settlement
from annotator.agreement.voting import quotations_of
from annotator.models import Novel, User
from annotator.models.consensus import Action
from annotator.scheme import Character, InputError, Span
from annotator.scheme.validity import check_apart, check_character, check_quotation, check_text
from annotator.services.consensus.comparing import annotators_layers, settle
from annotator.services.consensus.rounds import rounds_of

_CHANGED = "An annotator has changed this since you saw it. Look at it again."


class Take(Struct, frozen=True, tag=True):
    """Short for a ruling that gives one side's answers."""

    span: Span
    basis: Basis
    side: str


class NewAction(Struct, frozen=True):
    label: str
    choices: Annotated[
        list[Take | Ruling | Naming | Move | SetAside | Accept | Supersede],
        Meta(min_length=1, max_length=20_000),
    ]


def decide(novel: Novel, action: NewAction, by: User) -> None:
    check_text(action.label, "A label", 200)
    # Needs no lock: a choice records its basis, so an edit that slips in meanwhile only reopens it.
    settlement = settle(novel)
    known = {character.id: character for character in settlement.characters()}
    stored = msgspec.json.encode(list(_checked(novel, settlement, known, action.choices))).decode()
    latest = rounds_of(novel).last()
    novel.actions.create(by=by, round=latest.number if latest else None, label=action.label, choices=stored)


def _checked(
    novel: Novel, settlement: Settlement, known: dict[str, Character], choices: Sequence[Take | Choice]
) -> Iterator[Choice]:
    comparison = settlement.comparison
    keys = [side.key for side in comparison.sides]
    every_key = {str(layer.pk) for layer in annotators_layers(novel)}
    for choice in choices:
        match choice:
            case Take(span, basis, side):
                item = comparison.find(span)
                if item is None or side not in keys or keys.index(side) not in item.heard:
                    raise InputError(_CHANGED)
                taken = quotations_of(comparison, item, keys.index(side))
                yield _ruling(settlement, Ruling(span, basis, taken), known)
                continue
            case Ruling():
                _check_answer(settlement, choice, known)
                yield _ruling(settlement, choice, known)
                continue
            case Naming(person, basis, character):
                if person not in comparison.persons or basis != basis_of_person(
                    comparison, comparison.persons[person]
                ):
                    raise InputError(_CHANGED)
                if character:
                    check_character(character, {})
            case Move(entries, to) if not {*entries, *filter(None, [to])} <= comparison.person_of.keys():
                raise InputError(_CHANGED)
            case SetAside(side) | Accept(str(side)) if side not in every_key:
                raise InputError("This novel has no such layer.")
        yield choice


def _ruling(settlement: Settlement, ruling: Ruling, known: dict[str, Character]) -> Ruling:
    item = settlement.comparison.find(ruling.span)
    if ruling.basis != (basis_of_item(settlement.comparison, item) if item else {}):
        raise InputError(_CHANGED)
    people = {character.id: character for character in ruling.people} | known
    named = {who for quotation in ruling.quotations or () for who in quotation.characters()}
    return replace(ruling, people=tuple(people[who] for who in sorted(named)))


def _check_answer(settlement: Settlement, ruling: Ruling, known: dict[str, Character]) -> None:
    length = len(settlement.comparison.text)
    if not 0 <= ruling.span.start < ruling.span.end <= length:
        raise InputError("The span is empty or outside the text.")
    for character in ruling.people:
        check_character(character, {})
    for quotation in ruling.quotations or ():
        check_quotation(quotation, length=length, characters={*known, *(c.id for c in ruling.people)})
        if quotation.speaker is None or quotation.type is None:
            raise InputError("A quotation in gold needs a speaker and a type.")
    parts = [part for quotation in ruling.quotations or () for part in quotation.parts]
    if parts:
        reach = Span(min(parts).start, max(part.end for part in parts))
        item = settlement.comparison.find(ruling.span)
        own = item.span if item else ruling.span
        others = (
            case for case in settlement.cases if case.item.span != own and case.item.span.overlaps(reach)
        )
        check_apart(
            [*parts, *(p for case in others for q in settlement.quotations(case) or () for p in q.parts)]
        )


def next_steps(novel: Novel) -> tuple[Action | None, Action | None]:
    """What undo and redo would revert."""
    actions = novel.actions.defer("choices")
    done = actions.filter(undone=False).last()
    return done, actions.filter(undone=True, pk__gt=done.pk if done else 0).first()


@transaction.atomic
def step(novel: Novel, *, redo: bool) -> Span | None:
    """Undo or redo one action. Returns the place of its first ruling."""
    Novel.objects.select_for_update().get(pk=novel.pk)
    action = next_steps(novel)[redo]
    if action is None:
        raise InputError(f"There is nothing to {'redo' if redo else 'undo'}.")
    novel.actions.filter(pk=action.pk).update(undone=not redo)
    first = msgspec.json.decode(action.choices, type=list[Choice])[0]
    return first.span if isinstance(first, Ruling) else None

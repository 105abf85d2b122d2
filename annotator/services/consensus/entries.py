"""A case, and a person, as one line of the disputes page."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from annotator.agreement.comparison import Item
from annotator.agreement.persons import Trait
from annotator.agreement.report import opening_words
from annotator.agreement.settlement import Outcome, Settlement
from annotator.agreement.verdicts import Basis
from annotator.scheme import Character, Span
from annotator.scheme.attributes import SINGLE_VALUED

_RUN_GAP = 2  # Other quotations that may lie between two disputes of a run.
_OF_PEOPLE = [each.name for each in SINGLE_VALUED if each.kind in ("person", "people")]


class DisputeEntry(Struct, frozen=True):
    span: Span
    chapter: int
    words: str
    differences: tuple[str, ...]
    outcome: Outcome
    reopened: bool  # It is decided, and needs another look. In a round: the viewer has changed their answer.
    people: list[str]
    comments: int
    basis: Basis
    run: int  # Like disputes in a row share this number.


ENTRY = msgspec.json.Decoder(DisputeEntry)


class PersonEntry(Struct, frozen=True):
    id: str
    entries: list[list[Character]]  # For each side, with the ids that a move needs.
    differences: tuple[Trait, ...]
    part_of: str | None
    outcome: Outcome
    reopened: bool
    character: Character  # As gold has them or, while it is open, as proposed.
    listed: bool
    basis: Basis


def entries_of(settlement: Settlement) -> list[DisputeEntry]:
    """One for each of its cases."""
    text, runs = settlement.comparison.text, _runs(settlement.comparison.items)
    return [
        DisputeEntry(
            case.item.span,
            case.item.chapter,
            opening_words(text, case.item.span, 70),
            case.item.differences,
            case.outcome,
            case.reopened,
            sorted(case.item.people().union(*(quotation.characters() for quotation in case.decided))),
            0,
            settlement.basis(case),
            runs.get(case.item.span, -1),
        )
        for case in settlement.cases
    ]


def _runs(items: Sequence[Item]) -> dict[Span, int]:
    """Neighbouring disputes are alike if the sides waver between the same speakers, or else addressees."""
    runs: dict[Span, int] = {}
    latest: dict[object, tuple[int, int]] = {}
    for at, item in enumerate(items):
        if item.differences and (name := item.differences[0]) in _OF_PEOPLE:
            sets = [frozenset(answer.values[name]) for own in item.answers for answer in own]
            kind = item.chapter, name, frozenset.union(*sets) - frozenset.intersection(*sets)
            last, run = latest.get(kind, (at, item.span.start))
            runs[item.span] = run if at - last <= _RUN_GAP + 1 else item.span.start
            latest[kind] = at, runs[item.span]
    return runs

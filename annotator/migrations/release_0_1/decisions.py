"""What a lead can decide. Decisions name sides by key and people by entry, so that they outlast edits."""

import hashlib

import msgspec
from msgspec import Struct

from annotator.migrations.release_0_1.comparison import Comparison, Item
from annotator.migrations.release_0_1.persons import Move, Person
from annotator.scheme import Character, Quotation, Span

# For each side, a digest of the answers under a decision. The decision holds while they are the same.
Basis = dict[str, str]


class Ruling(Struct, frozen=True, tag=True):
    span: Span
    basis: Basis
    quotations: tuple[Quotation, ...] | None  # Empty means that it is not speech. None reopens it.
    people: tuple[Character, ...] = ()  # Those that it names, in case no list has them.


class Naming(Struct, frozen=True, tag=True):
    person: str
    basis: Basis
    character: Character | None  # None leaves them off the list, unless gold names them.


class SetAside(Struct, frozen=True, tag=True):
    side: str
    aside: bool


class Accept(Struct, frozen=True, tag=True):
    """This side's answers are gold wherever no ruling says otherwise."""

    side: str | None


class Supersede(Struct, frozen=True, tag=True):
    """The annotators' consensus takes the place of this revision of the imported gold."""

    revision: int


Choice = Ruling | Naming | Move | SetAside | Accept | Supersede


class Decision(Struct, frozen=True):
    choice: Choice
    by: str
    round: int | None


def basis_of_item(comparison: Comparison, item: Item) -> Basis:
    def essence(side: int) -> object:
        return [
            (
                answer.parts,
                answer.given.speaker,
                sorted(answer.given.addressees),
                answer.type,
                answer.referring_expression,
                sorted((mention.span, sorted(mention.referents)) for mention in answer.given.mentions),
            )
            for answer in item.answers[side]
        ]

    return {comparison.sides[side].key: digest(essence(side)) for side in item.heard}


def basis_of_person(comparison: Comparison, person: Person) -> Basis:
    return {
        side.key: digest([(entry.name, sorted(entry.aliases), entry.gender) for entry in own])
        for side, own in zip(comparison.sides, person.entries, strict=True)
        if own
    }


def holds(then: Basis, now: Basis) -> bool:
    """A side that has been set aside since makes no difference."""
    return now.items() <= then.items()


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]

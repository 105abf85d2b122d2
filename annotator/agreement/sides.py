"""A layer as the comparison takes it, and a quotation in the form in which two can be equal."""

import re
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from annotator.scheme import Annotations, CharacterId, Quotation, Span
from annotator.scheme.attributes import SINGLE_VALUED, AttributeDefinition

PersonId = str  # A character as matched across layers. In gold, it is that character's id.
Value = tuple[str, ...]  # A sorted set. A single answer is a set of one.

_EDGES = " \t\n\"'“”‘’„«»‹›"
_NOT_LETTERS = re.compile(r"[\W_]+")


class Given(Struct, frozen=True, array_like=True):
    """The spans of the draft that an annotator started from, as cores and in order."""

    parts: list[Span]
    mentions: list[Span]

    @classmethod
    def of(cls, quotations: Collection[Quotation], text: str) -> "Given":
        mentions = (core(mention.span, text) for q in quotations for mention in q.mentions)
        return cls(list(cores(quotations, text)), sorted(mentions))


class Side(Struct, frozen=True):
    key: str
    name: str
    annotations: Annotations  # With its merges applied.
    persons: Mapping[CharacterId, PersonId]
    absorbed: Mapping[PersonId, PersonId] = {}  # Those that its list has merged into another.
    chapters: Collection[int] | None = None  # Those that it covers, if not all.
    finished: bool = False  # Its annotator has said that they are done.
    given: Given | None = None  # Work that was done elsewhere has none.
    unaided: Collection[int] = ()  # The chapters in which no answers were suggested.
    links: Mapping[CharacterId, PersonId] | None = None  # Its persons as stored, before any merges.


class Marked(Struct, frozen=True, gc=False):
    """A quotation with its spans reduced to their cores."""

    given: Quotation
    parts: tuple[Span, ...]


class Answer(Struct, frozen=True, gc=False):
    """A quotation with everything that is no difference taken out of it."""

    given: Quotation
    parts: tuple[Span, ...]
    values: dict[str, Value]  # For each single-valued attribute.
    mentions: dict[Span, Value]  # No referents: marked, but not answered yet.

    def overlaps(self, other: "Answer") -> bool:
        return overlap(self.parts, other.parts)

    def covers(self, mention: Span) -> bool:
        return mention in self.mentions or any(part.contains(mention) for part in self.parts)

    def people(self) -> set[PersonId]:
        named = [self.values[each.name] for each in SINGLE_VALUED if each.kind in ("person", "people")]
        return set().union(*named, *self.mentions.values())


class PersonSets(dict[tuple[CharacterId, ...], Value]):
    """Turns one layer's characters into persons. A novel repeats few sets, so each is made once."""

    def __init__(self, persons: Mapping[CharacterId, PersonId]) -> None:
        self.persons = persons

    def __missing__(self, characters: tuple[CharacterId, ...]) -> Value:
        self[characters] = tuple(sorted({self.persons[who] for who in characters}))
        return self[characters]


def overlap(parts: Iterable[Span], others: Collection[Span]) -> bool:
    return any(part.overlaps(other) for part in parts for other in others)


def unquoted(span: Span, text: str) -> Span:
    """The span without the spaces and quotation marks at its edges."""
    words = span.of(text)
    inner = words.strip(_EDGES)
    start = span.start + words.find(inner)
    return Span(start, start + len(inner)) if inner else span


def core(span: Span, text: str) -> Span:
    """What is compared of a span. One that has no letters, such as "?!", keeps its punctuation."""
    if text[span.start : span.start + 1].isalnum() and text[span.end - 1 : span.end].isalnum():
        return span
    trimmed = span.trimmed(text)
    return trimmed if trimmed.start < trimmed.end else unquoted(span, text)


def cores(quotations: Iterable[Quotation], text: str) -> tuple[Span, ...]:
    return tuple(sorted([core(part, text) for quotation in quotations for part in quotation.parts]))


def mark(quotation: Quotation, text: str) -> Marked:
    return Marked(quotation, cores([quotation], text))


def as_answer(marked: Marked, persons: PersonSets, text: str) -> Answer:
    given = marked.given
    referents: dict[Span, tuple[CharacterId, ...]] = {}
    for mention in given.mentions:
        span = core(mention.span, text)
        referents[span] = referents.get(span, ()) + mention.referents
    return Answer(
        given,
        marked.parts,
        {attribute.name: _value(attribute, given, persons, text) for attribute in SINGLE_VALUED},
        {span: persons[who] for span, who in referents.items()},
    )


def _value(attribute: AttributeDefinition, quotation: Quotation, persons: PersonSets, text: str) -> Value:
    value = getattr(quotation, attribute.fields[0])
    if attribute.kind == "person":
        return () if value is None else persons[value,]
    if attribute.kind == "people":
        return persons[value]
    if attribute.kind == "words":
        # PDNC keeps a referring expression as text with its punctuation dropped, so only letters count.
        return (_NOT_LETTERS.sub("", quotation.referring_words(text).casefold()),)
    return (value or "",)

"""A layer as the comparison takes it, and a quotation in the form in which two can be equal."""

import re
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from annotator.scheme import Annotations, CharacterId, Quotation, QuotationType, Span

Aspect = Literal["span", "grouping", "speaker", "addressees", "type", "referring_expression", "mentions"]
# A character as matched across layers. It is "<side>:<character>" of one of the matched entries.
PersonId = str

_EDGES = " \t\n\"'“”‘’„«»‹›"
_NOT_LETTERS = re.compile(r"[\W_]+")


class Side(Struct, frozen=True):
    key: str  # Decisions name a side by this, so it must not change.
    name: str
    annotations: Annotations
    scope: Span | None = None  # What this annotator was asked to do, if not the whole text.
    finished: bool = False  # They have said that they are done.
    from_draft: bool = False  # They began with the draft, so a draft quotation that is gone was removed.

    def entry(self, character: CharacterId) -> PersonId:
        return f"{self.key}:{character}"


class Marked(Struct, frozen=True, gc=False):
    """A quotation with its spans reduced to their cores. Characters still have their layer's ids."""

    given: Quotation
    parts: tuple[Span, ...]
    mentions: dict[Span, tuple[CharacterId, ...]]


class Answer(Struct, frozen=True, gc=False):
    """A quotation with everything that is no difference taken out of it."""

    given: Quotation
    parts: tuple[Span, ...]
    speaker: PersonId | None
    addressees: frozenset[PersonId]
    type: QuotationType | None
    referring_expression: str
    mentions: dict[Span, frozenset[PersonId]]  # An empty set: marked, but not answered yet.

    def overlaps(self, other: "Answer") -> bool:
        return any(mine.overlaps(theirs) for mine in self.parts for theirs in other.parts)

    def covers(self, mention: Span) -> bool:
        return mention in self.mentions or any(part.contains(mention) for part in self.parts)


class Cast(dict[tuple[CharacterId, ...], frozenset[PersonId]]):
    """Turns one layer's characters into persons. A novel repeats few sets, so each is made once."""

    def __init__(self, persons: Mapping[CharacterId, PersonId]) -> None:
        self.persons = persons

    def __missing__(self, characters: tuple[CharacterId, ...]) -> frozenset[PersonId]:
        self[characters] = frozenset(self.persons[who] for who in characters)
        return self[characters]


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


def mark(quotation: Quotation, text: str) -> Marked:
    mentions: dict[Span, tuple[CharacterId, ...]] = {}
    for mention in quotation.mentions:
        span = core(mention.span, text)
        mentions[span] = mentions[span] + mention.referents if span in mentions else mention.referents
    return Marked(quotation, tuple(sorted([core(part, text) for part in quotation.parts])), mentions)


def as_answer(marked: Marked, cast: Cast, text: str) -> Answer:
    given = marked.given
    return Answer(
        given,
        marked.parts,
        None if given.speaker is None else cast.persons[given.speaker],
        cast[given.addressees],
        given.type,
        # PDNC keeps a referring expression as text with its punctuation dropped, so only letters count.
        _NOT_LETTERS.sub("", given.referring_words(text).casefold()),
        {span: cast[referents] for span, referents in marked.mentions.items()},
    )

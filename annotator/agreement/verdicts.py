"""What leads have settled. Gold's quotations under it are theirs, and no longer follow the annotators."""

import hashlib
from collections.abc import Collection, Iterable, Mapping

import msgspec
from msgspec import Struct

from annotator.agreement.comparison import Comparison, Item
from annotator.agreement.persons import Entries
from annotator.agreement.places import touches
from annotator.agreement.sides import Answer, PersonId, Side, cores, overlap
from annotator.scheme import CharacterId, Quotation, Span
from annotator.scheme.attributes import SINGLE_VALUED

Basis = dict[str, str]  # For each side, a digest of its answers.


class Verdict(Struct, frozen=True, tag=True, omit_defaults=True):
    """A lead has settled these words. Whatever gold lacks there is not speech."""

    parts: tuple[Span, ...]
    basis: Basis
    accepted: str | None = None  # The side, if it came of accepting a whole layer.


class Imported(Struct, frozen=True, tag=True):
    """These stretches of gold, and these characters, came from a file."""

    spans: tuple[Span, ...]
    characters: tuple[CharacterId, ...]


class Accepted(Struct, frozen=True, tag=True):
    """This side's answers are gold wherever the annotators do not agree and no verdict says otherwise."""

    side: str
    by: str
    round: int | None


class Territory:
    """The words in which gold is the leads'."""

    def __init__(self, verdicts: Iterable[Verdict], imported: Imported | None, text: str) -> None:
        self.text = text
        self.imported = _Spans(imported.spans if imported else ())
        self.decided = _Spans(part for verdict in verdicts for part in verdict.parts)

    def is_imported(self, offset: int) -> bool:
        return self.imported.touch(Span(offset, offset + 1))

    def holds(self, quotation: Quotation) -> bool:
        parts = cores([quotation], self.text)
        return self.is_imported(parts[0].start) or any(map(self.decided.touch, parts))


class _Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = fused(spans)

    def touch(self, span: Span) -> bool:
        return touches(self.spans, span)


def fused(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order, with those that overlap made one."""
    result: list[Span] = []
    for span in sorted(spans):
        if result and span.start < result[-1].end:
            result[-1] = Span(result[-1].start, max(span.end, result[-1].end))
        else:
            result.append(span)
    return tuple(result)


def basis_of_item(
    comparison: Comparison, item: Item, parts: Collection[Span], *, linked: bool = True
) -> Basis:
    """What each side says of these words of an item. A rename is no change, nor is a merge in gold.

    If it is `linked`, it changes when a lead parts one of the entries that it names from their person.
    """
    basis = {}
    for number in item.heard:
        side = comparison.sides[number]
        links = side.links if linked else None
        answers = [
            _as_given(answer, links) for answer in item.answers[number] if overlap(answer.parts, parts)
        ]
        if answers or number in item.removed:
            basis[side.key] = digest(answers)
    return basis


def _as_given(answer: Answer, links: Mapping[CharacterId, PersonId] | None) -> list[object]:
    """Stored verdicts hold digests of this, so a change to its shape would list them all for another look."""
    given = answer.given.recast(links.__getitem__) if links else answer.given
    values: list[object] = []
    for attribute in SINGLE_VALUED:
        value = getattr(given, attribute.fields[0])
        if attribute.kind == "words":
            value = answer.values[attribute.name]
        values.append(sorted(value) if attribute.kind == "people" else value)
    mentions = sorted([(mention.span, sorted(mention.referents)) for mention in given.mentions])
    return [answer.parts, *values, mentions]


def basis_of_person(sides: Iterable[Side], entries: Entries) -> Basis:
    return {
        side.key: digest([(entry.name, sorted(entry.aliases), entry.gender) for entry in own])
        for side, own in zip(sides, entries, strict=True)
        if own
    }


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]

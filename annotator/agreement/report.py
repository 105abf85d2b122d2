"""A comparison in words, which stand by themselves once the layers have moved on."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from msgspec import Struct

from annotator.agreement.comparison import Comparison, Item
from annotator.agreement.figures import Table, table
from annotator.agreement.observations import observe
from annotator.agreement.persons import Person, Trait, Usage, compare_lists
from annotator.agreement.sides import Answer, PersonId, Side
from annotator.scheme import Character, InputError, Span
from annotator.scheme.attributes import ATTRIBUTE_TABLE, AttributeDefinition

_GENDERS = {"M": "male", "F": "female", "U": "gender unknown", "X": "gender not given"}


class Disagreement(Struct, frozen=True):
    start: int
    end: int
    chapter: str
    words: str
    attributes: tuple[str, ...]
    answers: dict[str, dict[str, str]]  # For each of those attributes, what each annotator has.


class CharacterDisagreement(Struct, frozen=True):
    id: PersonId
    name: str
    differences: tuple[Trait, ...]
    entries: dict[str, list[str]]  # Each annotator's names for them, the main one first.
    genders: dict[str, str] = {}  # Each annotator's, where they differ.

    def in_words(self) -> dict[str, str]:
        return {
            annotator: "; ".join(names) + (f" ({self.genders[annotator]})" if self.genders else "")
            for annotator, names in self.entries.items()
        }


class Report(Struct, frozen=True):
    annotators: list[str]
    agreed: int
    disagreements: list[Disagreement]
    unfinished: list[Span]
    characters: list[CharacterDisagreement]
    agreement: Table
    decided: int = 0  # Differences that a lead had settled before the round, which it leaves out.

    def rows(self) -> Iterator[list[str | int]]:
        """One for each disputed attribute and character, under a header."""
        yield ["Chapter", "Start", "End", "Quotation or character", "Difference", *self.annotators]
        for person in self.characters:
            names = (person.in_words().get(name, "") for name in self.annotators)
            yield ["", "", "", person.name, ", ".join(person.differences), *names]
        for one in self.disagreements:
            for attribute, given in one.answers.items():
                answers = (given.get(name, "") for name in self.annotators)
                yield [one.chapter, one.start, one.end, one.words, attribute, *answers]


def check_same_text(names: tuple[str, str], one: str, other: str) -> None:
    if one.rstrip() != other.rstrip():
        pairs = enumerate(zip(one, other, strict=False))
        at = next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
        raise InputError(
            f"{names[0]} and {names[1]} have different texts. They first differ at offset {at}: "
            f"{one[at : at + 20]!r} against {other[at : at + 20]!r}."
        )


def report(
    comparison: Comparison,
    chapters: Collection[int] | None = None,
    *,
    decided: Collection[Span] = (),
    people: Collection[PersonId] | None = None,
) -> Report:
    """Of some `chapters` or all, less the items that are `decided`, and of some `people` or all."""
    sides = comparison.sides
    items = [item for item in comparison.items if chapters is None or item.chapter in chapters]
    usage = [Usage.of(list(own), sides) for _, own in groupby(comparison.items, lambda item: item.chapter)]
    persons = compare_lists(sides, usage)
    names = {person.id: person.name for person in persons}
    disputed = [item for item in items if item.state == "disputed"]
    return Report(
        annotators=list(dict.fromkeys(side.name for side in sides)),
        agreed=sum(item.state == "agreed" for item in items),
        disagreements=[
            _disagreement(comparison, item, names) for item in disputed if item.span not in decided
        ],
        unfinished=[item.span for item in items if item.state == "unfinished" and item.span not in decided],
        characters=[
            _character(person, sides)
            for person in persons
            if person.differences and (people is None or person.id in people)
        ],
        agreement=table(seen for seen in observe(comparison) if chapters is None or seen.chapter in chapters),
        decided=sum(item.span in decided for item in disputed),
    )


def opening_words(text: str, span: Span, length: int = 160) -> str:
    words = " ".join(text[span.start : min(span.end, span.start + 2 * length)].split())
    return words if len(words) <= length else words[:length].rsplit(" ", 1)[0] + "…"


def _both_ends(text: str, span: Span) -> str:
    """Spans differ at their ends, so a long one loses its middle."""
    words = span.of(text).split()
    return " ".join(words if len(words) <= 14 else [*words[:7], "…", *words[-6:]])


def _character(person: Person, sides: Sequence[Side]) -> CharacterDisagreement:
    listed: dict[str, Sequence[Character]] = {
        side.name: own for side, own in zip(sides, person.entries, strict=True) if own
    }
    return CharacterDisagreement(
        person.id,
        person.name,
        person.differences,
        {annotator: [name for entry in own for name in entry.names] for annotator, own in listed.items()},
        {name: _GENDERS[own[0].gender] for name, own in listed.items() if "gender" in person.differences},
    )


def _disagreement(comparison: Comparison, item: Item, names: Mapping[PersonId, str]) -> Disagreement:
    text = comparison.text

    def people(ids: Iterable[PersonId]) -> str:
        return ", ".join(sorted(names[who] for who in ids)) or "nobody"

    def describe(answer: Answer, attribute: AttributeDefinition) -> str:
        match attribute.kind:
            case "span" | "grouping":
                return " + ".join(f"“{_both_ends(text, part)}”" for part in answer.given.parts)
            case "person" | "people":
                return people(answer.values[attribute.name])
            case "choice":
                return answer.values[attribute.name][0] or "none"
            case "words":
                return answer.given.referring_words(text) or "none"
        return "; ".join(
            f"“{opening_words(text, span)}”: {people(answer.mentions[span]) if span in answer.mentions else 'not marked'}"
            for span in mentions
            if answer.covers(span)
        )

    def answer_of(side: int, attribute: AttributeDefinition) -> str:
        nothing = "not speech" if side in item.removed else "not marked"
        return " | ".join(describe(answer, attribute) for answer in item.answers[side]) or nothing

    mentions = comparison.disputed_mentions(item.answers) if "mentions" in item.differences else []
    given = [part for own in item.answers for answer in own for part in answer.given.parts]
    # With its closing punctuation, as the annotators marked it.
    span = Span(item.span.start, min((p.end for p in given if p.end >= item.span.end), default=item.span.end))
    return Disagreement(
        *span,
        comparison.chapters[item.chapter].title,
        opening_words(text, span),
        item.differences,
        {
            attribute.name: {comparison.sides[side].name: answer_of(side, attribute) for side in item.heard}
            for attribute in ATTRIBUTE_TABLE
            if attribute.name in item.differences
        },
    )

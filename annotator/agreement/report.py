"""A comparison in words, which stand by themselves once the layers have moved on."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from annotator.agreement.comparison import Comparison, Item
from annotator.agreement.figures import Table, observe, table
from annotator.agreement.persons import Trait
from annotator.agreement.sides import Answer, Aspect, PersonId
from annotator.scheme import InputError, Span


class Disagreement(Struct, frozen=True):
    start: int
    end: int
    chapter: str
    words: str
    attributes: tuple[Aspect, ...]
    answers: dict[Aspect, dict[str, str]]  # For each of those attributes, what each annotator has.


class CharacterDisagreement(Struct, frozen=True):
    id: PersonId
    name: str
    differences: tuple[Trait, ...]
    entries: dict[str, list[str]]  # Each annotator's names for them, the main one first.


class Report(Struct, frozen=True):
    annotators: list[str]
    agreed: int
    disagreements: list[Disagreement]
    unfinished: list[Span]
    characters: list[CharacterDisagreement]
    agreement: Table

    def rows(self) -> Iterator[list[str | int]]:
        """One for each disputed attribute and character, under a header."""
        yield ["Chapter", "Start", "End", "Quotation or character", "Difference", *self.annotators]
        for person in self.characters:
            names = ("; ".join(person.entries.get(name, ())) for name in self.annotators)
            yield ["", "", "", person.name, ", ".join(person.differences), *names]
        for one in self.disagreements:
            for aspect, given in one.answers.items():
                yield [
                    one.chapter,
                    one.start,
                    one.end,
                    one.words,
                    aspect,
                    *(given.get(n, "") for n in self.annotators),
                ]


def check_same_text(names: tuple[str, str], one: str, other: str) -> None:
    if one.rstrip() != other.rstrip():
        pairs = enumerate(zip(one, other, strict=False))
        at = next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))
        raise InputError(
            f"{names[0]} and {names[1]} have different texts. They first differ at offset {at}: "
            f"{one[at : at + 20]!r} against {other[at : at + 20]!r}."
        )


def report(comparison: Comparison, chapters: Collection[int] | None = None) -> Report:
    items = [item for item in comparison.items if chapters is None or item.chapter in chapters]
    sides = comparison.sides
    return Report(
        annotators=list(dict.fromkeys(side.name for side in sides)),
        agreed=sum(item.state == "agreed" for item in items),
        disagreements=[_disagreement(comparison, item) for item in items if item.state == "disputed"],
        unfinished=[item.span for item in items if item.state == "unfinished"],
        characters=[
            CharacterDisagreement(
                person.id,
                person.name,
                person.differences,
                {
                    s.name: [n for c in own for n in c.names]
                    for s, own in zip(sides, person.entries, strict=True)
                    if own
                },
            )
            for person in comparison.persons.values()
            if person.differences
        ],
        agreement=table(observe(comparison, items)),
    )


def opening_words(text: str, span: Span, length: int = 160) -> str:
    words = " ".join(text[span.start : min(span.end, span.start + 2 * length)].split())
    return words if len(words) <= length else words[:length].rsplit(" ", 1)[0] + "…"


def _disagreement(comparison: Comparison, item: Item) -> Disagreement:
    text = comparison.text
    votes = comparison.mention_votes(item.answers) if "mentions" in item.differences else {}
    disputed = [span for span, vote in votes.items() if len(set(vote.values())) > 1]

    def names(people: Collection[PersonId | None]) -> str:
        return ", ".join(sorted(comparison.persons[who].name for who in people if who)) or "nobody"

    def describe(answer: Answer, aspect: Aspect) -> str:
        match aspect:
            case "span" | "grouping":
                return " + ".join(f"{part.start}–{part.end}" for part in answer.given.parts)
            case "speaker":
                return names([answer.speaker])
            case "addressees":
                return names(answer.addressees)
            case "type":
                return answer.type or "none"
            case "referring_expression":
                return answer.given.referring_words(text) or "none"
        return "; ".join(
            f"“{opening_words(text, span)}”: {names(answer.mentions[span]) if span in answer.mentions else 'not marked'}"
            for span in disputed
            if answer.covers(span)
        )

    given = [part for own in item.answers for answer in own for part in answer.given.parts]
    # With its closing punctuation, as the annotators marked it.
    span = Span(item.span.start, min((p.end for p in given if p.end >= item.span.end), default=item.span.end))
    return Disagreement(
        *span,
        comparison.chapters[item.chapter].title,
        opening_words(text, span),
        item.differences,
        {
            aspect: {
                comparison.sides[side].name: " | ".join(describe(a, aspect) for a in item.answers[side])
                or "not speech"
                for side in item.heard
            }
            for aspect in item.differences
        },
    )

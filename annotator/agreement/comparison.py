"""The one comparison that feeds the report, the figures and gold."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

from msgspec import Struct

from annotator.agreement.places import Pairing, Place, Voice, find_places
from annotator.agreement.sides import Answer, PersonId, PersonSets, Side, Value, as_answer
from annotator.scheme import Chapter, Quotation, Span
from annotator.scheme.attributes import ATTRIBUTE_TABLE, AttributeDefinition

State = Literal["agreed", "disputed", "unfinished"]


class Item(Struct, frozen=True):
    """One quotation as all sides have it, or several where they group its parts differently."""

    span: Span
    parts: tuple[Span, ...]  # Everyone's.
    chapter: int
    state: State
    differences: tuple[str, ...]  # The names of attributes. Empty unless it is disputed.
    voices: tuple[Voice, ...]
    answers: tuple[tuple[Answer, ...], ...]  # For each side. Empty unless it has answered.
    heard: tuple[int, ...]  # The sides that have answered.
    removed: tuple[int, ...]  # Those of them that say that it is not speech.
    waiting: tuple[int, ...]  # The sides that leave it unfinished. None: it has a single annotator.
    pairings: tuple[Pairing, ...]
    regions: tuple[int, ...]

    def paired(self) -> list[dict[int, Answer]]:
        """The quotations that overlap, by side."""
        return [
            {side: self.answers[side][n] for side, n in enumerate(pairing) if n is not None}
            for pairing in self.pairings
        ]

    def people(self) -> set[PersonId]:
        return set().union(*(answer.people() for own in self.answers for answer in own))


class Comparison:
    def __init__(
        self,
        text: str,
        sides: Sequence[Side],
        chapters: Sequence[Chapter] = (),
        regions: Sequence[Sequence[Span]] = (),
    ) -> None:
        """Each of the `regions` lies in one item, even where no side has a quotation."""
        self.text = text
        self.sides = tuple(sides)
        self.chapters = tuple(chapters) or (Chapter("Whole text", Span(0, len(text))),)
        self._persons = [PersonSets(side.persons) for side in sides]
        self.items = [self._item(place) for place in find_places(text, sides, self.chapters, regions)]

    def quotations_of(self, item: Item, side: int) -> tuple[Quotation, ...]:
        """One side's answers, naming persons."""
        persons = self.sides[side].persons
        return tuple(answer.given.recast(persons.__getitem__) for answer in item.answers[side])

    def mention_votes(self, answers: Sequence[Sequence[Answer]]) -> dict[Span, dict[int, Value]]:
        """For each mention that anyone has answered, whom each side takes it to mean (nobody: not marked).

        A side has no vote on a mention outside its quotations, nor on one that it is yet to answer.
        """
        linked = {span for own in answers for answer in own for span, who in answer.mentions.items() if who}
        votes: dict[Span, dict[int, Value]] = {span: {} for span in sorted(linked)}
        for side, own in enumerate(answers):
            marked = {span: who for answer in own for span, who in answer.mentions.items()}
            for span, vote in votes.items():
                if span not in marked:
                    if any(answer.covers(span) for answer in own):
                        vote[side] = ()
                elif marked[span] or self.sides[side].finished:
                    vote[side] = marked[span]
        return votes

    def disputed_mentions(self, answers: Sequence[Sequence[Answer]]) -> list[Span]:
        return [span for span, vote in self.mention_votes(answers).items() if len(set(vote.values())) > 1]

    def _item(self, place: Place) -> Item:
        answers = tuple(
            tuple([as_answer(marked, persons, self.text) for marked in own]) if voice == "answered" else ()
            for own, voice, persons in zip(place.marked, place.voices, self._persons, strict=True)
        )
        heard = [side for side, voice in enumerate(place.voices) if voice == "answered"]
        waiting = [side for side, voice in enumerate(place.voices) if voice == "pending"]
        pairings, differences = place.pairings(), []
        if (
            not waiting
            and len(heard) > 1
            and not all(alike(answers[heard[0]], answers[n]) for n in heard[1:])
        ):
            differences = [a.name for a in ATTRIBUTE_TABLE if self._differs(a, answers, heard, pairings)]
            if not differences:  # So someone has left a mention without referents.
                votes = self.mention_votes(answers).values()
                waiting = [side for side in heard if any(side not in vote for vote in votes)]
        return Item(
            place.span,
            place.parts,
            place.chapter,
            "unfinished" if waiting or len(heard) < 2 else "disputed" if differences else "agreed",
            tuple(differences),
            tuple(place.voices),
            answers,
            tuple(heard),
            tuple(place.removed),
            tuple(waiting),
            tuple(pairings),
            tuple(place.regions),
        )

    def _differs(
        self,
        attribute: AttributeDefinition,
        answers: Sequence[Sequence[Answer]],
        heard: Sequence[int],
        pairings: Sequence[Pairing],
    ) -> bool:
        if attribute.kind == "span":
            return len({frozenset(p for answer in answers[side] for p in answer.parts) for side in heard}) > 1
        if attribute.kind == "grouping":
            return grouped_differently(pairings)
        if attribute.kind == "mentions":
            return bool(self.disputed_mentions(answers))
        return any(
            len({answers[s][n].values[attribute.name] for s, n in enumerate(pairing) if n is not None}) > 1
            for pairing in pairings
        )


def alike(one: Sequence[Answer], other: Sequence[Answer]) -> bool:
    """Whether two sides say just the same of an item."""
    return len(one) == len(other) and all(
        (a.parts, a.values, a.mentions) == (b.parts, b.values, b.mentions)
        for a, b in zip(one, other, strict=True)
    )


def grouped_differently(pairings: Sequence[Pairing]) -> bool:
    """Does any quotation of one side overlap two of another?"""
    for one, other in combinations(pairings, 2):
        same = {a == b for a, b in zip(one, other, strict=True) if a is not None and b is not None}
        if len(same) == 2:
            return True
    return False

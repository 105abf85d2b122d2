"""The one comparison that feeds the report, the figures and the merge."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, permutations
from typing import Literal

from msgspec import Struct

from annotator.migrations.release_0_1.persons import Move, match_persons
from annotator.migrations.release_0_1.places import Pairing, Place, Voice, find_places
from annotator.migrations.release_0_1.sides import Answer, Aspect, Cast, PersonId, Side, as_answer
from annotator.scheme import Annotations, Chapter, Span

SINGLE_VALUED: tuple[Aspect, ...] = ("speaker", "addressees", "type", "referring_expression")


class Item(Struct, frozen=True):
    """One quotation as all sides have it, or several where they group its parts differently."""

    span: Span
    chapter: int
    state: Literal["agreed", "disputed", "unfinished"]
    differences: tuple[Aspect, ...]  # Empty unless it is disputed.
    voices: tuple[Voice, ...]
    answers: tuple[tuple[Answer, ...], ...]  # For each side. Empty unless it has answered.
    pairings: tuple[Pairing, ...] = ()
    waiting: tuple[int, ...] = ()  # The sides that leave it unfinished. None: it has a single annotator.
    drafted: frozenset[Span] = frozenset()

    @property
    def heard(self) -> list[int]:
        return [side for side, voice in enumerate(self.voices) if voice == "answered"]


class Comparison:
    def __init__(
        self,
        text: str,
        sides: Sequence[Side],
        chapters: Sequence[Chapter] = (),
        *,
        draft: Annotations | None = None,
        moves: Iterable[Move] = (),
    ) -> None:
        self.text = text
        self.sides = tuple(sides)
        self.chapters = tuple(chapters) or (Chapter("Whole text", Span(0, len(text))),)
        places = find_places(text, sides, self.chapters, draft)
        pairings = [place.pairings() for place in places]
        persons, casts = match_persons(sides, places, pairings, moves)
        self.persons = {person.id: person for person in persons}
        self.casts = [Cast(cast) for cast in casts]
        self.items = [self._item(place, paired) for place, paired in zip(places, pairings, strict=True)]

    @cached_property
    def person_of(self) -> dict[PersonId, PersonId]:
        """The person of every entry of every list."""
        return {
            side.entry(character): person
            for side, cast in zip(self.sides, self.casts, strict=True)
            for character, person in cast.persons.items()
        }

    @cached_property
    def _bounds(self) -> tuple[list[int], list[int]]:
        return [i.span.start for i in self.items], list(accumulate((i.span.end for i in self.items), max))

    def find(self, span: Span) -> Item | None:
        """The item that once had this span. Its edges may have moved since."""
        starts, reaches = self._bounds
        at = bisect_left(starts, span.start)
        if at < len(starts) and starts[at] == span.start:
            return self.items[at]
        for item in self.items[bisect_left(reaches, span.start + 1) : bisect_left(starts, span.end)]:
            parts = [part for own in item.answers for answer in own for part in answer.parts]
            if any(part.overlaps(span) for part in parts or [item.span]):
                return item
        return None

    def mention_votes(
        self, answers: Sequence[Sequence[Answer]]
    ) -> dict[Span, dict[int, frozenset[PersonId]]]:
        """For each mention that anyone has answered, whom each side takes it to mean (nobody: not marked).

        A side has no vote on a mention outside its quotations, nor on one that it is yet to answer.
        """
        votes: dict[Span, dict[int, frozenset[PersonId]]] = {}
        for span in sorted({s for own in answers for a in own for s, who in a.mentions.items() if who}):
            votes[span] = {}
            for side, own in enumerate(answers):
                given = next((a.mentions[span] for a in own if span in a.mentions), None)
                if given or (given is not None and self.sides[side].finished):
                    votes[span][side] = given
                elif given is None and any(answer.covers(span) for answer in own):
                    votes[span][side] = frozenset()
        return votes

    def _item(self, place: Place, pairings: list[Pairing]) -> Item:
        answers = tuple(
            tuple([as_answer(marked, cast, self.text) for marked in own]) if voice == "answered" else ()
            for own, voice, cast in zip(place.marked, place.voices, self.casts, strict=True)
        )
        heard = [own for own, voice in zip(answers, place.voices, strict=True) if voice == "answered"]
        waiting = [side for side, voice in enumerate(place.voices) if voice == "pending"]
        differences: list[Aspect] = []
        if not waiting and len(heard) > 1:
            differences = _differences(answers, heard, pairings)
            mentions = [[answer.mentions for answer in own] for own in heard]
            if mentions.count(mentions[0]) < len(mentions):
                votes = self.mention_votes(answers)
                if any(len(set(vote.values())) > 1 for vote in votes.values()):
                    differences.append("mentions")
                elif not differences:
                    waiting = sorted(
                        {s for v in votes.values() for s, own in enumerate(answers) if own and s not in v}
                    )
        return Item(
            place.span,
            place.chapter,
            "unfinished" if waiting or len(heard) < 2 else "disputed" if differences else "agreed",
            tuple(differences),
            tuple(place.voices),
            answers,
            tuple(pairings),
            tuple(waiting),
            place.drafted,
        )


def grouped_differently(pairings: Sequence[Pairing]) -> bool:
    """Does any quotation of one side overlap two of another?"""
    if len(pairings) < 2:
        return False
    for one, other in permutations(range(len(pairings[0])), 2):
        pairs = {(p[one], p[other]) for p in pairings if p[one] is not None and p[other] is not None}
        if len({mine for mine, _ in pairs}) < len(pairs):
            return True
    return False


def _differences(
    answers: Sequence[Sequence[Answer]], heard: Sequence[Sequence[Answer]], pairings: list[Pairing]
) -> list[Aspect]:
    differences: list[Aspect] = []
    parts = [sorted([part for answer in own for part in answer.parts]) for own in heard]
    if parts.count(parts[0]) < len(parts):
        differences.append("span")
    if grouped_differently(pairings):
        differences.append("grouping")
    paired = [[answers[side][n] for side, n in enumerate(pairing) if n is not None] for pairing in pairings]
    differing = {
        aspect
        for first, *others in paired
        for other in others
        for aspect in SINGLE_VALUED
        if getattr(first, aspect) != getattr(other, aspect)
    }
    return differences + [aspect for aspect in SINGLE_VALUED if aspect in differing]

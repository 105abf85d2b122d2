"""Which quotations of different layers stand in the same place, and who has answered there."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from annotator.migrations.release_0_1.sides import Marked, Side, core, mark
from annotator.scheme import Annotations, Chapter, Span

# "answered" with no quotation means "this is not speech". "absent": the place was not theirs to do.
Voice = Literal["answered", "pending", "absent"]
# A pairing holds, for each side, the index of one of its quotations in a place. All of them overlap.
Pairing = tuple[int | None, ...]

# A layer that lacks at most this many quotations at the edge of a chapter has left them out; one that
# lacks more has stopped there.
SHORT_GAP = 3


class Place(Struct):
    """Quotations that overlap, directly or through others."""

    span: Span
    chapter: int
    marked: list[list[Marked]]  # For each side.
    drafted: frozenset[Span]  # The draft's parts here.
    voices: list[Voice] = []

    def pairings(self) -> list[Pairing]:
        """The largest sets of answered quotations, one a side at most, that share some text."""
        given = [
            own if voice == "answered" else [] for own, voice in zip(self.marked, self.voices, strict=True)
        ]
        present = [own for own in given if own]
        if len(present) < 2:
            return []
        if all(len(own) == 1 and own[0].parts == present[0][0].parts for own in present):
            return [tuple([0 if own else None for own in given])]
        starts = sorted({part.start for own in present for marked in own for part in marked.parts})
        found = dict.fromkeys(tuple(_covering(own, start) for own in given) for start in starts)
        return [
            pairing
            for pairing in found
            if len(pairing) - pairing.count(None) > 1 and not any(_extends(o, pairing) for o in found)
        ]


def _covering(own: list[Marked], offset: int) -> int | None:
    return next((n for n, m in enumerate(own) if any(p.start <= offset < p.end for p in m.parts)), None)


def _extends(larger: Pairing, pairing: Pairing) -> bool:
    return larger != pairing and all(n is None or n == m for n, m in zip(pairing, larger, strict=True))


def find_places(
    text: str, sides: Sequence[Side], chapters: Sequence[Chapter], draft: Annotations | None
) -> list[Place]:
    """Every quotation of every side, each in exactly one place, in the order of the text."""
    quotations = [
        (number, mark(quotation, text))
        for number, side in enumerate(sides)
        for quotation in side.annotations.quotations
        if quotation.confirmed or _in_scope(side, quotation.parts[0].start)
    ]
    chapter_starts = [chapter.span.start for chapter in chapters]
    draft_parts = sorted(core(p, text) for q in (draft.quotations if draft else ()) for p in q.parts)
    draft_ends = [part.end for part in draft_parts]
    places = []
    for members in _overlapping([marked.parts for _, marked in quotations]):
        marked: list[list[Marked]] = [[] for _ in sides]
        parts: list[Span] = []
        for member in members:
            number, quotation = quotations[member]
            marked[number].append(quotation)
            parts += quotation.parts
        drafted = set()
        for part in set(parts) if draft_parts else ():
            at = bisect_right(draft_ends, part.start)
            while at < len(draft_parts) and draft_parts[at].start < part.end:
                drafted.add(draft_parts[at])
                at += 1
        span = Span(min(parts).start, max([part.end for part in parts]))
        chapter = max(bisect_right(chapter_starts, span.start) - 1, 0)
        places.append(Place(span, chapter, marked, frozenset(drafted)))
    _hear(places, sides)
    return places


def _overlapping(quotations: list[tuple[Span, ...]]) -> list[list[int]]:
    """Group the quotations whose parts overlap, by one sweep over the text and union-find."""
    leader = list(range(len(quotations)))

    def find(number: int) -> int:
        while leader[number] != number:
            leader[number] = leader[leader[number]]
            number = leader[number]
        return number

    parts = sorted([(start, end, n) for n, spans in enumerate(quotations) for start, end in spans])
    reach, reaching = -1, 0
    for start, end, number in parts:
        if start < reach:
            leader[find(number)] = find(reaching)
        if end > reach:
            reach, reaching = end, number
    groups: dict[int, list[int]] = {}
    for number in dict.fromkeys([number for _, _, number in parts]):
        groups.setdefault(find(number), []).append(number)
    return list(groups.values())


def _in_scope(side: Side, offset: int) -> bool:
    return side.scope is None or side.scope.start <= offset < side.scope.end


def _hear(places: list[Place], sides: Sequence[Side]) -> None:
    """Give each side its voice in each place."""
    said = [
        [all(m.given.status == "confirmed" for m in own) if own else None for own in place.marked]
        for place in places
    ]
    chapters = [list(run) for _, run in groupby(range(len(places)), key=lambda n: places[n].chapter)]
    for number, side in enumerate(sides):
        answered = [n for n, row in enumerate(said) if row[number]]
        for chapter in chapters:
            passed = _passed(
                [said[n][number] for n in chapter],
                finished=side.finished,
                shares=any(said[n][number] and said[n].count(True) > 1 for n in chapter),
                earlier=bool(answered) and answered[0] < chapter[0],
                later=bool(answered) and answered[-1] > chapter[-1],
            )
            for n, has_passed in zip(chapter, passed, strict=True):
                place = places[n]
                if said[n][number] is not None:
                    place.voices.append("answered" if said[n][number] else "pending")
                elif not _in_scope(side, place.span.start):
                    place.voices.append("absent")
                else:
                    removed = side.from_draft and bool(place.drafted)
                    place.voices.append("answered" if removed or has_passed else "pending")


def _passed(
    said: list[bool | None], *, finished: bool, shares: bool, earlier: bool, later: bool
) -> list[bool]:
    """For each place of a chapter in which a side has no quotation (None): has it read that far?

    `earlier` and `later` say whether it has answers in other chapters, and `shares` whether it has
    answered any quotation of this one that another side has too.
    """
    last_answer = max((n for n, answered in enumerate(said) if answered), default=-1)
    passed: list[bool] = []
    for value, run in groupby(said):
        start, length = len(passed), len(list(run))
        before = said[start - 1] if start else None
        after = said[start + length] if start + length < len(said) else None
        short = length <= SHORT_GAP
        if value is not None:
            has_passed = False
        elif before is None and after is None:
            has_passed = finished or (short and earlier and later)
        elif before is None:
            has_passed = bool(after) and (finished or earlier or (short and shares))
        elif after is None:
            has_passed = before and (finished or later or (short and shares))
        else:
            has_passed = after or (before and last_answer > start)
        passed += [has_passed] * length
    return passed

"""Which quotations of different layers stand in the same place, and who has answered there."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from annotator.agreement.sides import Marked, Side, mark
from annotator.scheme import Chapter, Span
from annotator.scheme.coverage import chapter_at

# "answered" with no quotation: they removed it, or finished without it. "absent": it was not theirs to do.
Voice = Literal["answered", "pending", "absent"]
# A pairing holds, for each side, the index of one of its quotations in a place. All of them overlap.
Pairing = tuple[int | None, ...]

# A file that lacks at most this many quotations at the edge of a chapter has left them out; one that
# lacks more has stopped there.
SHORT_GAP = 3


class Place(Struct):
    """Quotations that overlap, directly or through others."""

    span: Span
    parts: tuple[Span, ...]
    chapter: int
    marked: list[list[Marked]]  # For each side.
    regions: list[int]
    voices: list[Voice] = []
    removed: list[int] = []  # The sides that say that it is not speech.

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
    text: str, sides: Sequence[Side], chapters: Sequence[Chapter], regions: Sequence[Sequence[Span]] = ()
) -> list[Place]:
    """Every quotation of every side, and each of the `regions`, in exactly one place, in the text's order."""
    quotations = [
        (number, mark(quotation, text))
        for number, side in enumerate(sides)
        for quotation in side.annotations.quotations
    ]
    members = [*regions, *(marked.parts for _, marked in quotations)]
    places = []
    for group in overlapping(members):
        marked: list[list[Marked]] = [[] for _ in sides]
        for member in group:
            if member >= len(regions):
                number, quotation = quotations[member - len(regions)]
                marked[number].append(quotation)
        parts = tuple(sorted({part for member in group for part in members[member]}))
        span = Span(parts[0].start, max([part.end for part in parts]))
        own_regions = [member for member in group if member < len(regions)]
        places.append(Place(span, parts, chapter_at(chapters, span.start), marked, own_regions))
    for index, run in groupby(places, key=lambda place: place.chapter):
        in_chapter = list(run)
        for number, side in enumerate(sides):
            _hear(in_chapter, number, side, chapters[index])
    return places


def overlapping(members: Sequence[Sequence[Span]]) -> list[list[int]]:
    """Group the members whose spans overlap, by one sweep over the text and union-find."""
    leader = list(range(len(members)))

    def find(number: int) -> int:
        while leader[number] != number:
            leader[number] = leader[leader[number]]
            number = leader[number]
        return number

    parts = sorted([(start, end, n) for n, spans in enumerate(members) for start, end in spans])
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


def touches(spans: Sequence[Span], span: Span) -> bool:
    """Whether it overlaps any of these, which are in order and apart."""
    at = bisect_right(spans, span.start, key=lambda own: own.end)
    return at < len(spans) and spans[at].start < span.end


def present_span(spans: Sequence[Span], span: Span) -> Span | None:
    """Which of the places, in order, once had this span. Its edges may have moved since."""
    at = bisect_left(spans, span.start, key=lambda place: place.start)
    if at < len(spans) and spans[at].start == span.start:
        return spans[at]
    return next((place for place in spans[max(0, at - 1) : at + 1] if place.overlaps(span)), None)


def _hear(places: list[Place], number: int, side: Side, chapter: Chapter) -> None:
    """Give one side its voice in each place of a chapter."""
    said = [
        all(m.given.status == "confirmed" for m in own) if (own := place.marked[number]) else None
        for place in places
    ]
    covered = side.chapters is None or places[0].chapter in side.chapters
    if side.given is None:
        shares = any(s and sum(map(bool, p.marked)) > 1 for s, p in zip(said, places, strict=True))
        passed = _read_past(said, finished=side.finished, shares=shares)
    else:
        begun = True in said or side.finished or _was_given(side, [chapter.span])
        passed = [begun and False not in said] * len(said)
    for place, answered, has_passed in zip(places, said, passed, strict=True):
        if answered is not None:
            place.voices.append("answered" if answered else "pending")
        elif not covered:
            place.voices.append("absent")
        else:
            # A file has no draft to have removed it from, so what it lacks is its answer.
            removed = has_passed if side.given is None else _was_given(side, place.parts)
            place.removed += [number] * removed
            place.voices.append("answered" if removed or has_passed else "pending")


def _was_given(side: Side, spans: Iterable[Span]) -> bool:
    parts = side.given.parts if side.given else []
    return any(touches(parts, span) for span in spans)


def _read_past(said: list[bool | None], *, finished: bool, shares: bool) -> list[bool]:
    """For work from a file, which records no removals: which places of a chapter has it got beyond?"""
    answered = [at for at, value in enumerate(said) if value]
    if not answered:
        return [finished and False not in said] * len(said)
    before, after = said[: answered[0]], said[answered[-1] + 1 :]

    def is_left_out(edge: list[bool | None]) -> bool:
        return False not in edge and (finished or (shares and len(edge) <= SHORT_GAP))

    between = len(said) - len(before) - len(after)
    return [is_left_out(before)] * len(before) + [True] * between + [is_left_out(after)] * len(after)

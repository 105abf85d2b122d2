"""Match the entries of several character lists: by name, by origin in the draft, and by use.

Everything after this compares persons, so a mere difference of name never disputes a quotation.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Literal

from msgspec import Struct

from annotator.migrations.release_0_1.places import Pairing, Place
from annotator.migrations.release_0_1.sides import PersonId, Side
from annotator.scheme import GROUP, NARRATOR, UNKNOWABLE, Annotations, Character, CharacterId, Gender

Trait = Literal["missing", "split", "name", "aliases", "gender"]

_RESERVED = {NARRATOR, GROUP, UNKNOWABLE}
# An entry that is used this often where another list has one other entry is a split of that one.
_SPLIT_USES, _SPLIT_SHARE = 5, 0.8


class Move(Struct, frozen=True, tag=True):
    """The lead's correction of a match: `entries` are the same person as `to`, or nobody else's."""

    entries: tuple[PersonId, ...]
    to: PersonId | None


class Person(Struct, frozen=True):
    id: PersonId
    entries: tuple[tuple[Character, ...], ...]  # For each side. Only the lead puts two of one side together.
    differences: tuple[Trait, ...] = ()
    part_of: PersonId | None = None  # For a split: the person whom the other lists take this one to be.

    @property
    def name(self) -> str:
        return Counter(own[0].name for own in self.entries if own).most_common(1)[0][0]


class _Entry(Struct, eq=False):
    side: int
    id: PersonId
    character: Character
    ids: list[CharacterId]  # Its own, and those of the entries merged into it.
    origins: set[CharacterId]
    name: str
    names: set[str]


def spelling(name: str) -> str:
    """A name without its letter case, punctuation and spacing."""
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())) or name


def all_names(entries: Iterable[Character]) -> dict[str, str]:
    """Every name of these entries, by its spelling."""
    names: dict[str, str] = {}
    for entry in entries:
        for name in entry.names:
            names.setdefault(spelling(name), name)
    return names


def gender_of(entries: Iterable[Character]) -> Gender:
    return next((entry.gender for entry in entries if entry.gender != "X"), "X")


class _Uses:
    """How often two entries of different lists fill the same slot of the same quotation."""

    def __init__(
        self, entries: list[_Entry], places: Sequence[Place], pairings: Sequence[list[Pairing]], sides: int
    ) -> None:
        by_id = {(entry.side, who): entry for entry in entries for who in entry.ids}
        self.together: Counter[tuple[_Entry, _Entry]] = Counter()
        self.against: Counter[tuple[_Entry, int]] = Counter()  # Slots that the other side filled too.
        for one, other in combinations(range(sides), 2):
            for (mine, theirs), count in Counter(_slots(places, pairings, one, other)).items():
                left, right = {by_id[one, w] for w in mine if w}, {by_id[other, w] for w in theirs if w}
                for pair in product(left, right):
                    self.together[pair] += count
                for entry in left | right:
                    self.against[entry, one + other - entry.side] += count

    def dice(self, one: _Entry, other: _Entry) -> float:
        together = self.together[one, other]
        return together and 2 * together / (self.against[one, other.side] + self.against[other, one.side])


def _slots(
    places: Sequence[Place], pairings: Sequence[list[Pairing]], one: int, other: int
) -> Iterator[tuple[tuple[CharacterId | None, ...], tuple[CharacterId | None, ...]]]:
    for place, paired in zip(places, pairings, strict=True):
        for pairing in paired:
            if (m := pairing[one]) is None or (n := pairing[other]) is None:
                continue
            mine, theirs = place.marked[one][m], place.marked[other][n]
            yield (mine.given.speaker,), (theirs.given.speaker,)
            yield mine.given.addressees, theirs.given.addressees
            for span, referents in mine.mentions.items():
                if span in theirs.mentions:
                    yield referents, theirs.mentions[span]


def match_persons(
    sides: Sequence[Side], places: Sequence[Place], pairings: Sequence[list[Pairing]], moves: Iterable[Move]
) -> tuple[list[Person], list[dict[CharacterId, PersonId]]]:
    """The persons in order of name, and for each side the person of each of its characters."""
    entries = [entry for number, side in enumerate(sides) for entry in _entries(number, side)]
    uses = _Uses(entries, places, pairings, len(sides))
    pairs = _candidates(entries, uses)
    group_of = {entry: [entry] for entry in entries}
    for one, other in pairs:
        mine, theirs = group_of[one], group_of[other]
        if _alike(one, other, uses) and not {e.side for e in mine} & {e.side for e in theirs}:
            mine += theirs
            group_of.update(dict.fromkeys(theirs, mine))
    by_id = {sides[entry.side].entry(who): entry for entry in entries for who in entry.ids}
    moved = _apply(moves, by_id, group_of)
    groups = list({id(group): group for group in group_of.values()}.values())
    for group in groups:
        group.sort(key=lambda entry: entry.side)

    wholes: dict[PersonId, PersonId] = {}
    for pair in pairs:
        for part, whole in (pair, pair[::-1]):
            mine, theirs = group_of[part], group_of[whole]
            divided = whole.side not in {e.side for e in mine} and part.side in {e.side for e in theirs}
            if divided and part not in moved and _within(part, whole, uses):
                wholes.setdefault(mine[0].id, theirs[0].id)

    persons = []
    casts: list[dict[CharacterId, PersonId]] = [{} for _ in sides]
    unmet = _unmet(groups, places, len(sides))
    for group in groups:
        who = group[0].id
        listed = tuple(tuple(e.character for e in group if e.side == side) for side in range(len(sides)))
        lacking = any(not own and (who, side) not in unmet for side, own in enumerate(listed))
        persons.append(Person(who, listed, _differences(listed, lacking, who in wholes), wholes.get(who)))
        for entry in group:
            casts[entry.side].update(dict.fromkeys(entry.ids, who))
    return sorted(persons, key=lambda person: (spelling(person.name), person.id)), casts


def _entries(number: int, side: Side) -> list[_Entry]:
    listed = Annotations(side.annotations.characters)
    entries = {
        c.id: _Entry(number, side.entry(c.id), c, [], set(), spelling(c.name), set(all_names([c])))
        for c in listed.merged().characters
    }
    survivors = listed.survivors()
    for character in listed.characters:
        entry = entries[survivors[character.id]]
        entry.ids.append(character.id)
        if character.origin is not None:
            entry.origins.add(character.origin)
    return list(entries.values())


def _candidates(entries: list[_Entry], uses: _Uses) -> list[tuple[_Entry, _Entry]]:
    """Pairs of entries from different lists that have anything in common, the likeliest first."""
    sharing: defaultdict[tuple[str, str], list[_Entry]] = defaultdict(list)
    for entry in entries:
        for clue in (*product(["name"], entry.names), *product(["origin"], entry.origins)):
            sharing[clue].append(entry)
    pairs = {(a, b) for group in sharing.values() for a, b in combinations(group, 2) if a.side != b.side}

    def rank(pair: tuple[_Entry, _Entry]) -> tuple[float, list[tuple[str, list[str], CharacterId]]]:
        one, other = pair
        shared = one.names & other.names
        score = (
            10 * (one.name == other.name)
            + 10 * bool(shared & _RESERVED)
            + 2 * bool(one.origins & other.origins)
            + (one.character.origin is not None and one.character.origin == other.character.origin)
            + 2 * ((one.name in shared) + (other.name in shared))
            + 2 * len(shared) / len(one.names | other.names)
            + 5 * uses.dice(one, other)
        )
        # Ties go by name, so that neither the order of the sides nor that of the lists matters.
        return -score, sorted((e.name, sorted(e.names), e.character.id) for e in pair)

    return sorted(pairs | uses.together.keys(), key=rank)


def _alike(one: _Entry, other: _Entry, uses: _Uses) -> bool:
    shared = one.names & other.names
    if one.name == other.name or shared & _RESERVED:
        return True
    if {one.character.gender, other.character.gender} == {"M", "F"}:
        return False
    if one.origins & other.origins or one.name in shared or other.name in shared:
        return True
    # Two people may share an alias, so it is enough only while their use says nothing either way.
    unused = not uses.against[one, other.side] and not uses.against[other, one.side]
    return uses.dice(one, other) >= 0.5 or (bool(shared) and unused)


def _within(part: _Entry, whole: _Entry, uses: _Uses) -> bool:
    together = uses.together[part, whole] + uses.together[whole, part]
    used_alike = together >= max(_SPLIT_USES, _SPLIT_SHARE * uses.against[part, whole.side])
    return part.name in whole.names or bool(part.origins & whole.origins) or used_alike


def _apply(
    moves: Iterable[Move], by_id: dict[PersonId, _Entry], group_of: dict[_Entry, list[_Entry]]
) -> set[_Entry]:
    moved = set()
    for move in moves:
        if move.to is not None and move.to not in by_id:
            continue
        target = [] if move.to is None else group_of[by_id[move.to]]
        for entry in (by_id[who] for who in move.entries if who in by_id):
            group_of[entry].remove(entry)
            target.append(entry)
            group_of[entry] = target
            moved.add(entry)
    return moved


def _unmet(groups: list[list[_Entry]], places: Sequence[Place], sides: int) -> set[tuple[PersonId, int]]:
    """A side cannot be said to lack a person who appears only where it has not answered."""
    partial = {
        (entry.side, who): group[0].id
        for group in groups
        if len({entry.side for entry in group}) < sides
        for entry in group
        for who in entry.ids
    }
    met: defaultdict[PersonId, set[int]] = defaultdict(set)
    for side in {side for side, _ in partial}:
        rare = {who for number, who in partial if number == side}
        for place in places:
            for marked in place.marked[side]:
                for who in rare & marked.given.characters() if marked.given.confirmed else ():
                    met[partial[side, who]].update(n for n, v in enumerate(place.voices) if v == "answered")
    return {(who, side) for who, heard in met.items() for side in range(sides) if side not in heard}


def _differences(listed: tuple[tuple[Character, ...], ...], lacking: bool, split: bool) -> tuple[Trait, ...]:
    present = [own for own in listed if own]
    differs: dict[Trait, bool] = {
        "missing": lacking and not split,
        "split": split,
        "name": len({own[0].name for own in present}) > 1,
        "aliases": len({frozenset(all_names(own)) for own in present}) > 1,
        "gender": len({gender_of(own) for own in present} - {"X"}) > 1,
    }
    return tuple(trait for trait, differ in differs.items() if differ)

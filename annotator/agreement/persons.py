"""How several character lists differ, person by person. A difference of name never disputes a quotation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from annotator.agreement.comparison import Item
from annotator.agreement.matching import spelling
from annotator.agreement.sides import PersonId, Side
from annotator.scheme import Character, Gender

Trait = Literal["missing", "split", "namesake", "name", "aliases", "gender", "changed"]
Entries = tuple[tuple[Character, ...], ...]  # For each side. Only the lead puts two of one side together.

# Someone who is named this often, and this steadily, where other lists have one other person may be them.
_RIVAL_USES, _RIVAL_SHARE = 5, 0.8


class Person(Struct, frozen=True):
    id: PersonId
    entries: Entries
    differences: tuple[Trait, ...] = ()
    part_of: PersonId | None = None  # Whom the other lists seem to take this one to be.

    @property
    def name(self) -> str:
        return _main_name(self.entries)

    def proposed(self, present_name: str = "") -> Character:
        """One entry with everybody's names for them. It keeps its present name while any list has that."""
        entries = [entry for own in self.entries for entry in own]
        main = present_name if any(entry.name == present_name for entry in entries) else self.name
        aliases = (name for key, name in _all_names(entries).items() if key != spelling(main))
        return Character(self.id, main, tuple(aliases), _gender_of(entries))


class Usage(Struct):
    """What one chapter's answers show of the character lists."""

    heard: list[str] = []  # The keys of the sides that have answered in it.
    people: list[PersonId] = []
    rivals: dict[PersonId, dict[PersonId, int]] = {}  # How often others name whom in their place.

    @classmethod
    def of(cls, items: Collection[Item], sides: Sequence[Side]) -> "Usage":
        rivals: defaultdict[PersonId, Counter[PersonId]] = defaultdict(Counter)
        for item in items:
            for paired in item.paired() if "speaker" in item.differences else ():
                speakers = {who for answer in paired.values() for who in answer.values["speaker"]}
                for who in speakers:
                    rivals[who].update(speakers - {who})
        heard = {side for item in items for side in item.heard if item.answers[side]}
        people = set[PersonId]().union(*(item.people() for item in items))
        return cls(
            [sides[n].key for n in sorted(heard)], sorted(people), {k: dict(v) for k, v in rivals.items()}
        )


def compare_lists(
    sides: Sequence[Side], chapters: Iterable[Usage], others: Iterable[Character] = ()
) -> list[Person]:
    """The persons of these lists in order of name. `others` are gold's characters, which they may resemble."""
    lists = _Lists(sides, chapters, others)
    persons = map(lists.person, lists.entries)
    return sorted(persons, key=lambda person: (spelling(person.name), person.id))


class _Lists:
    def __init__(self, sides: Sequence[Side], chapters: Iterable[Usage], others: Iterable[Character]) -> None:
        self.sides = sides
        entries: defaultdict[PersonId, list[list[Character]]] = defaultdict(lambda: [[] for _ in sides])
        for number, side in enumerate(sides):
            for entry in side.annotations.characters:
                entries[side.persons[entry.id]][number].append(entry)
        self.entries: dict[PersonId, Entries] = {who: tuple(map(tuple, own)) for who, own in entries.items()}
        self.holders = {who: {n for n, own in enumerate(every) if own} for who, every in entries.items()}
        self.met_by: defaultdict[PersonId, set[str]] = defaultdict(set)
        self.rivals: defaultdict[PersonId, Counter[PersonId]] = defaultdict(Counter)
        for usage in chapters:
            for who in usage.people:
                self.met_by[who].update(usage.heard)
            for who, counts in usage.rivals.items():
                self.rivals[who].update(counts)
        self.called: defaultdict[str, list[PersonId]] = defaultdict(list)
        self.bearers: defaultdict[str, list[PersonId]] = defaultdict(list)
        for other in others:
            if other.id not in entries:
                self.called[spelling(other.name)].append(other.id)
        for who, every in self.entries.items():
            self.called[spelling(_main_name(every))].append(who)
            for name in _all_names(entry for own in every for entry in own):
                self.bearers[name].append(who)

    def person(self, who: PersonId) -> Person:
        entries, holders = self.entries[who], self.holders[who]
        present = [own for own in entries if own]
        without = {number for number in range(len(self.sides)) if number not in holders}
        # A list cannot be said to lack someone who appears only in chapters that it has not answered.
        lacking = any(who not in self.met_by or self.sides[n].key in self.met_by[who] for n in without)
        name = spelling(_main_name(entries))
        namesake = self._only(self.called[name], who, holders.isdisjoint)
        whole = self._whole(who, name, without) if lacking else None
        split = whole is not None and not holders.isdisjoint(self.holders[whole])
        main_names = {spelling(own[0].name) for own in present}
        differs: dict[Trait, bool] = {
            "missing": lacking and not split,
            "split": split,
            "namesake": namesake is not None,
            "name": len({own[0].name for own in present}) > 1,
            "aliases": len({frozenset(_all_names(own)) - main_names for own in present}) > 1,
            "gender": len({_gender_of(own) for own in present} - {"X"}) > 1,
        }
        return Person(who, entries, tuple(trait for trait in differs if differs[trait]), namesake or whole)

    def _whole(self, who: PersonId, name: str, without: set[int]) -> PersonId | None:
        """Whom the lists that lack `who` have in their place."""
        for number in sorted(without):
            if who in self.sides[number].absorbed:
                return self.sides[number].absorbed[who]
        rivals = self.rivals[who]
        steady = [
            other for other, n in rivals.items() if n >= max(_RIVAL_USES, _RIVAL_SHARE * rivals.total())
        ]
        elsewhere = without.intersection
        return self._only(self.bearers[name], who, elsewhere) or self._only(steady, who, elsewhere)

    def _only(
        self, candidates: list[PersonId], who: PersonId, fits: Callable[[set[int]], object]
    ) -> PersonId | None:
        """The other of at most two candidates, if the sides that list them fit."""
        others = [other for other in candidates[:3] if other != who]
        return others[0] if len(others) == 1 and fits(self.holders.get(others[0], set())) else None


def _main_name(entries: Entries) -> str:
    return Counter(own[0].name for own in entries if own).most_common(1)[0][0]


def _all_names(entries: Iterable[Character]) -> dict[str, str]:
    """Every name of these entries, by its spelling."""
    names: dict[str, str] = {}
    for entry in entries:
        for name in entry.names:
            names.setdefault(spelling(name), name)
    return names


def _gender_of(entries: Iterable[Character]) -> Gender:
    return next((entry.gender for entry in entries if entry.gender != "X"), "X")

"""Which entries of several character lists stand for one person.

Entries are matched by their origin in the draft and by their names, never by their use alone: two people
who answer differently use different entries in the same place.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotator.agreement.sides import PersonId, Side
from annotator.scheme import Annotations, Character, CharacterId

_CROWD = 8  # A name that more persons bear than this tells nothing.


@lru_cache(maxsize=50_000)
def spelling(name: str) -> str:
    """A name without its letter case, punctuation and spacing."""
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())) or name


def _spellings(character: Character) -> frozenset[str]:
    return frozenset(map(spelling, character.names))


# What makes two entries one person, the surest first. An entry without such a clue gives None.
_CLUES: tuple[Callable[[Character], Hashable], ...] = (
    lambda c: c.origin and (c.origin, spelling(c.name)),
    lambda c: (spelling(c.name), _spellings(c)),
    lambda c: spelling(c.name),
    lambda c: c.origin,
)


class Register:
    """The persons so far, by the entries that stand for them."""

    def __init__(self) -> None:
        self._by_clue: list[defaultdict[Hashable, dict[PersonId, None]]] = [defaultdict(dict) for _ in _CLUES]
        self._by_name: defaultdict[str, dict[PersonId, Character]] = defaultdict(dict)

    def add(self, characters: Sequence[Character], links: Mapping[CharacterId, PersonId]) -> None:
        """Take in those entries of one list that have a link."""
        living, absorbed = _living_and_absorbed(characters)
        for entry in (entry for entry in living if entry.id in links):
            for clue, index in zip(_CLUES, self._by_clue, strict=True):
                index[clue(entry)][links[entry.id]] = None
            for name in _spellings(entry):
                self._by_name[name][links[entry.id]] = entry
        for entry in (entry for entry in absorbed if entry.id in links):
            self._by_clue[-1][entry.origin][links[entry.id]] = None

    def match(
        self, characters: Sequence[Character], links: Mapping[CharacterId, PersonId]
    ) -> dict[CharacterId, PersonId]:
        """Persons for the entries of one list that have no link yet. Two of its entries never get the same."""
        living, absorbed = _living_and_absorbed(characters)
        found: dict[CharacterId, PersonId] = {}
        taken = {links[entry.id] for entry in living if entry.id in links}

        def unmatched() -> list[Character]:
            return [entry for entry in living if entry.id not in links and entry.id not in found]

        for clue, index in zip(_CLUES, self._by_clue, strict=True):
            queues: dict[Hashable, Iterator[PersonId]] = {}  # So that many namesakes take linear time.
            # Those with one candidate go first, since a lead may have linked another's entry to it as well.
            for entry in sorted(unmatched(), key=lambda entry: len(index.get(clue(entry), ())) > 1):
                if key := clue(entry):
                    queue = queues.setdefault(key, iter(index.get(key, ())))
                    if person := next((person for person in queue if person not in taken), None):
                        found[entry.id] = person
                        taken.add(person)
        for by_main_name in (True, False):
            offers = {entry.id: self._sharing_a_name(entry, by_main_name) - taken for entry in unmatched()}
            claims = Counter(person for persons in offers.values() for person in persons)
            sure = {who: min(own) for who, own in offers.items() if len(own) == 1 and claims[min(own)] == 1}
            found |= sure
            taken.update(sure.values())
        for entry in absorbed:
            if entry.id not in links and entry.origin and (known := self._by_clue[-1].get(entry.origin)):
                found[entry.id] = next(iter(known))
        return found

    def _sharing_a_name(self, entry: Character, by_main_name: bool) -> set[PersonId]:
        return {
            person
            for name in _spellings(entry)
            if len(bearers := self._by_name.get(name, {})) <= _CROWD
            for person, other in bearers.items()
            if {entry.gender, other.gender} != {"M", "F"}
            and (not by_main_name or name in (spelling(entry.name), spelling(other.name)))
        }


def _living_and_absorbed(characters: Sequence[Character]) -> tuple[Sequence[Character], list[Character]]:
    living = Annotations(tuple(characters)).merged().characters
    ids = {entry.id for entry in living}
    return living, [entry for entry in characters if entry.id not in ids]


class Identities(NamedTuple):
    persons: dict[CharacterId, PersonId]  # For the entries that no other has absorbed.
    absorbed: dict[PersonId, PersonId]


def identify(
    lists: Iterable[tuple[Sequence[Character], Mapping[CharacterId, PersonId]]],
) -> Iterator[Identities]:
    """Whom each list's entries stand for, given their links and the list's own merges.

    Two lists that merge the same entries agree, whichever entry each has kept. A list never changes an
    earlier one's result.
    """
    merges: set[tuple[PersonId, PersonId]] = set()
    for characters, links in lists:
        families = defaultdict(list)
        for who, survivor in Annotations(tuple(characters)).survivors().items():
            families[survivor].append(links[who])
        persons, absorbed = {}, {}
        for survivor, members in families.items():
            head = next((other for other in members if (links[survivor], other) in merges), links[survivor])
            persons[survivor] = head
            absorbed.update({member: head for member in members if member != head})
        merges.update(absorbed.items())
        yield Identities(persons, absorbed)


def matched_sides(layers: Mapping[str, Annotations], *, finished: bool = False) -> list[Side]:
    """Whole layers, by their annotators' names, as sides. Nothing is known of them but what they hold."""
    register, lists = Register(), []
    for number, layer in enumerate(layers.values(), 1):
        links = {entry.id: f"{number}:{entry.id}" for entry in layer.characters}
        links |= register.match(layer.characters, {})
        register.add(layer.characters, links)
        lists.append((layer.characters, links))
    return [
        Side(str(number), name, layer.merged(), *identities, finished=finished)
        for number, ((name, layer), identities) in enumerate(
            zip(layers.items(), identify(lists), strict=True), 1
        )
    ]

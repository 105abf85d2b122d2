"""Points out the entries of a character list that may be one person."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from annotator.scheme import Annotations, Character, CharacterId
from annotator.suggest.lexicon import DETERMINERS, gender_of, words_of
from annotator.suggest.person_names import NameParser, PersonName, could_be_one, forms_of, genders_agree

_MOST_BEARERS = 12  # A name that more entries share says nothing about any two of them.


def likely_duplicates(characters: Sequence[Character]) -> list[tuple[CharacterId, CharacterId]]:
    """Pairs in the order of the list: "Tom Hale" and "Mr. Hale", but not "Mr. Hale" and "Mrs. Hale"."""
    entries = Annotations(tuple(characters)).merged().characters
    proper = [[name for name in entry.names if _is_proper(name)] for entry in entries]
    parser = NameParser(name for names in proper for name in names)
    parsed = [[parser.parse(name) for name in names] for names in proper]

    spellings: defaultdict[str, set[int]] = defaultdict(set)
    bearers: defaultdict[str, set[int]] = defaultdict(set)
    for at, entry in enumerate(entries):
        for words in map(words_of, entry.names):
            spellings[" ".join(word for word in words if word not in DETERMINERS)].add(at)
        for name in parsed[at]:
            for word in (name.last, *forms_of(name.first)):
                bearers[word].add(at)

    pairs = _sharing(spellings) | {(a, b) for a, b in _sharing(bearers) if _all_fit(parsed[a], parsed[b])}
    return [
        (entries[a].id, entries[b].id)
        for a, b in sorted(pairs)
        if genders_agree(gender_of(entries[a]), gender_of(entries[b]))
    ]


def _is_proper(name: str) -> bool:
    words = words_of(name)
    return bool(words) and not name.startswith("_") and words[0] not in DETERMINERS and "s" not in words


def _sharing(bearers: dict[str, set[int]]) -> set[tuple[int, int]]:
    groups = (sorted(group) for word, group in bearers.items() if word and len(group) <= _MOST_BEARERS)
    return {pair for group in groups for pair in combinations(group, 2)}


def _all_fit(one: Sequence[PersonName], other: Sequence[PersonName]) -> bool:
    return all(could_be_one(a, b) for a in one for b in other)

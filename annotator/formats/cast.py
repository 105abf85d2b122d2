"""A character list under construction, for files that refer to characters by name."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from annotator.formats import limits
from annotator.formats.report import Report
from annotator.scheme import Character, CharacterId, Gender, InputError

_GENDERS: dict[Gender, tuple[str, ...]] = {
    "M": ("m", "male", "man", "masculine", "boy", "he", "he/him", "he/him/his"),
    "F": ("f", "female", "woman", "feminine", "girl", "w", "she", "she/her"),
    "U": ("u", "unknown", "?"),
    "X": ("x", "", "nan", "n/a", "na", "-", "none", "null"),
}


class Cast:
    def __init__(self, report: Report, source: str) -> None:
        self._report, self._source = report, source
        self._characters: dict[CharacterId, Character] = {}
        self._by_name: dict[str, CharacterId] = {}
        self._by_name_words: dict[str, CharacterId] = {}
        self._by_alias_words: dict[str, list[CharacterId]] = {}

    @property
    def characters(self) -> tuple[Character, ...]:
        return tuple(self._characters.values())

    def add(self, name: str, aliases: Iterable[str] = (), gender: str = "") -> CharacterId:
        """A new entry, even if another has the same name."""
        who = f"c{len(self._characters)}"
        name = self._tidy(name)
        self._characters[who] = Character(who, name, gender=self._gender(gender))
        self._by_name.setdefault(name, who)
        self._by_name_words[_words(name)] = who
        self.add_aliases(who, aliases)
        return who

    def enter(self, name: str, aliases: Iterable[str] = (), gender: str = "") -> CharacterId:
        """A row of a list in which the main name is the key: a second row adds to the first."""
        who = self._by_name.get(self._tidy(name))
        if who is None:
            return self.add(name, aliases, gender)
        self._report.repair("rows with the same main name were joined", name)
        self.add_aliases(who, aliases)
        if self._characters[who].gender == "X":
            self._characters[who] = replace(self._characters[who], gender=self._gender(gender))
        return who

    def add_aliases(self, who: CharacterId, aliases: Iterable[str]) -> None:
        character = self._characters[who]
        names = dict.fromkeys([*character.names, *filter(None, map(self._tidy, aliases))])
        self._characters[who] = replace(character, aliases=tuple(names)[1:])
        for alias in tuple(names)[len(character.names) :]:
            bearers = self._by_alias_words.setdefault(_words(alias), [])
            if who not in bearers[-1:]:
                bearers.append(who)

    def find(self, name: str) -> CharacterId:
        """The entry with this name or alias. A name that the list lacks is added."""
        if who := self._by_name.get(name) or self._by_name.get(self._tidy(name)):
            return who
        if who := self._by_name_words.get(_words(name)):
            return who
        if bearers := self._by_alias_words.get(_words(name)):
            if len(bearers) > 1:
                chosen = self._characters[bearers[-1]].name
                self._report.repair(
                    "an alias of several characters was given to the last", f"{name} → {chosen}"
                )
            return bearers[-1]
        self._report.repair("names missing from the character list were added to it", name.strip())
        return self.add(name)

    def find_all(self, names: Iterable[str]) -> tuple[CharacterId, ...]:
        return tuple(self.find(name) for name in names if name.strip())

    def _tidy(self, name: str) -> str:
        name = " ".join(name.split())
        if len(name) > limits.NAME_CHARACTERS:
            raise InputError(
                f"{self._source}: the name “{name[:40]}…” is over {limits.NAME_CHARACTERS} characters long."
            )
        if re.search(r"[\x00\ud800-\udfff]", name):
            raise InputError(f"{self._source}: the name {name!a} holds a code that is not a character.")
        return name

    def _gender(self, word: str) -> Gender:
        for gender, spellings in _GENDERS.items():
            if word.strip().lower() in spellings:
                return gender
        self._report.repair("genders other than male and female were read as unknown", word)
        return "U"


def distinct_names(characters: Iterable[Character]) -> dict[CharacterId, str]:
    """A name for each character that no other has, for files that refer to characters by name."""
    names = {character.id: character.name for character in characters}
    taken = set(names.values())
    seen: Counter[str] = Counter()
    for who, name in names.items():
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[who] = f"{name} ({seen[name]})"
    return names


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold())) or name

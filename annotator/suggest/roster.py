"""What a character list alone says about who may be meant by a name or a noun."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.scheme import GROUP, NARRATOR, UNKNOWABLE, Character, CharacterId
from annotator.suggest.lexicon import PERSON_NOUNS, TITLES, gender_of, words_of
from annotator.suggest.names import NameMatcher, is_description

_FORMS_OF_ADDRESS = {"mr", "mrs", "miss", "sir", "lady", "master", "madame", "monsieur"}
_IN_FULL = {"dr": "doctor", "capt": "captain", "col": "colonel", "prof": "professor"}

Index = defaultdict[str, dict[str, None]]  # Sets that keep their order, so that results are repeatable.


class Roster:
    def __init__(self, characters: Sequence[Character]) -> None:
        self.characters = {character.id: character for character in characters}
        self.names = NameMatcher(characters)
        self.genders = {character.id: gender_of(character) for character in characters}
        self.narrators = tuple(c.id for c in characters if NARRATOR in c.names)
        self.nobodies = tuple(c.id for c in characters if GROUP in c.names or UNKNOWABLE in c.names)
        self.titles: dict[CharacterId, str] = {}
        self.surnames: Index = defaultdict(dict)
        self.bearers: Index = defaultdict(dict)  # Of each word of a name.
        self.holders: Index = defaultdict(dict)  # "The count" may be Count Orsini, and "cook" The Old Cook.
        for character in characters:
            for words in filter(None, map(words_of, character.names)):
                self._index(character.id, words)

    def _index(self, who: CharacterId, words: list[str]) -> None:
        for word in words:
            if word not in TITLES or len(words) == 1 or words[0] == "the":
                self.bearers[word][who] = None
        if words[0] in TITLES:
            self.titles.setdefault(who, words[0])
        if len(words) > 1 and words[-1] not in PERSON_NOUNS:
            self.surnames[who][words[-1]] = None
        nouns = [word for word in words if word in PERSON_NOUNS or word in TITLES]
        for noun in nouns or (words[-1:] if is_description(words) else []):
            if noun not in _FORMS_OF_ADDRESS or is_description(words):
                self.holders[_IN_FULL.get(noun, noun)][who] = None

    def family(self, who: CharacterId) -> list[CharacterId]:
        surnames = self.surnames.get(who, ())
        return [other for surname in surnames for other in self.bearers.get(surname, ()) if other != who][:8]

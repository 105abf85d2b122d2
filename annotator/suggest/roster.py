"""What the networks need to know of a character list."""

from collections.abc import Sequence

from annotator.scheme import NARRATOR, Character, CharacterId
from annotator.suggest.lexicon import PERSON_NOUNS, TITLES, gender_of, words_of
from annotator.suggest.names import NameMatcher, is_description

_FORMS_OF_ADDRESS = {"mr", "mrs", "miss", "sir", "lady", "master", "madame", "monsieur"}
_IN_FULL = {"dr": "doctor", "capt": "captain", "col": "colonel", "prof": "professor"}


class Roster:
    def __init__(self, characters: Sequence[Character]) -> None:
        self.characters = {character.id: character for character in characters}
        self.names = NameMatcher(characters)
        self.genders = {character.id: gender_of(character) for character in characters}
        self.narrators = [character.id for character in characters if NARRATOR in character.names]
        self.main_words = {character.id: words_of(character.name) for character in characters}
        # "The count" may be Count Orsini, and "the cook" The Old Cook.
        self.bearers: dict[str, dict[CharacterId, None]] = {}
        for character in characters:
            for words in filter(None, map(words_of, character.names)):
                nouns = [word for word in words if word in PERSON_NOUNS or word in TITLES]
                for noun in nouns or (words[-1:] if is_description(words) else []):
                    if noun not in _FORMS_OF_ADDRESS or is_description(words):
                        self.bearers.setdefault(_IN_FULL.get(noun, noun), {})[character.id] = None

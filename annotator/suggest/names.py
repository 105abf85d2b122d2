"""Finds the names of listed characters in the text, however the lines are wrapped."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.scheme import Character, CharacterId, Span
from annotator.suggest.lexicon import (
    ABBREVIATIONS,
    DETERMINERS,
    EPITHETS,
    FIRST_NAMES,
    PARTICLES,
    PERSON_NOUNS,
    POSSESSIVES,
    TITLES,
    WORD,
    gender_of,
    words_of,
)

Words = tuple[str, ...]

_INSIDE_NAME = re.compile(r"[^\S\n\u2029]*\n?[^\S\n\u2029]*|[-'’]|['’]\s")
_AFTER_ABBREVIATION = re.compile(r"\.[^\S\n]*\n?[^\S\n]*")
_FILLERS = PARTICLES | EPITHETS | {"of", "the"}


class Name(NamedTuple):
    span: Span
    candidates: tuple[CharacterId, ...]  # The likeliest first.
    listed: bool = True  # False for a form that no entry lists, such as "Tom" for "Tom Hale".
    proper: bool = True  # False for a description in lower case, such as "the landlord".


def is_description(words: Sequence[str]) -> bool:
    """Whether a name is a phrase such as "The Child" or "Waiter", which the text writes in lower case."""
    return words[0] in DETERMINERS or (len(words) == 1 and words[0] in PERSON_NOUNS)


class NameMatcher:
    """Matches the longest name at each word. Build it once for a character list."""

    def __init__(self, characters: Sequence[Character]) -> None:
        self._genders = {character.id: gender_of(character) for character in characters}
        listed: dict[Words, dict[CharacterId, None]] = {}
        derived: dict[Words, dict[CharacterId, None]] = {}
        for character in characters:
            for name in character.names:
                if name.startswith("_") or not (words := tuple(words_of(name.split(" - ")[0]))):
                    continue
                listed.setdefault(words, {})[character.id] = None
                for form in _short_forms(words):
                    derived.setdefault(form, {})[character.id] = None
        self._forms = {
            words: (tuple(listed.get(words) or derived[words]), words in listed) for words in derived | listed
        }
        self._prefixes = {words[:length] for words in self._forms for length in range(1, len(words) + 1)}
        self._first_words = {words[0] for words in self._forms}

    def find(self, text: str, within: Span | None = None) -> list[Name]:
        """The names in a stretch of the text, in order and without overlaps."""
        start, end = within or (0, len(text))
        found: list[Name] = []
        previous = None
        for word in WORD.finditer(text, start, end):
            if word.start() >= start and word.group().lower() in self._first_words:
                name = self._longest(text, word, end)
                if name is not None:
                    if previous is not None and previous.start() >= start:
                        name = self._with_title(text, previous, name)
                    found.append(name)
                    start = name.span.end
            previous = word
        return [name for name in found if name.candidates]

    def _longest(self, text: str, first: re.Match[str], end: int) -> Name | None:
        words: Words = ()
        best = None
        word: re.Match[str] | None = first
        capital = first.group()[0].isupper()
        while word is not None and (words := (*words, word.group().lower())) in self._prefixes:
            if words in self._forms:
                proper = word.group()[0].isupper()
                if proper or is_description(words) or (capital and len(words) > 1):
                    start = first.start()
                    best = Name(Span(start, word.end()), *self._forms[words], proper=proper)
            following = WORD.search(text, word.end(), min(end, word.end() + 60))
            word = following if following is not None and adjoin(text, word, following.start()) else None
        return best

    def _with_title(self, text: str, before: re.Match[str], name: Name) -> Name:
        """Take in a title that no entry lists. "Mrs. Hale" cannot be the man who is listed as "Hale"."""
        title = before.group()
        if not (name.proper and title[0].isupper() and title.lower() in TITLES):
            return name
        if not adjoin(text, before, name.span.start):
            return name
        opposite = {"M": "F", "F": "M"}.get(TITLES[title.lower()])
        candidates = tuple(who for who in name.candidates if self._genders[who] != opposite)
        return Name(Span(before.start(), name.span.end), candidates, listed=False)


def adjoin(text: str, word: re.Match[str], following: int) -> bool:
    """Whether nothing stands between a word and the next one that would end a name."""
    if _INSIDE_NAME.fullmatch(text, word.end(), following):
        return True
    short = len(word.group()) == 1 or word.group().lower() in ABBREVIATIONS
    return short and _AFTER_ABBREVIATION.fullmatch(text, word.end(), following) is not None


def _short_forms(words: Words) -> Iterator[Words]:
    if words[0] in ("a", "an") and len(words) > 1:
        yield ("the", *words[1:])
    if words[0] in DETERMINERS or words[0] in POSSESSIVES or "s" in words:
        return
    bare = tuple(word for word in words if word not in TITLES)
    if any(word in PERSON_NOUNS for word in bare):
        return
    if bare:
        yield bare
    for word in bare[:1] + bare[-1:]:
        if word not in _FILLERS and (len(word) > 2 or word in FIRST_NAMES):
            yield (word,)
            if words[0] in TITLES:
                yield (words[0], word)

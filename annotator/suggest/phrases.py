"""The phrases of a speech that could be mentions. They overlap: "Ann", "dear Ann" and "my dear Ann"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from annotator.scheme import Span
from annotator.suggest.lexicon import (
    ABBREVIATIONS,
    ADDRESS_TERMS,
    COMMON_WORDS,
    DETERMINERS,
    EPITHETS,
    FIRST_PLURAL,
    PARTICLES,
    PERSON_NOUNS,
    PLURAL_NOUNS,
    POSSESSIVES,
    PRONOUNS,
    SECOND_PERSON,
    THIRD_PLURAL,
    TITLES,
    wordset,
)

# Each pronoun with the one that stands for its kind. The "s" is that of "let's".
PRONOUN_KINDS = {
    **dict.fromkeys(SECOND_PERSON, "you"),
    **dict.fromkeys(FIRST_PLURAL | {"s"}, "we"),
    **dict.fromkeys(THIRD_PLURAL | {"em"}, "they"),
    **{word: "he" if gender == "M" else "she" for word, gender in PRONOUNS.items()},
}
NOUNS = PERSON_NOUNS | PLURAL_NOUNS | ADDRESS_TERMS

_TOKEN = re.compile(r"(?i:ma['’ ]am)\b|[^\W\d_]+(?:-[^\W\d_]+)*")
_OPENERS = DETERMINERS | POSSESSIVES | {"you"}
_SET_OFF_BEFORE = re.compile(r"(?:[^\w\s]|\b(?:[Oo]h|O|dear|dearest))[\s_]*$")
_SET_OFF_AFTER = re.compile(r"_?(?:[,.!?;:\"”—–-]|\s\s|['’](?!s))")
_WHOLES = wordset("all both two three")


class Phrase(NamedTuple):
    start: int  # Counted from the start of the speech.
    end: int
    words: str  # In lower case, with single spaces.
    shape: str  # Such as "my dear NAME" or "the ~ NOUN".
    head: str  # The pronoun or noun, or "NAME".
    before: str  # The word or punctuation on each side.
    after: str
    widest: bool = True


class _Token(NamedTuple):
    word: str
    start: int
    end: int
    capital: bool
    gap: str  # The punctuation since the word before. Empty where the two belong to one phrase.


def kind_of(text: str, span: Span) -> str:
    """The kind of pronoun, or "call" for a phrase that is set off as a form of address, or "phrase"."""
    if kind := PRONOUN_KINDS.get(text[span.start : span.end].lower()):
        return kind
    set_off = _SET_OFF_AFTER.match(text, span.end) and _SET_OFF_BEFORE.search(
        text, max(0, span.start - 9), span.start
    )
    return "call" if set_off else "phrase"


@lru_cache(maxsize=4096)
def find_phrases(speech: str) -> tuple[Phrase, ...]:
    tokens = _tokens(speech)
    found: list[Phrase] = []
    for at, token in enumerate(tokens[:-1]):
        word, following = token.word, tokens[at + 1]
        if word in PRONOUN_KINDS:
            if word != "s" or tokens[at - 1].word == "let":
                found.append(_phrase(tokens, at, at, word, word))
                if following.word in _WHOLES and not following.gap:
                    found.append(_phrase(tokens, at, at + 1, f"{word} {following.word}", word))
        elif (word in NOUNS or _is_name(token)) and (
            following.gap or not _is_name(following) or not token.capital
        ):
            found += _ending_at(tokens, at)
    return tuple(found)


def _tokens(speech: str) -> list[_Token]:
    tokens: list[_Token] = []
    end, word = 0, ""
    for match in _TOKEN.finditer(speech):
        start, last = match.start(), word
        gap = speech[end:start].strip(" \n_") if tokens else "^"
        if gap == "." and (last in ABBREVIATIONS or (len(last) == 1 and last != "i" and tokens[-1].capital)):
            gap = ""
        written, end = match.group(), match.end()
        word = written.lower()
        if word.endswith("am") and word[:2] == "ma" and len(word) == 5 and not word[2].isalpha():
            word = "ma'am"
        tokens.append(_Token(word, start, end, written[0].isupper(), "" if word == "s" else gap[:1]))
    return [*tokens, _Token("", len(speech), len(speech), False, speech[end:].strip(" \n_")[:1] or "$")]


def _is_name(token: _Token) -> bool:
    if not token.capital or token.word in PRONOUN_KINDS or token.word in EPITHETS:
        return False
    return token.word not in COMMON_WORDS or (token.word in ("may", "will") and token.gap in ("", ","))


def _ending_at(tokens: list[_Token], last: int) -> Iterator[Phrase]:
    first = last
    if _is_name(tokens[last]):
        while not tokens[first].gap and last - first < 5:
            if _is_name(tokens[first - 1]) or tokens[first - 1].word in PARTICLES:
                first -= 1
            else:
                break
    noun = tokens[last].word in NOUNS and (first == last or not tokens[last].capital)
    head = tokens[last].word if noun else "NAME"
    core = "NOUN" if noun else "TITLE NAME" if tokens[first].word in TITLES and first < last else "NAME"
    starts = [(first, core), *_widenings(tokens, first, core)]
    for start, shape in starts:
        yield _phrase(tokens, start, last, shape, head, widest=start == starts[-1][0])
    if core == "TITLE NAME":
        yield _phrase(tokens, first + 1, last, "untitled NAME", head, widest=False)
    if tokens[last + 1].word == "s":
        yield _phrase(tokens, starts[-1][0], last + 1, f"{starts[-1][1]} s", head)


def _widenings(tokens: list[_Token], first: int, shape: str) -> Iterator[tuple[int, str]]:
    """The starts further left that a phrase may have, with the shape that each gives it."""
    for at in range(first - 1, max(first - 5, -1), -1):
        token = tokens[at]
        if tokens[at + 1].gap:
            return
        if token.word in _OPENERS:
            yield at, f"{token.word} {shape}"
            return
        if token.word in ("s", "and") and at:  # "Ann's father", "Mr. and Mrs. Hale", "my uncle and aunt".
            other = tokens[at - 1]
            if not token.gap and (
                other.word in NOUNS or other.word in TITLES or (token.word == "s" and _is_name(other))
            ):
                start = at - 1
                while (
                    at - start < 3
                    and not tokens[start].gap
                    and (_is_name(tokens[start - 1]) or tokens[start - 1].word in _OPENERS)
                ):
                    start -= 1
                yield start, f"{'TITLE' if other.word in ABBREVIATIONS else '~'} {token.word} {shape}"
            return
        if token.word in EPITHETS:
            shape = f"{token.word} {shape}"
            yield at, shape
        elif token.word in COMMON_WORDS or token.word in PRONOUN_KINDS:
            return
        else:
            shape = shape if shape.startswith("~") else f"~ {shape}"


def _phrase(
    tokens: list[_Token], first: int, last: int, shape: str, head: str, widest: bool = True
) -> Phrase:
    words = " ".join([token.word for token in tokens[first : last + 1]])
    before = tokens[first].gap or tokens[first - 1].word
    following = tokens[last + 1]
    after = following.gap or following.word
    return Phrase(tokens[first].start, tokens[last].end, words, shape, head, before, after, widest)

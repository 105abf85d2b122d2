"""The words in and around one quotation, with the characters' names marked. Every method reads these."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.scheme import CharacterId, Span
from annotator.suggest.lexicon import ABBREVIATIONS, EPITHETS, TITLES
from annotator.suggest.names import NameMatcher

NAME = "<name>"
BREAK = "¶"
DASH = "—"
STOPS = (".", "!", "?")

# How many characters of narration are read on each side. The limits keep a refresh quick anywhere.
_BEFORE = 2000
_AFTER = 400
_SPEECH = 1500

_BEFORE_A_CALL = EPITHETS | {"my", "oh", "o", *TITLES}
_TOKEN = re.compile(r"[^\W_]+(?:['’]s\b|-(?=\w))?|(?:\n[^\S\n]*\n|\u2029)\s*|--+|[—–]+|[.,;:!?()]")


class Token(NamedTuple):
    word: str  # In lower case. A proper name is one NAME. Quotation marks are left out.
    start: int
    end: int
    capital: bool = False
    possessive: bool = False
    characters: tuple[CharacterId, ...] = ()  # Who bears this name, or this description, such as "the cook".


class Place(NamedTuple):
    """A quotation's parts, with the end of the quotation before and the start of the one after."""

    previous: int
    parts: tuple[Span, ...]
    following: int


class Passage(NamedTuple):
    place: Place
    before: list[Token]  # The narration since the quotation before.
    speech: list[list[Token]]  # One list a part.
    between: list[list[Token]]  # The narration between its parts.
    after: list[Token]  # The narration up to the next quotation.


def find_places(text: str, quotations: Sequence[tuple[Span, ...]]) -> list[Place]:
    ends = [0, *(parts[-1].end for parts in quotations)]
    starts = [*(parts[0].start for parts in quotations), len(text)]
    return [
        Place(min(end, parts[0].start), parts, max(start, parts[-1].end))
        for end, parts, start in zip(ends, quotations, starts[1:], strict=False)
    ]


def read_passage(text: str, place: Place, names: NameMatcher) -> Passage:
    def read(start: int, end: int) -> list[Token]:
        return tokenize(text, Span(start, end), names)

    def read_ends(start: int, end: int) -> list[Token]:
        if end - start <= 2 * _SPEECH:
            return read(start, end)
        return read(start, start + _SPEECH) + read(end - _SPEECH, end)

    start, end = place.parts[0].start, place.parts[-1].end
    return Passage(
        place,
        before=read(max(place.previous, start - _BEFORE), start),
        speech=[read_ends(*part) for part in place.parts],
        between=[read_ends(first.end, second.start) for first, second in pairwise(place.parts)],
        after=read(end, min(place.following, end + _AFTER)),
    )


def tokenize(text: str, span: Span, names: NameMatcher) -> list[Token]:
    tokens: list[Token] = []
    at = span.start
    for name in names.find(text, span):
        start, end = name.span
        if name.proper:
            tokens += _words(text, at, start)
            possessive = text[end : end + 2] in ("'s", "’s", " s") and not text[end + 2 : end + 3].isalpha()
            end = min(end + 2 * possessive, span.end)
            tokens.append(Token(NAME, start, end, True, possessive, name.candidates))
        else:
            tokens += _words(text, at, end)
            tokens[-1] = tokens[-1]._replace(characters=name.candidates)
        at = end
    return tokens + _words(text, at, span.end)


def _words(text: str, start: int, end: int) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text, start, end):
        word = match.group()
        first = word[0]
        if first.isalnum():
            possessive = word.endswith(("'s", "’s"))
            word = word[:-2] if possessive else word.rstrip("-")
            tokens.append(Token(word.lower(), *match.span(), first.isupper(), possessive))
        elif first in "\n\u2029":
            tokens.append(Token(BREAK, *match.span()))
        elif first in "-—–":
            tokens.append(Token(DASH, *match.span()))
        elif not (first == "." and tokens and tokens[-1].word in ABBREVIATIONS):
            tokens.append(Token(word, *match.span()))
    return tokens


def sentences(tokens: Sequence[Token]) -> list[list[Token]]:
    """Each with its closing stop."""
    found: list[list[Token]] = [[]]
    for token in tokens:
        if token.word != BREAK:
            found[-1].append(token)
        if token.word in (*STOPS, BREAK) and found[-1]:
            found.append([])
    return [sentence for sentence in found if sentence]


def is_call(speech: Sequence[Token], at: int) -> bool:
    """Whether a word of a speech is set off as a form of address: "Come here, my dear Tom, and sit"."""
    first = at
    while first > 0 and speech[first - 1].word in _BEFORE_A_CALL:
        first -= 1
    opens = first == 0 or not speech[first - 1].word[-1].isalnum() or speech[first].word in ("oh", "o")
    closes = at + 1 == len(speech) or speech[at + 1].word in (*STOPS, ",", ";", ":", DASH)
    return opens and closes and not speech[at].possessive

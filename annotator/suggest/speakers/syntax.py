"""Elson and McKeown's backoff encoding, and the syntactic categories that are read from it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from annotator.scheme import CharacterId, Gender
from annotator.suggest.lexicon import DETERMINERS, EPITHETS, POSSESSIVES, wordset
from annotator.suggest.passages import BREAK, STOPS, Token
from annotator.suggest.speakers.discourse import Discourse, Setting, gender_implied, is_mention
from annotator.suggest.verbs import SPEECH_VERBS

ANAPHORA, ALONE, BACKOFF = LEARNED = ("Anaphora trigram", "Quote alone", "Backoff")
_EXTRANEOUS = (
    DETERMINERS | POSSESSIVES | EPITHETS | wordset("then again now at last once presently soon had was")
)


class Symbol(NamedTuple):
    name: str  # Person, Pronoun, Said, Quote, Stop or Word.
    token: Token | None = None


class Category(NamedTuple):
    name: str
    implied: CharacterId | None = None
    gender: Gender = "U"  # Of the pronoun in an anaphora trigram.


def encode(tokens: Sequence[Token]) -> list[Symbol]:
    """Modifiers and adverbs go, and so does every clause with no person and no verb of expression."""
    encoded: list[Symbol] = []
    for _, clause in groupby(tokens, key=lambda token: token.word in ",;:—()"):
        symbols = list(_symbols(list(clause)))
        if any(symbol.name != "Word" for symbol in symbols):
            encoded += symbols
    return encoded


def _symbols(clause: list[Token]) -> Iterator[Symbol]:
    for token in clause:
        if is_mention(token):
            yield Symbol("Pronoun" if token.word in ("he", "she") else "Person", token)
        elif token.word in SPEECH_VERBS and not token.word.endswith("ing"):
            yield Symbol("Said")
        elif token.word in (*STOPS, BREAK):
            yield Symbol("Stop")
        elif not (token.word in _EXTRANEOUS or token.word.endswith("ly")):
            yield Symbol("Word")


def categorise(discourse: Discourse, setting: Setting) -> Category:
    anaphora = None
    for before, after in setting.edges():
        line = [*encode(before)[-2:], Symbol("Quote"), *encode(after)[:2]]
        for start in reversed(range(len(line) - 2)):
            trigram = line[start : start + 3]
            names = [symbol.name for symbol in trigram]
            mention = next((symbol.token for symbol in trigram if symbol.token), None)
            if mention is None or sorted(names) not in (
                ["Person", "Quote", "Said"],
                ["Pronoun", "Quote", "Said"],
            ):
                continue
            if who := discourse.bearer(mention):
                return Category("-".join(names), who)
            # A nominal that no entry lists must be traced back like a pronoun.
            anaphora = anaphora or Category(ANAPHORA, gender=gender_implied(mention))
    if anaphora:
        return anaphora
    if setting.follows_in_paragraph and len(setting.lead) < 12 and discourse.speaker(1):
        return Category("Added quote", discourse.speaker(1))
    if setting.narration:
        return Category(BACKOFF)
    earlier = discourse.settings[-2:]
    chained = (
        len(earlier) == 2
        and setting.breaks == earlier[1].breaks == 1
        and not any(one.lead for one in earlier)
    )
    if chained and discourse.speaker(2) not in (None, discourse.speaker(1)):
        return Category("Apparent conversation", discourse.speaker(2))
    return Category(ALONE)

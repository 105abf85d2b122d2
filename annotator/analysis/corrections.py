"""The keys, clicks and drags by which the workspace turns a suggestion into a given answer.

The effects mirror frontend/src/answer/corrections.ts. A browser test holds the two together.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from annotator.analysis.scoring import referents_by_span, referring_letters
from annotator.scheme import Character, CharacterId, Mention, Quotation, Span
from annotator.suggest.lexicon import words_of

_YOU = re.compile(r"you|your|yours|yourself|yourselves|ye|thou|thee|thy|thine|thyself", re.IGNORECASE)


class Action(NamedTuple):
    """`key` presses a key. `drag` selects a span, and `mention` and `remove` click one in the list of mentions.

    `main`, `only` and `toggle` click that button beside a character, and `button` one with this label.
    """

    kind: str
    what: str | Span


class Correction(NamedTuple):
    attribute: str
    actions: list[Action]
    result: Quotation


def next_correction(
    text: str, characters: Sequence[Character], shown: Quotation, gold: Quotation, previous: Quotation | None
) -> Correction | None:
    """The first thing that is wrong, in the order of the controls."""
    return (
        _people(text, shown, gold, previous)
        or _tag(text, characters, shown, gold)
        or _mention(text, shown, gold)
    )


def _set(quotation: Quotation, **values: object) -> Quotation:
    return replace(
        quotation, suggested=tuple(name for name in quotation.suggested if name not in values), **values
    )


def _addressing(text: str, quotation: Quotation, addressees: Sequence[CharacterId]) -> Quotation:
    heard = tuple(addressees)
    mentions = (
        replace(m, referents=heard) if m.suggested and _YOU.fullmatch(m.span.of(text)) else m
        for m in quotation.mentions
    )
    return _set(replace(quotation, mentions=tuple(mentions)), addressees=heard)


def _conversing(quotation: Quotation) -> list[CharacterId]:
    return [*filter(None, [quotation.speaker]), *quotation.addressees]


def _choosing(first: str, now: Sequence[CharacterId], wanted: Sequence[CharacterId]) -> list[Action]:
    toggling = [Action("toggle", who) for who in sorted(set(now) ^ set(wanted))]
    afresh = [Action("toggle" if at else first, who) for at, who in enumerate(wanted)]
    return min(afresh, toggling, key=len)


def _people(text: str, shown: Quotation, gold: Quotation, previous: Quotation | None) -> Correction | None:
    wanted = set(gold.addressees)
    wrong_speaker = gold.speaker not in (None, shown.speaker)
    if not wrong_speaker and set(shown.addressees) == wanted:
        return None
    right = _addressing(text, shown, gold.addressees)
    if previous and previous.speaker == gold.speaker and set(previous.addressees) == wanted:
        same = _set(right, speaker=gold.speaker)
        return Correction("speaker" if wrong_speaker else "addressees", [Action("key", "p")], same)
    if wrong_speaker and gold.speaker:
        changed = _set(shown, speaker=gold.speaker)
        if gold.speaker in shown.addressees:
            stand_in = None if shown.speaker in shown.addressees else shown.speaker
            swapped = (stand_in if who == gold.speaker else who for who in shown.addressees)
            changed = _addressing(text, changed, list(filter(None, swapped)))
        return Correction("speaker", [Action("main", gold.speaker)], changed)
    if not wanted:
        return Correction("addressees", [Action("key", "0")], right)
    if previous and set(_conversing(previous)) - {shown.speaker} == wanted:
        return Correction("addressees", [Action("key", "v")], right)
    return Correction("addressees", _choosing("only", shown.addressees, gold.addressees), right)


def _tag(text: str, characters: Sequence[Character], shown: Quotation, gold: Quotation) -> Correction | None:
    if (wording := referring_letters(text, gold)) != referring_letters(text, shown):
        if not wording:
            return Correction(
                "type", [Action("key", "i")], _set(shown, type="Implicit", referring_expression=())
            )
        pieces = gold.referring_expression or (gold.span,)  # Words that could not be found cost as much.
        actions = [
            step
            for at, piece in enumerate(pieces)
            for step in (Action("drag", piece), Action("key", "a" if at else "r"))
        ]
        speaker = next((character for character in characters if character.id == shown.speaker), None)
        kind = "Explicit" if speaker and _is_named(speaker, gold.referring_words(text)) else "Anaphoric"
        changed = _set(shown, type=kind, referring_expression=gold.referring_expression)
        return Correction(
            "referring_expression", actions, replace(changed, referring_text=gold.referring_text)
        )
    if gold.type not in (None, shown.type) and gold.type:
        return Correction("type", [Action("key", gold.type[0].lower())], _set(shown, type=gold.type))
    return None


def _is_named(character: Character, words: str) -> bool:
    proper = [
        name for name in character.names if name[0].isupper() and not re.match("(the|an?) ", name, re.I)
    ]
    forms = [form for name in proper for form in (name, *re.findall(r"[A-ZÀ-Þ][\w'’]{2,}(?![.\w])", name))]
    return any(f" {' '.join(words_of(form))} " in f" {' '.join(words_of(words))} " for form in forms)


def _mention(text: str, shown: Quotation, gold: Quotation) -> Correction | None:
    wanted = {
        span: people
        for span, people in referents_by_span(text, [gold]).items()
        if people and span.start < span.end
    }
    present = {mention.span.trimmed(text): mention for mention in shown.mentions}
    for span in sorted(wanted.keys() | present.keys()):
        mention, people = present.get(span), sorted(wanted.get(span, ()))
        if mention and sorted(mention.referents) == people:
            continue
        others = [other for other in shown.mentions if other is not mention]
        if mention and not people:
            return Correction(
                "false mention", [Action("remove", mention.span)], _set(shown, mentions=tuple(others))
            )
        if people == sorted(shown.addressees):
            linking = [Action("button", "Addressees")]
        elif people == sorted(set(_conversing(shown))):
            linking = [Action("button", "We")]
        else:
            linking = _choosing("main", mention.referents if mention else (), people)
        mentions = sorted(
            [*others, Mention(mention.span if mention else span, tuple(people))], key=lambda one: one.span
        )
        first = Action("mention", mention.span) if mention else Action("drag", span)
        return Correction(
            "referents" if mention else "missed mention",
            [first, *linking],
            _set(shown, mentions=tuple(mentions)),
        )
    return None

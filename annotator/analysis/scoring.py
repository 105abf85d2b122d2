"""Scores one set of annotations against gold. The two share a text, but not a character list.

Spans are compared without the punctuation at their edges. A gold quotation is judged by the one that covers
its first word; with none, every attribute is wrong.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field

from annotator.scheme import Annotations, Character, CharacterId, Quotation, Span
from annotator.suggest.lexicon import WORD

FREQUENT = 10  # With this many quotations a speaker is no longer minor, as the literature has it.


@dataclass
class Score:
    """The numerator and denominator of each figure. The scores of several novels add up."""

    hits: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Score") -> "Score":
        return Score(self.hits + other.hits, self.totals + other.totals)

    def count(self, figure: str, hits: int, total: int = 1) -> None:
        self.hits[figure] += hits
        self.totals[figure] += total

    def count_sets(self, figure: str, expected: Set[object], found: Set[object]) -> None:
        shared = len(expected & found)
        self.count(f"{figure}_precision", shared, len(found))
        self.count(f"{figure}_recall", shared, len(expected))
        self.count(f"{figure}_f1", 2 * shared, len(expected) + len(found))

    def figures(self) -> dict[str, float]:
        """Every figure for which there was something to score."""
        return {
            name: round(self.hits[name] / total, 4) for name, total in sorted(self.totals.items()) if total
        }


def score(text: str, gold: Annotations, predicted: Annotations) -> Score:
    gold, predicted = gold.merged(), predicted.merged()
    result = Score()
    matched = match_characters(gold.characters, predicted.characters)
    frequent = frequent_speakers(gold)

    def as_gold(ids: Iterable[CharacterId]) -> set[CharacterId | None]:
        return {matched.get(who) for who in ids}

    parts = [{_parts(text, q) for q in side.quotations} for side in (gold, predicted)]
    result.count_sets("grouping", *parts)
    result.count_sets("span", *({part for group in side for part in group} for side in parts))

    expected, found = (referents_by_span(text, side.quotations) for side in (gold, predicted))
    result.count_sets("mention", expected.keys(), found.keys())
    for span in expected.keys() & found.keys():
        result.count("mention_referent", as_gold(found[span]) == expected[span])

    entries = Counter(matched.values())
    for who in frequent:
        result.count("frequent_characters_found", entries[who] > 0)
        result.count("frequent_characters_in_one_entry", entries[who] == 1)
    result.count("character_precision", len(matched), len(predicted.characters))

    for answer, guess in pair_quotations(text, gold.quotations, predicted.quotations):
        right = guess is not None and matched.get(guess.speaker or "") == answer.speaker
        result.count("speaker", right)
        if answer.speaker in frequent:
            result.count("speaker_frequent", right)
        result.count("addressees", guess is not None and as_gold(guess.addressees) == set(answer.addressees))
        if answer.type:
            result.count(f"speaker_{answer.type.lower()}", right)
            result.count("type", guess is not None and guess.type == answer.type)
        if wording := referring_letters(text, answer):
            result.count(
                "referring_expression", guess is not None and referring_letters(text, guess) == wording
            )
    return result


def frequent_speakers(gold: Annotations) -> set[CharacterId]:
    spoken = Counter(quotation.speaker for quotation in gold.quotations)
    return {who for who, count in spoken.items() if who is not None and count >= FREQUENT}


def match_characters(
    gold: Sequence[Character], predicted: Sequence[Character]
) -> dict[CharacterId, CharacterId]:
    """For each predicted character, the gold one that most of its names belong to."""
    same_name = {character.name: character.id for character in gold}
    owners = {_spelling(alias): character.id for character in gold for alias in character.aliases}
    owners |= {_spelling(character.name): character.id for character in gold}
    matched = {}
    for character in predicted:
        votes: Counter[CharacterId] = Counter()
        for name in sorted(set(character.names)):
            if owner := owners.get(_spelling(name)):
                votes[owner] += 3 if name == character.name else 2
        if votes:
            matched[character.id] = same_name.get(character.name, votes.most_common(1)[0][0])
    return matched


def pair_quotations(
    text: str, gold: Sequence[Quotation], predicted: Sequence[Quotation]
) -> list[tuple[Quotation, Quotation | None]]:
    """Each gold quotation with the predicted one by which it is judged."""
    identical = {_parts(text, quotation): quotation for quotation in predicted}
    owners = {part: quotation for parts, quotation in identical.items() for part in parts}
    ordered = sorted(owners)

    def judge(parts: tuple[Span, ...]) -> Quotation | None:
        start = parts[0].start
        at = bisect_right(ordered, start, key=lambda part: part.start)
        return identical.get(parts, owners[ordered[at - 1]] if at and ordered[at - 1].end > start else None)

    return [(quotation, judge(_parts(text, quotation))) for quotation in gold]


def referents_by_span(text: str, quotations: Iterable[Quotation]) -> dict[Span, set[CharacterId]]:
    """Mentions that differ only in the punctuation at their edges are one."""
    referents: dict[Span, set[CharacterId]] = {}
    for quotation in quotations:
        for mention in quotation.mentions:
            referents.setdefault(mention.span.trimmed(text), set()).update(mention.referents)
    return referents


def referring_letters(text: str, quotation: Quotation) -> str:
    """PDNC drops punctuation and some spaces from referring expressions, so only the letters are compared."""
    return _spelling(quotation.referring_words(text)).replace(" ", "")


def _parts(text: str, quotation: Quotation) -> tuple[Span, ...]:
    return tuple(sorted(part.trimmed(text) for part in quotation.parts))


def _spelling(name: str) -> str:
    return " ".join(WORD.findall(name.casefold()))

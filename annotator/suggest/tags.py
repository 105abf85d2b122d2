"""Speech tags: the narrator's words that say who speaks a quotation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.scheme import QuotationType, Span
from annotator.suggest import tagger, weights
from annotator.suggest.layers import Array, load_model
from annotator.suggest.lexicon import PERSON_NOUNS, PLURAL_NOUNS, wordset
from annotator.suggest.passages import BREAK, NAME, Passage, Token

_PRONOUNS = wordset("he she i they we")
_PREPOSITIONS = wordset("to at of with on upon for towards toward from")


class Tag(NamedTuple):
    type: QuotationType = "Implicit"
    spans: tuple[Span, ...] = ()  # The referring expression.
    subject: Token | None = None  # The name, pronoun or noun that stands for the speaker.

    def covers(self, token: Token) -> bool:
        return any(span.start <= token.start < span.end for span in self.spans)


def find_tags(text: str, passages: Sequence[Passage]) -> list[Tag]:
    vocabulary, (layers,) = load_model(weights.folder() / tagger.WEIGHTS)
    lines = [tagger.read_line(text, passage) for passage in passages]
    tags = [Tag()] * len(lines)
    for numbers, bags, barred in tagger.batch_lines(lines, vocabulary):
        starts, ends, naming = tagger.score_lines(layers, bags, barred)
        scores = zip(layers.softmax(starts), layers.softmax(ends), naming, strict=True)
        for number, (start, end, names) in zip(numbers, scores, strict=True):
            if start[0] < 0.5:
                tags[number] = _best_tag(lines[number].tokens, start, end, names)
    return tags


def _best_tag(tokens: Sequence[Token | None], starts: Array, ends: Array, naming: Array) -> Tag:
    """The likeliest run of words that crosses no speech and no paragraph's end."""
    stretch = np.cumsum([token is None or token.word == BREAK for token in tokens])
    odds = np.triu(np.outer(starts, ends)) * (stretch[:, None] == stretch)
    odds[0] = 0
    first, last = np.unravel_index(odds.argmax(), odds.shape)
    words = [token for token in tokens[first : last + 1] if token]
    if not words:
        return Tag()
    named = bool(naming[first] > 0)
    span = Span(words[0].start, words[-1].end)
    return Tag("Explicit" if named else "Anaphoric", (span,), _subject(words, named))


def _subject(words: Sequence[Token], named: bool) -> Token | None:
    people = []
    governed = False
    for token in words:
        governed = token.word in _PREPOSITIONS or (governed and token.word != ",")
        if token.characters or any(token.word in kind for kind in (_PRONOUNS, PERSON_NOUNS, PLURAL_NOUNS)):
            people.append((governed, token.possessive, named and token.word != NAME, token.start, token))
    return min(people)[-1] if people else None

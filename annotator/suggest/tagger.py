"""The network that finds a referring expression. It reads the narration around a quotation as one line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from annotator.scheme import Span
from annotator.suggest.layers import NEVER, Array, Layers, Vocabulary, read_both_ways
from annotator.suggest.lexicon import KINSHIP, PERSON_NOUNS, TITLES
from annotator.suggest.passages import BREAK, Passage, Token
from annotator.suggest.verbs import SPEECH_VERBS

WEIGHTS = "tags.npz"

_BEFORE = 56  # Tokens.
_AFTER = 22
_PARTS = 6
_STEP = 8  # Lines are filled up to a multiple of this, so that they read alike in any batch.
_LISTS = {"verb": SPEECH_VERBS, "kin": KINSHIP, "person": PERSON_NOUNS, "title": TITLES}
_ENDINGS = ("ly", "ing", "ed", "s", "")


class Line(NamedTuple):
    """The first place stands for "no tag". A place that holds no word of the narration has no token."""

    tokens: list[Token | None]
    features: list[tuple[str, ...]]


def read_line(text: str, passage: Passage) -> Line:
    line = Line([None], [("<none>",)])

    def mark(*features: str) -> None:
        line.tokens.append(None)
        line.features.append(features)

    def narrate(tokens: Sequence[Token], zone: str) -> None:
        line.tokens.extend(tokens)
        line.features.extend(
            _describe(t.word, t.capital, t.possessive, bool(t.characters), zone) for t in tokens
        )

    place = passage.place
    before = _last_sentences(passage.before)
    if len(before) == len(passage.before):
        mark("<previous>", f"<ends {_last_mark(text, place.previous)}")
    narrate(before, "before")
    for part, gap in zip(place.parts[:_PARTS], [*passage.between, None], strict=False):
        mark("<speech>", f"<ends {_last_mark(text, part.end)}", _opening(text, part))
        if gap is not None:
            narrate(gap[:_AFTER], "between")
            if len(gap) > _AFTER + _BEFORE // 2:
                mark("<cut>")
            narrate(gap[_AFTER:][-_BEFORE // 2 :], "between")
    after = _first_paragraph(passage.after)
    narrate(after, "after")
    if len(after) == len(passage.after):
        mark("<next>", _opening(text, Span(place.following, len(text))))
    while len(line.tokens) % _STEP:
        mark("<end>")
    return line


def _last_sentences(tokens: list[Token]) -> list[Token]:
    tokens = tokens[-_BEFORE:]
    stops = [at for at, token in enumerate(tokens[:-3]) if token.word in (".", BREAK)]
    return tokens[max((at for at in stops if at < len(tokens) - 16), default=0) :]


def _first_paragraph(tokens: list[Token]) -> list[Token]:
    end = next((at + 4 for at, token in enumerate(tokens[:_AFTER]) if token.word == BREAK), _AFTER)
    return tokens[:end]


def _last_mark(text: str, end: int) -> str:
    last = text[max(0, end - 6) : end].rstrip(" \n_'’\"”")[-1:]
    return "word" if last.isalnum() else "-" if last in "—–" else last


def _opening(text: str, part: Span) -> str:
    return f"<opens {text[part.start : part.start + 4].lstrip(' _')[:1].isupper()}"


@lru_cache(maxsize=50_000)
def _describe(word: str, capital: bool, possessive: bool, listed: bool, zone: str) -> tuple[str, ...]:
    return (word, word_class(word), f"<{capital} {possessive} {listed}", f"<{zone}")


@lru_cache(maxsize=50_000)
def word_class(word: str) -> str:
    """What can be told of any word, known or not."""
    listed = (f"<{name}" for name, words in _LISTS.items() if word in words)
    return next(listed, None) or next(f"<-{ending}" for ending in _ENDINGS if word.endswith(ending))


def batch_lines(lines: Sequence[Line], vocabulary: Vocabulary) -> Iterator[tuple[list[int], Array, Array]]:
    """Lines of one length: their numbers, their features, and the places at which no tag begins or ends."""
    by_length: defaultdict[int, list[int]] = defaultdict(list)
    for number, line in enumerate(lines):
        by_length[len(line.tokens)].append(number)
    for length, numbers in by_length.items():
        bags = vocabulary.bags([features for number in numbers for features in lines[number].features])
        words = [
            [token is not None and token.word[-1] not in ".,;:!?()—¶" for token in lines[n].tokens]
            for n in numbers
        ]
        barred = np.where(words, 0, NEVER).astype(np.float32)
        barred[:, 0] = 0
        yield numbers, bags.reshape(len(numbers), length, -1), barred


def score_lines(layers: Layers, bags: Array, barred: Array) -> tuple[Array, Array, Array]:
    """For each place: whether the tag begins there, whether it ends there, and whether one from there names."""
    x = layers.norm(layers.embed("words", bags.swapaxes(0, 1), 40))
    x = read_both_ways(layers, "first", layers.drop(x), 80)
    x = x + read_both_ways(layers, "second", layers.drop(x), 80)
    scores = layers.dense("scores", layers.drop(x), 3).swapaxes(0, 1)
    return scores[..., 0] + barred, scores[..., 1] + barred, scores[..., 2]

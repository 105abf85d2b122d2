"""Finds where a referring expression stands, given its words alone.

PDNC drops punctuation and line breaks from them, so only letters and digits are compared.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from annotator.scheme import Span

_WORD = re.compile(r"[^\W_]+")
_REACH = 1500  # Letters on either side of the quotation.
_LONGEST = 1000
_MOST_PIECES = 12


class Letters:
    """A text's letters and digits alone, in lower case, with the way back to its offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = array("i", (match.start() for match in _WORD.finditer(text)))
        lengths = (match.end() - match.start() for match in _WORD.finditer(text))
        self._before = array("i", accumulate(lengths, initial=0))  # Letters before each word.
        blocks = (text[at : at + 100_000] for at in range(0, len(text), 100_000))
        self.letters = "".join(map(_letters, blocks))

    def index(self, offset: int) -> int:
        """How many letters stand before `offset`."""
        word = bisect_right(self._starts, offset) - 1
        return (
            min(self._before[word] + offset - self._starts[word], self._before[word + 1]) if word >= 0 else 0
        )

    def offset(self, index: int) -> int:
        word = bisect_right(self._before, index) - 1
        return self._starts[word] + index - self._before[word]

    def is_between_words(self, index: int) -> bool:
        return self._before[bisect_left(self._before, index)] == index


class Anchorer:
    def __init__(self, text: str) -> None:
        self._text = text
        self._letters = Letters(text)

    def find(self, expression: str, parts: Sequence[Span]) -> tuple[Span, ...]:
        """The expression's pieces in the narration around `parts`, or nothing."""
        places = [at for at, letter in enumerate(expression[:_LONGEST]) if letter.isalnum()]
        if not places or len(expression) > _LONGEST:
            return ()
        wanted = _letters(expression)
        gaps = self._narration(parts)
        pieces: list[Span] = []
        done = 0
        while done < len(wanted) and len(pieces) < _MOST_PIECES:
            for length in range(len(wanted) - done, 0, -1):
                found = [
                    span
                    for span in self._occurrences(wanted[done : done + length], gaps)
                    if not any(map(span.overlaps, pieces))
                ]
                if found:
                    break
            else:
                return ()
            first, last = places[done], places[done + length - 1] + 1
            options = [self._with_punctuation(span, expression, first, last) for span in found]
            pieces.append(min(options, key=lambda span: self._cost(span, expression, parts, pieces)))
            done += length
        in_order = done == len(wanted) and pieces == sorted(pieces)
        return tuple(pieces) if in_order else ()

    def _narration(self, parts: Sequence[Span]) -> list[Span]:
        """The stretches around and between the parts, as offsets into the letters."""
        edges = [self._letters.index(edge) for part in parts for edge in part]
        edges = [max(edges[0] - _REACH, 0), *edges, edges[-1] + _REACH]
        return [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]

    def _occurrences(self, letters: str, gaps: list[Span]) -> Iterator[Span]:
        """Where `letters` stand as whole words."""
        text = self._letters
        for start, end in gaps:
            at = text.letters.find(letters, start, end)
            while at >= 0:
                if text.is_between_words(at) and text.is_between_words(at + len(letters)):
                    yield Span(text.offset(at), text.offset(at + len(letters) - 1) + 1)
                at = text.letters.find(letters, at + 1, end)

    def _with_punctuation(self, span: Span, expression: str, first: int, last: int) -> Span:
        """`span` with the marks that the expression has at its edges too."""
        start, end = span
        while first and start and _same_mark(expression[first - 1], self._text[start - 1]):
            first, start = first - 1, start - 1
        while _same_mark(expression[last : last + 1], self._text[end : end + 1]):
            last, end = last + 1, end + 1
        return Span(start, end)

    def _cost(self, span: Span, expression: str, parts: Sequence[Span], earlier: list[Span]) -> list[int]:
        before = self._text[span.end : parts[0].start] if span.end <= parts[0].start else ""
        between = before or self._text[parts[-1].end : span.start]
        words = " ".join(span.of(self._text).split())
        return [
            bool(earlier) and span.start < earlier[-1].end,
            "\n\n" in between,
            len(between) > 200,
            words != expression,
            len(between),
        ]


def _letters(text: str) -> str:
    # "İ" alone grows when lowered, which would shift every offset after it.
    return "".join(_WORD.findall(text)).replace("İ", "I").lower().replace("ς", "σ")


def _same_mark(one: str, other: str) -> bool:
    return one == other and bool(one.strip()) and not one.isalnum()

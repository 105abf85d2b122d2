"""Lets the suggester read every text as if blank lines parted its paragraphs."""

import itertools
from functools import lru_cache

from annotator.scheme.paragraphs import find_paragraphs

# Stands for a paragraph's end where a single line feed leaves no room for a blank line.
SEPARATOR = "\u2029"


@lru_cache(maxsize=16)
def with_marked_paragraphs(text: str) -> str:
    """The text at the same length, with a blank line or SEPARATOR between each two paragraphs."""
    pieces, read = [], 0
    paragraphs = find_paragraphs(text)
    for last, following in itertools.pairwise(paragraphs):
        if not text.startswith("\n\n", last.end):
            width = following.start - last.end
            pieces += [text[read : last.end], SEPARATOR if width == 1 else "\n\n".ljust(width)]
            read = following.start
    return "".join([*pieces, text[read:]]) if pieces else text


def breaks_in(text: str, start: int, end: int) -> int:
    return text.count("\n\n", start, end) + text.count(SEPARATOR, start, end)

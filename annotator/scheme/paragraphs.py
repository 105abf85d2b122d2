"""Where a text's paragraphs lie. The workspace draws them, and the suggester reasons by them."""

import re

from annotator.scheme.spans import Span

_BETWEEN_BLANK_LINES = re.compile(r"\S(?:[^\n]*(?:\n(?![^\S\n]*(?:\n|$)))?)*")


def find_paragraphs(text: str, within: Span | None = None) -> list[Span]:
    """The paragraphs of `text`, or of one stretch of it, without the white space at their edges."""
    start, end = within or (0, len(text))
    return [
        Span(match.start(), match.start() + len(match.group().rstrip()))
        for match in _BETWEEN_BLANK_LINES.finditer(text, start, end)
    ]

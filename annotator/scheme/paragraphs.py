"""Where a text's paragraphs lie. The workspace draws them, and the suggester reasons by them."""

import itertools
import re

from annotator.scheme.spans import Span

_BLANK_LINE = r"\n[^\S\n]*\n"
_SENTENCE_END = re.compile(r"""[.!?:…"”»'’)—-]\s*$""")
_SAMPLES, _SAMPLE = 8, 5000


def find_paragraphs(text: str, within: Span | None = None) -> list[Span]:
    """The paragraphs of `text`, or of one stretch of it, without the white space at their edges."""
    start, end = within or (0, len(text))
    breaks = _paragraph_break(text).finditer(text, start, end)
    edges = [start, *(edge for found in breaks for edge in found.span()), end]
    paragraphs = []
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        words = text[first:last]
        if words and not words.isspace():
            paragraphs.append(Span(last - len(words.lstrip()), first + len(words.rstrip())))
    return paragraphs


def _paragraph_break(text: str) -> re.Pattern[str]:
    """What parts this text's paragraphs: a blank line, an indent, or every line's end."""
    if len(text) <= _SAMPLES * _SAMPLE:
        lines = text.split("\n")
    else:
        starts = range(0, len(text), len(text) // _SAMPLES)
        lines = [line for start in starts for line in text[start : start + _SAMPLE].split("\n")[1:-1]]
    written = [line for line in lines if line.strip()]
    blocks = sum(bool(line.strip()) and not above.strip() for above, line in itertools.pairwise(lines))
    ending = sum(bool(_SENTENCE_END.search(line[-8:])) for line in written)
    indented = sum(line[0] in " \t\u00a0\u2003\u3000" for line in written)
    if ending > 0.7 * len(written) > 1.5 * blocks:
        return re.compile(r"\n")
    if max(2 * blocks, 0.03 * len(written)) < indented < 0.8 * len(written):
        return re.compile(rf"{_BLANK_LINE}|\n[^\S\n]")
    if len(written) > 30 and blocks < 0.015 * len(written):
        # Nothing marks them, but that a paragraph ends with a sentence, and a speech mostly opens one.
        return re.compile(rf"""{_BLANK_LINE}|\n(?<=[.!?"”’]\n)(?=["“‘])|\n(?<=[.!?]["”’]\n)""")
    return re.compile(_BLANK_LINE)

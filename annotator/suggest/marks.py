"""Finds the stretches of text that quotation marks or dashes set off, one paragraph at a time."""

import re
from collections.abc import Iterator
from typing import Literal

from annotator.scheme import Span

QuotationStyle = Literal["double", "single", "guillemets", "dashes"]
STYLE_LABELS: dict[QuotationStyle, str] = {
    "double": "Double marks: “like this”",
    "single": "Single marks: ‘like this’",
    "guillemets": "Guillemets: « like this »",
    "dashes": "Dashes: — like this",
}


def detect_style(text: str) -> QuotationStyle:
    return "double"


def find_marked(text: str, paragraph: Span, style: QuotationStyle) -> Iterator[Span]:
    for match in re.compile(r'["“]([^"“”]+)["”]?').finditer(text, *paragraph):
        yield Span(*match.span(1))

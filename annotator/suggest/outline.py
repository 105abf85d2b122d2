"""The first half of a draft: the quotations, the character list and the mentions' spans."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.scheme import ATTRIBUTES, Annotations, Character, Quotation, Span
from annotator.scheme.paragraphs import find_paragraphs
from annotator.suggest.cast import find_characters
from annotator.suggest.marks import QuotationStyle, detect_style, find_marked
from annotator.suggest.mentions import MentionSuggester


def outline(
    text: str,
    *,
    characters: Sequence[Character] | None = None,
    parts: Sequence[Sequence[Span]] | None = None,
    style: QuotationStyle | None = None,
    language: str = "en",
) -> Annotations:
    """Outline a novel. `characters` and `parts` (one sequence of spans a quotation) are used as given."""
    if parts is None:
        style = style or detect_style(text)
        parts = [found for p in find_paragraphs(text) if (found := [m.span for m in find_marked(text, p, style)])]
    quotations = [
        Quotation(f"q{number}", spans, suggested=ATTRIBUTES)
        for number, spans in enumerate(sorted(tuple(sorted(spans)) for spans in parts))
    ]
    if characters is None:
        characters = find_characters(text, [quotation.parts for quotation in quotations])
    mentions = MentionSuggester(text, characters)
    return Annotations(
        tuple(characters), tuple(replace(q, mentions=mentions.suggest(q, ())) for q in quotations)
    )

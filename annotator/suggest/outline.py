"""The first half of a draft: the quotations and the character list."""

from collections.abc import Sequence

from annotator.scheme import ATTRIBUTES, Annotations, Character, Quotation, Span
from annotator.suggest.cast import find_characters
from annotator.suggest.layout import with_marked_paragraphs
from annotator.suggest.marks import QuotationStyle, detect_style
from annotator.suggest.speech import find_quotations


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
        parts = find_quotations(text, style or detect_style(text), language)
    quotations = tuple(
        Quotation(f"q{number}", spans, suggested=ATTRIBUTES)
        for number, spans in enumerate(sorted(tuple(sorted(spans)) for spans in parts))
    )
    if characters is None:
        characters = find_characters(
            with_marked_paragraphs(text), [quotation.parts for quotation in quotations]
        )
    return Annotations(tuple(characters), quotations)

"""Suggestions that follow the annotator's own answers. They are worked out on request, and never stored."""

from msgspec import Struct
from msgspec.structs import replace

from annotator.models import Layer
from annotator.scheme import Annotations, Candidate, Quotation, Span
from annotator.services.layers import read_characters
from annotator.services.workspace.reading import aided_chapters, chapter_at
from annotator.services.workspace.rows import quotation_rows
from annotator.suggest import CONTEXT_AFTER, CONTEXT_BEFORE, attribute

AHEAD = 12  # About a screenful. The page asks again as the annotator moves.


class LiveSuggestion(Struct, frozen=True):
    version: str  # Of the quotation that it was worked out for. It holds for no other.
    quotation: Quotation
    speakers: list[Candidate]


class LiveSuggestions(Struct, frozen=True):
    suggestions: list[LiveSuggestion]


def suggest_ahead(layer: Layer, at: int) -> LiveSuggestions:
    """For the quotation that begins at `at`, and the next few. Only this layer is read."""
    chapters, aided = layer.novel.chapters, set(aided_chapters(layer))
    ahead = quotation_rows(layer.quotations.filter(start__gte=at).order_by("start")[: AHEAD + CONTEXT_AFTER])
    wanted = {
        row.value.id: row for row in ahead[:AHEAD] if chapter_at(chapters, row.value.span.start) in aided
    }
    if not wanted:
        return LiveSuggestions([])
    behind = quotation_rows(layer.quotations.filter(start__lt=at).order_by("-start")[:CONTEXT_BEFORE])
    annotations = Annotations(read_characters(layer), tuple(row.value for row in behind[::-1] + ahead))
    spans = [row.value.span for row in wanted.values()]
    suggestions = attribute(layer.novel.text, annotations, within=Span(spans[0].start, spans[-1].end))
    return LiveSuggestions(
        [
            LiveSuggestion(
                wanted[suggestion.quotation.id].version,
                suggestion.quotation,
                [replace(one, probability=round(one.probability, 3)) for one in suggestion.speakers],
            )
            for suggestion in suggestions
            if suggestion.quotation.id in wanted
        ]
    )

"""Suggestions that follow the annotator's own answers. They are worked out on request, and never stored."""

from msgspec import Struct

from annotator.models import Layer
from annotator.scheme import Annotations, Candidate, Quotation
from annotator.services.layers import read_characters
from annotator.services.workspace.reading import aided_chapters, chapter_at
from annotator.services.workspace.rows import quotation_rows
from annotator.suggest import CONTEXT_AHEAD, CONTEXT_BEFORE, Suggester


class LiveSuggestion(Struct, frozen=True):
    version: str  # Of the quotation that it was worked out for. It holds for no other.
    quotation: Quotation
    speakers: tuple[Candidate, ...]


class LiveSuggestions(Struct, frozen=True):
    suggestions: list[LiveSuggestion]


def suggest_ahead(layer: Layer, at: int) -> LiveSuggestions:
    """For the quotation that begins at `at`, and the next few. Only this layer is read."""
    chapters, aided = layer.novel.chapters, set(aided_chapters(layer))
    ahead = quotation_rows(layer.quotations.filter(start__gte=at).order_by("start")[:CONTEXT_AHEAD])
    versions = {
        row.value.id: row.version for row in ahead if chapter_at(chapters, row.value.span.start) in aided
    }
    if not versions:
        return LiveSuggestions([])
    behind = quotation_rows(layer.quotations.filter(start__lt=at).order_by("-start")[:CONTEXT_BEFORE])
    annotations = Annotations(read_characters(layer), tuple(row.value for row in behind[::-1] + ahead))
    return LiveSuggestions(
        [
            LiveSuggestion(versions[suggestion.quotation.id], suggestion.quotation, suggestion.speakers)
            for suggestion in Suggester(layer.novel.text, annotations).refresh(len(behind))
            if suggestion.quotation.id in versions
        ]
    )

"""Suggestions that follow the annotator's own answers. They are worked out on request, and never stored."""

from msgspec import Struct
from msgspec.structs import replace

from annotator.models import Layer
from annotator.scheme import Annotations, Candidate, Quotation
from annotator.scheme.coverage import chapter_at
from annotator.services.layers import read_characters
from annotator.services.workspace.reading import aided_chapters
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
    wanted = {row.value.id: row for row in ahead if chapter_at(chapters, row.value.span.start) in aided}
    if not wanted:
        return LiveSuggestions([])
    behind = quotation_rows(layer.quotations.filter(start__lt=at).order_by("-start")[:CONTEXT_BEFORE])
    given = (_pinned(row.value) if layer.keeps_draft else row.value for row in behind[::-1] + ahead)
    suggester = Suggester(layer.novel.text, Annotations(read_characters(layer), tuple(given)))
    return LiveSuggestions(
        [
            LiveSuggestion(row.version, _unpinned(suggestion.quotation, row.value), suggestion.speakers)
            for suggestion in suggester.refresh(len(behind))
            if (row := wanted.get(suggestion.quotation.id))
        ]
    )


def _pinned(quotation: Quotation) -> Quotation:
    """With whatever the draft has filled in passed off as an answer, which the suggester leaves alone."""
    tagged = quotation.type is not None
    gaps = (
        n
        for n in quotation.suggested
        if not (getattr(quotation, n) or (tagged and n == "referring_expression"))
    )
    mentions = (replace(m, suggested=m.suggested and not m.referents) for m in quotation.mentions)
    return replace(quotation, suggested=tuple(gaps), mentions=tuple(mentions))


def _unpinned(filled: Quotation, stored: Quotation) -> Quotation:
    answers = {mention.span for mention in stored.mentions if not mention.suggested}
    mentions = tuple(replace(mention, suggested=mention.span not in answers) for mention in filled.mentions)
    return replace(filled, suggested=stored.suggested, mentions=mentions)

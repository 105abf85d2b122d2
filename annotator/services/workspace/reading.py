"""A layer as the page loads it: a chapter at a time, so that nothing grows with the book."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from django.db.models import Max, QuerySet
from msgspec import Struct

from annotator.models import Assignment, Layer, User
from annotator.models.consensus import StoredCase
from annotator.scheme import Chapter, CharacterId, Span
from annotator.scheme.coverage import chapter_at
from annotator.scheme.paragraphs import find_paragraphs
from annotator.services.layers import read_characters
from annotator.services.workspace.rows import CharacterRow, QuotationRow, character_rows, quotation_rows
from annotator.suggest.duplicates import likely_duplicates


class ChapterView(Struct, frozen=True):
    index: int
    span: Span
    text: str
    paragraphs: list[Span]
    quotations: list[QuotationRow]  # Those that begin in the chapter, after the last one that begins before.
    gaps: list[Span]  # In gold: the disputed and unfinished quotations that it lacks.
    seen: int | None  # In gold: how far its log had got.


class CharacterList(Struct, frozen=True):
    characters: list[CharacterRow]


class Opening(Struct, frozen=True):
    """All that the page needs before its first request."""

    layer: int
    novel: int
    name: str
    kind: str
    title: str
    language: str
    novel_url: str
    user: int
    editable: bool
    submitted: bool
    assigned: Span
    chapters: tuple[Chapter, ...]
    aided_chapters: list[int]  # Where attributes are suggested.
    characters: list[CharacterRow]
    chapter: ChapterView
    at: int


class ChapterProgress(Struct):
    quotations: int
    finished: int
    flagged: int
    gaps: int = 0  # In gold: the disputed and unfinished quotations that it lacks.


class Overview(Struct, frozen=True):
    chapters: list[ChapterProgress]
    spoken: dict[CharacterId, int]  # By the ids that quotations hold, which may be of absorbed entries.
    duplicates: Sequence[Sequence[CharacterId]]  # Pairs of entries that may be one person.


def assignment_of(layer: Layer) -> Assignment | None:
    return layer.assignment if layer.kind == Layer.Kind.ANNOTATOR else None


def editable_span(layer: Layer) -> Span:
    assignment = assignment_of(layer)
    return assignment.span if assignment else Span(0, layer.novel.length)


def aided_chapters(layer: Layer) -> list[int]:
    if layer.novel.language != "en" or layer.kind == Layer.Kind.GOLD:
        return []
    assignment = assignment_of(layer)
    unaided = set(assignment.unaided_chapters if assignment else ())
    return [index for index in range(len(layer.novel.chapters)) if index not in unaided]


def read_chapter(layer: Layer, index: int) -> ChapterView:
    text, span = layer.novel.text, layer.novel.chapters[index].span
    is_gold = layer.kind == Layer.Kind.GOLD
    seen = (layer.edits.aggregate(last=Max("pk"))["last"] or 0) if is_gold else None
    previous = layer.quotations.filter(start__lt=span.start).order_by("-start")[:1]
    inside = layer.quotations.filter(start__gte=span.start, start__lt=span.end).order_by("start")
    rows = quotation_rows(previous) + quotation_rows(inside)
    gaps = [Span(*gap) for gap in _gaps(layer).filter(chapter=index).values_list("start", "end")]
    return ChapterView(index, span, span.of(text), find_paragraphs(text, span), rows, gaps, seen)


def _gaps(layer: Layer) -> QuerySet[StoredCase]:
    return layer.novel.cases.gaps() if layer.kind == Layer.Kind.GOLD else StoredCase.objects.none()


def open_layer(layer: Layer, user: User, at: int | None = None) -> Opening:
    """Open at `at`, or else where the layer's owner stopped."""
    novel, assignment, assigned = layer.novel, assignment_of(layer), editable_span(layer)
    own = layer.owner_id == user.pk
    submitted = bool(assignment and assignment.submitted_at)
    if at is None:
        first = layer.quotations.order_by("start").values_list("start", flat=True)
        at = (own and layer.position) or first.first() or assigned.start
    at = min(at, novel.length)
    return Opening(
        layer=layer.pk,
        novel=novel.pk,
        name=layer.name,
        kind=layer.kind,
        title=novel.title,
        language=novel.language,
        novel_url=novel.get_absolute_url(),
        user=user.pk,
        editable=(own and not submitted) or layer.kind == Layer.Kind.GOLD,  # Only leads can open gold.
        submitted=submitted,
        assigned=assigned,
        chapters=novel.chapters,
        aided_chapters=aided_chapters(layer),
        characters=character_rows(layer.characters.all()),
        chapter=read_chapter(layer, chapter_at(novel.chapters, at)),
        at=at,
    )


def remember_position(layer: Layer, offset: int) -> None:
    Layer.objects.filter(pk=layer.pk).update(position=min(offset, layer.novel.length))


def overview(layer: Layer) -> Overview:
    starts = [chapter.span.start for chapter in layer.novel.chapters]
    progress = [ChapterProgress(0, 0, 0) for _ in starts]
    spoken: Counter[CharacterId] = Counter()
    for start, status, flagged, speaker in layer.quotations.values_list(
        "start", "status", "flagged", "speaker"
    ):
        chapter = progress[max(0, bisect_right(starts, start) - 1)]
        chapter.quotations += 1
        chapter.finished += status == "confirmed"
        chapter.flagged += flagged
        spoken[speaker] += 1
    del spoken[""]
    for index in _gaps(layer).values_list("chapter", flat=True):
        progress[index].gaps += 1
    return Overview(progress, dict(spoken), likely_duplicates(read_characters(layer)))

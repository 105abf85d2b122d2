"""Correcting what Quoth made of a novel: its facts at any time, and its reading until it is assigned."""

from collections.abc import Sequence

from django.db import transaction

from annotator.formats.chapters import cover
from annotator.models import Layer, Novel
from annotator.scheme import InputError, Span
from annotator.scheme.paragraphs import find_paragraphs
from annotator.services.drafts import start_draft
from annotator.services.layers import read_quotations

_SHOWN = 2500  # Characters.
_DRAFTING = ("language", "quotation_style", "method")


def is_assigned(novel: Novel) -> bool:
    return novel.layers.filter(kind=Layer.Kind.ANNOTATOR).exists()


@transaction.atomic
def correct_novel(novel: Novel, **fields: object) -> None:
    """A change to how it is drafted starts a new draft. Annotators' copies stay as they are."""
    stored = Novel.objects.select_for_update().get(pk=novel.pk)
    redraft = any(getattr(stored, name) != fields[name] for name in _DRAFTING if name in fields)
    for name, value in fields.items():
        setattr(novel, name, value)
    novel.save(update_fields=list(fields))
    if redraft:
        start_draft(novel)


@transaction.atomic
def set_chapters(novel: Novel, starts: Sequence[tuple[int, str]]) -> None:
    """From where each chapter begins, and its title. Once it is assigned, only the titles can change."""
    novel = Novel.objects.select_for_update().get(pk=novel.pk)
    ordered = sorted({start: title.strip()[:200] for start, title in starts}.items())
    if any(not 0 <= start < novel.length or "\0" in title for start, title in ordered):
        raise InputError("Each chapter must begin inside the text, and have a readable title.")
    chapters = cover(novel.text, ordered)
    if is_assigned(novel) and [c.span for c in chapters] != [c.span for c in novel.chapters]:
        raise InputError("Assignments refer to these chapters, so only their titles can change now.")
    novel.chapters = chapters
    novel.save(update_fields=["stored_chapters"])


def paragraph_opening(novel: Novel, words: str) -> int:
    """Where the one paragraph that begins with these words stands."""
    wanted, text = " ".join(words.split()).casefold(), novel.text
    found = [
        start
        for start, end in find_paragraphs(text)
        if " ".join(text[start : min(end, start + 2 * len(wanted) + 20)].split())
        .casefold()
        .startswith(wanted)
    ]
    if len(found) != 1:
        raise InputError(f"{len(found)} paragraphs begin with “{words}”. Give words that begin exactly one.")
    return found[0]


def first_highlights(layer: Layer) -> list[list[tuple[str, bool]]]:
    """The paragraphs around the first quotations, each in pieces that are speech or not."""
    text = layer.novel.text
    first = layer.quotations.order_by("start").values_list("start", flat=True).first() or 0
    start = text.rfind("\n", 0, first) + 1 if first - text.rfind("\n", 0, first) < 400 else first - 400
    window = Span(max(start, 0), min(len(text), first + _SHOWN))
    parts = [part for quotation in read_quotations(layer, window) for part in quotation.parts]
    paragraphs = []
    for paragraph in find_paragraphs(text, window):
        inner = [min(max(edge, paragraph.start), paragraph.end) for part in sorted(parts) for edge in part]
        edges = [paragraph.start, *inner, paragraph.end]
        pieces = ((text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1))
        paragraphs.append([piece for piece in pieces if piece[0]])
    return paragraphs

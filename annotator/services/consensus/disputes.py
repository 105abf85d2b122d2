"""The disputes page as its viewers share it: a list of cases, and one of them in its text with its thread."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, Protocol, get_args

from msgspec import Struct
from msgspec.structs import replace

from annotator.agreement.places import Voice, present_span
from annotator.agreement.verdicts import Basis
from annotator.models import Novel, User
from annotator.scheme import Character, InputError, Quotation, Span
from annotator.scheme.attributes import ATTRIBUTE_TABLE, AttributeDefinition
from annotator.scheme.paragraphs import find_paragraphs
from annotator.scheme.validity import MAX_NOTE, check_text
from annotator.services.consensus.entries import DisputeEntry, PersonEntry
from annotator.services.consensus.rounds import Answers
from annotator.services.consensus.tallies import Summary

Listing = Literal["disputes", "audit", "unfinished", "all"]
LISTINGS: tuple[Listing, ...] = get_args(Listing)
GONE = "There is nothing to compare here any more."
_BEFORE, _AFTER = 2500, 1500  # Characters of context.


class DisputeSide(Struct, frozen=True):
    key: str
    name: str
    own: bool
    begins: str = ""  # Its first chapter, if that is needed to tell one person's assignments apart.


class DisputeList(Struct, frozen=True):
    sides: list[DisputeSide]
    chapters: list[str]
    characters: list[Character]
    entries: list[DisputeEntry]
    people: list[PersonEntry]
    undo: str | None = None
    redo: str | None = None
    summary: Summary | None = None  # Of the whole novel, for a lead.
    attributes: tuple[AttributeDefinition, ...] = ATTRIBUTE_TABLE


class Remark(Struct, frozen=True):
    by: str
    text: str
    made_at: datetime


class DisputeDetail(Struct, frozen=True):
    span: Span
    basis: Basis
    text: str
    start: int  # Of the text.
    paragraphs: list[Span]
    voices: tuple[Voice, ...]
    removed: tuple[int, ...]  # The sides that say that it is not speech, rather than having overlooked it.
    answers: list[tuple[Quotation, ...]]  # For each side, naming persons.
    disputed_mentions: list[Span]  # Without punctuation at their edges.
    gold: tuple[Quotation, ...] | None
    current: tuple[Quotation, ...] | None  # In a round: the viewer's answer, if they have changed it since.
    around: list[Quotation]  # The viewer's own answers nearby or, for the lead, gold where it is settled.
    remarks: list[Remark]


class Disputes(Protocol):
    """What one viewer may see: a lead everything, and an annotator their round or their differences from gold."""

    novel: Novel

    def listed(self, listing: Listing = "disputes") -> DisputeList: ...

    def detail(self, span: Span) -> DisputeDetail: ...


def context_of(text: str, span: Span) -> Span:
    start, end = max(0, span.start - _BEFORE), min(len(text), span.end + _AFTER)
    return Span(
        max(text.find("\n\n", start, span.start - 200), start) if start else 0,
        max(text.find("\n\n", end, end + _AFTER), end),
    )


def in_context(text: str, span: Span, answers: Answers, around: Iterable[Quotation]) -> DisputeDetail:
    window = context_of(text, span)
    nearby = (quotation for quotation in around if quotation.span.overlaps(window))
    return DisputeDetail(
        span=span,
        basis={},
        text=window.of(text),
        start=window.start,
        paragraphs=find_paragraphs(text, window),
        voices=answers.voices,
        removed=answers.removed,
        answers=answers.quotations,
        disputed_mentions=answers.disputed_mentions,
        gold=None,
        current=None,
        around=[replace(quotation, id=f"near{at}") for at, quotation in enumerate(nearby)],
        remarks=[],
    )


def with_comments(novel: Novel, entries: list[DisputeEntry]) -> list[DisputeEntry]:
    comments = list(novel.comments.values_list("start", "end"))
    spans = sorted(entry.span for entry in entries) if comments else []
    counts = Counter(present_span(spans, Span(*span)) for span in comments)
    return [
        replace(entry, comments=counts[entry.span]) if entry.span in counts else entry for entry in entries
    ]


def thread_of(novel: Novel, span: Span, spans: Sequence[Span]) -> list[Remark]:
    """`spans` are those of the cases around it, to one of which a comment may belong instead."""
    comments = novel.comments.filter(start__lt=span.end, end__gt=span.start).select_related("by")
    return [
        Remark(comment.by.username, comment.text, comment.made_at)
        for comment in comments
        if present_span(spans, Span(comment.start, comment.end)) in (span, None)
    ]


def add_remark(disputes: Disputes, span: Span, text: str, by: User) -> None:
    if not text.strip():
        raise InputError("Write something first.")
    check_text(text, "A comment", MAX_NOTE)
    start, end = disputes.detail(span).span
    disputes.novel.comments.create(start=start, end=end, by=by, text=text.strip())

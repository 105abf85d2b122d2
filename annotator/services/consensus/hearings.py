"""One case in its text, with everyone's answers and its thread."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from annotator.agreement.decisions import Basis, basis_of_item
from annotator.agreement.places import Voice
from annotator.agreement.settlement import Case
from annotator.agreement.voting import quotations_of
from annotator.models import User
from annotator.scheme import InputError, Quotation, Span
from annotator.scheme.paragraphs import find_paragraphs
from annotator.scheme.validity import MAX_NOTE, check_text
from annotator.services.consensus.benches import Bench

_BEFORE, _AFTER = 2500, 1500  # Characters of context.


class Remark(Struct, frozen=True):
    by: str
    text: str
    made_at: datetime


class Hearing(Struct, frozen=True):
    span: Span
    basis: Basis
    text: str
    start: int  # Of the text.
    paragraphs: list[Span]
    voices: tuple[Voice, ...]
    answers: list[tuple[Quotation, ...]]  # For each side, naming persons.
    disputed_mentions: list[Span]  # Without punctuation at their edges.
    gold: tuple[Quotation, ...] | None
    around: list[Quotation]  # The viewer's own answers nearby or, for the lead, gold where it is settled.
    remarks: list[Remark]


def hearing(bench: Bench, span: Span) -> Hearing:
    settlement, comparison = bench.settlement, bench.settlement.comparison
    case, text = bench.case_at(span), comparison.text
    item = case.item
    start, end = max(0, item.span.start - _BEFORE), min(len(text), item.span.end + _AFTER)
    window = Span(
        max(text.find("\n\n", start, item.span.start - 200), start) if start else 0,
        max(text.find("\n\n", end, end + _AFTER), end),
    )

    def shown(other: Case) -> tuple[Quotation, ...]:
        if bench.own_side is not None:
            return quotations_of(comparison, other.item, bench.own_side)
        settled = settlement.quotations(other)
        first = (q for side in other.item.heard[:1] for q in quotations_of(comparison, other.item, side))
        return tuple(replace(q, confirmed=False, suggested=()) for q in first) if settled is None else settled

    def answers(side: int) -> tuple[Quotation, ...]:
        given = quotations_of(comparison, item, side)
        private = bench.own_side not in (None, side)
        return tuple(replace(q, note="", flagged=False) for q in given) if private else given

    nearby = (
        q
        for other in settlement.cases
        if other is not case and other.item.span.overlaps(window)
        for q in shown(other)
    )
    comments = bench.novel.comments.filter(start__lt=item.span.end, end__gt=item.span.start).select_related(
        "by"
    )
    votes = comparison.mention_votes(item.answers)
    return Hearing(
        item.span,
        basis_of_item(comparison, item),
        window.of(text),
        window.start,
        find_paragraphs(text, window),
        item.voices,
        [answers(side) for side in range(len(comparison.sides))],
        [mention for mention, vote in votes.items() if len(set(vote.values())) > 1],
        settlement.quotations(case) if bench.discussed else None,
        [replace(quotation, id=f"near{at}") for at, quotation in enumerate(nearby)],
        [
            Remark(comment.by.username, comment.text, comment.made_at)
            for comment in (comments if bench.discussed else ())
            if (comparison.find(Span(comment.start, comment.end)) or item) is item
        ],
    )


def add_remark(bench: Bench, span: Span, text: str, by: User) -> None:
    if not text.strip():
        raise InputError("Write something first.")
    check_text(text, "A comment", MAX_NOTE)
    start, end = bench.case_at(span).item.span
    bench.novel.comments.create(start=start, end=end, by=by, text=text.strip())

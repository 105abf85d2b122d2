"""What the annotators settle among themselves: the answer that all of them give, or more than half."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from annotator.migrations.release_0_1.comparison import SINGLE_VALUED, Comparison, Item
from annotator.migrations.release_0_1.sides import Answer, core, unquoted
from annotator.scheme import Mention, Quotation, Span

Vote = TypeVar("Vote", bound=Hashable)


class _TieError(Exception):
    pass


def _winner(votes: Sequence[Vote]) -> Vote:
    ((winner, count),) = Counter(votes).most_common(1)
    if 2 * count <= len(votes):
        raise _TieError
    return winner


def quotations_of(comparison: Comparison, item: Item, side: int) -> tuple[Quotation, ...]:
    """One side's answers, naming persons."""
    persons = comparison.casts[side].persons
    return tuple(answer.given.recast(persons.__getitem__) for answer in item.answers[side])


def by_vote(comparison: Comparison, item: Item) -> tuple[Quotation, ...] | None:
    """Each attribute as most annotators have it. None if any of them is tied."""
    try:
        shapes = [tuple(answer.parts for answer in item.answers[side]) for side in item.heard]
        side = item.heard[shapes.index(_winner(shapes))]
        return tuple(_voted(comparison, item, side, answer) for answer in item.answers[side])
    except _TieError:
        return None


def _voted(comparison: Comparison, item: Item, side: int, answer: Answer) -> Quotation:
    text = comparison.text
    quotation = answer.given.recast(comparison.casts[side].persons.__getitem__)
    rivals = [rival for own in item.answers if (rival := next(filter(answer.overlaps, own), None))]
    if item.differences:
        best = {aspect: _winner([getattr(rival, aspect) for rival in rivals]) for aspect in SINGLE_VALUED}
        tagged = next(r.given for r in rivals if r.referring_expression == best["referring_expression"])
        votes = comparison.mention_votes(item.answers)
        written = {core(mention.span, text): mention.span for mention in quotation.mentions}
        meant = {span: _winner(list(vote.values())) for span, vote in votes.items() if answer.covers(span)}
        quotation = replace(
            quotation,
            speaker=best["speaker"],
            addressees=tuple(sorted(best["addressees"])),
            type=best["type"],
            referring_expression=tagged.referring_expression,
            referring_text=tagged.referring_text,
            mentions=tuple(
                Mention(written.get(span, span), tuple(sorted(who))) for span, who in meant.items() if who
            ),
        )
    return replace(
        quotation,
        parts=tuple(_without_marks(part, rivals, text) for part in quotation.parts),
        suggested=tuple(
            name for name in quotation.suggested if all(name in r.given.suggested for r in rivals)
        ),
    )


def _without_marks(part: Span, rivals: Sequence[Answer], text: str) -> Span:
    """A mark at the edge that everyone includes belongs to an inner quotation, or is an apostrophe."""
    return part if all(part in rival.given.parts for rival in rivals) else unquoted(part, text)

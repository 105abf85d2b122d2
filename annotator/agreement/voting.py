"""What the annotators settle among themselves: the answer that all of them give, or more than half."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from annotator.agreement.comparison import Comparison, Item
from annotator.agreement.sides import Answer, core, unquoted
from annotator.scheme import Mention, Quotation, Span
from annotator.scheme.attributes import SINGLE_VALUED

Vote = TypeVar("Vote", bound=Hashable)


class Majority(NamedTuple):
    quotations: tuple[Quotation, ...]
    sides: list[int]  # Those that were outvoted least: normally, in nothing.


class _TieError(Exception):
    pass


class _Ballot:
    """The votes on one item, and how many of them each side has lost."""

    def __init__(self, sides: Sequence[int]) -> None:
        self.lost = dict.fromkeys(sides, 0)

    def winner(self, votes: dict[int, Vote]) -> Vote:
        ((winner, count),) = Counter(votes.values()).most_common(1)
        if 2 * count <= len(votes):
            raise _TieError
        for side, vote in votes.items():
            self.lost[side] += vote != winner
        return winner


def by_vote(comparison: Comparison, item: Item) -> Majority | None:
    """Each attribute as most annotators have it. None if any of them is tied."""
    ballot = _Ballot(item.heard)
    shapes = {side: tuple(answer.parts for answer in item.answers[side]) for side in item.heard}
    try:
        shape = ballot.winner(shapes)
        if not shape and 2 * len(item.removed) <= len(item.heard):
            return None  # Overlooking speech is no vote against it.
        side = next(side for side in item.heard if shapes[side] == shape)
        quotations = tuple(_voted(comparison, item, side, answer, ballot) for answer in item.answers[side])
    except _TieError:
        return None
    fewest = min(ballot.lost.values())
    return Majority(quotations, [side for side, lost in ballot.lost.items() if lost == fewest])


def _voted(comparison: Comparison, item: Item, side: int, answer: Answer, ballot: _Ballot) -> Quotation:
    text, sides = comparison.text, comparison.sides
    quotation = answer.given.recast(sides[side].persons.__getitem__)
    rivals = {n: rival for n in item.heard if (rival := next(filter(answer.overlaps, item.answers[n]), None))}
    for attribute in (each for each in SINGLE_VALUED if each.name in item.differences):
        votes = {n: rival.values[attribute.name] for n, rival in rivals.items()}
        best = ballot.winner(votes)
        holder = next(n for n, vote in votes.items() if vote == best)
        source = rivals[holder].given.recast(sides[holder].persons.__getitem__)
        quotation = replace(quotation, **{field: getattr(source, field) for field in attribute.fields})
    if "mentions" in item.differences:
        written = {core(mention.span, text): mention for mention in quotation.mentions}
        mentions = []
        for span, vote in comparison.mention_votes(item.answers).items():
            if answer.covers(span) and (referents := ballot.winner(vote)):
                own = written.get(span, Mention(span))
                mentions.append(
                    own if answer.mentions.get(span) == referents else Mention(own.span, referents)
                )
        quotation = replace(quotation, mentions=tuple(mentions))
    given = [rival.given for rival in rivals.values()]
    return replace(
        quotation,
        parts=tuple(_without_marks(part, given, text) for part in quotation.parts),
        suggested=tuple(name for name in quotation.suggested if all(name in q.suggested for q in given)),
    )


def _without_marks(part: Span, rivals: Sequence[Quotation], text: str) -> Span:
    """A mark at the edge that everyone includes belongs to an inner quotation, or is an apostrophe."""
    return part if all(part in rival.parts for rival in rivals) else unquoted(part, text)

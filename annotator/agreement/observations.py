"""A comparison as the units that agreement is measured on."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from annotator.agreement.comparison import Comparison, Item, grouped_differently
from annotator.agreement.sides import Value, core
from annotator.scheme import Span
from annotator.scheme.attributes import ATTRIBUTE_TABLE, SINGLE_VALUED, AttributeDefinition

CONVERSATION_GAP = 1000  # Characters of narration that end a conversation.

# Mentions are measured as a whole, and also in their two halves.
MEASURED = (
    *ATTRIBUTE_TABLE,
    AttributeDefinition("mention_spans", "Mention spans", "span", "spans"),
    AttributeDefinition("mention_referents", "Mention referents", "people", "sets"),
)


class Observation(Struct, frozen=True, gc=False):
    """One thing that two or more annotators answered."""

    chapter: int
    conversation: int  # The offset at which it begins.
    type: str  # Of the quotation, where the annotators agree on it.
    unaided: bool  # No answers were suggested there to any of them.
    attribute: str
    answers: dict[str, Value]
    # The same without whatever everyone merely accepted from the suggester. It is empty if that is all.
    own_answers: dict[str, Value]
    novel: int = 0


def observe(comparison: Comparison) -> list[Observation]:
    observer = _Observer(comparison)
    observations: list[Observation] = []
    previous: Item | None = None
    conversation = 0
    for item in comparison.items:
        if (
            not previous
            or previous.chapter != item.chapter
            or item.span.start - previous.span.end > CONVERSATION_GAP
        ):
            conversation = item.span.start
        previous = item
        if len(item.heard) > 1:
            observations += observer.observe(item, conversation)
    return observations


class _Observer:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.names = [side.name for side in comparison.sides]
        self.given_mentions = [set(side.given.mentions if side.given else ()) for side in comparison.sides]

    def observe(self, item: Item, conversation: int) -> Iterator[Observation]:
        types = {answer.given.type or "" for own in item.answers for answer in own}
        kind = types.pop() if len(types) == 1 else ""
        unaided = all(item.chapter in self.comparison.sides[side].unaided for side in item.heard)
        for attribute, answers, own in (*self._of_quotations(item), *self._of_mentions(item)):
            if len(answers) > 1:
                by_name = self._by_name(answers)
                own_by_name = by_name if own is answers else self._by_name(own)
                yield Observation(item.chapter, conversation, kind, unaided, attribute, by_name, own_by_name)

    def _by_name(self, answers: Mapping[int, Value]) -> dict[str, Value]:
        return {self.names[side]: value for side, value in answers.items()}

    def _of_quotations(self, item: Item) -> Iterator[tuple[str, dict[int, Value], dict[int, Value]]]:
        spans = {s: _spans(part for answer in item.answers[s] for part in answer.parts) for s in item.heard}
        yield "span", spans, spans
        if item.pairings:
            counts: dict[int, Value] = {s: (str(len(own)),) for s, own in enumerate(item.answers) if own}
            if grouped_differently(item.pairings) and len(set(counts.values())) == 1:
                counts = {side: (str(side),) for side in counts}
            yield "grouping", counts, counts
        for paired in item.paired():
            for name in (attribute.name for attribute in SINGLE_VALUED):
                values = {side: answer.values[name] for side, answer in paired.items()}
                accepted = all(name in answer.given.suggested for answer in paired.values())
                yield name, values, {} if accepted else values

    def _of_mentions(self, item: Item) -> Iterator[tuple[str, dict[int, Value], dict[int, Value]]]:
        """Each mention is a suggestion or a person's by itself, whatever was done to its neighbours."""
        votes = {s: vote for s, vote in self.comparison.mention_votes(item.answers).items() if len(vote) > 1}
        if not votes:
            return
        suggested = {
            (side, core(mention.span, self.comparison.text))
            for side, own in enumerate(item.answers)
            for answer in own
            for mention in answer.given.mentions
            if mention.suggested or "mentions" in answer.given.suggested
        }
        own_spans, all_accepted = [], True
        for span, vote in votes.items():
            linked = {side: who for side, who in vote.items() if who}
            accepted = all((side, span) in suggested for side in linked)
            all_accepted &= accepted and len(linked) == len(vote)
            yield "mention_referents", linked, {} if accepted else linked
            drafted = (
                s in linked and (span in self.given_mentions[s] or (s, span) in suggested) for s in vote
            )
            if not all(drafted):
                own_spans.append(span)
        voters = {side for vote in votes.values() for side in vote}

        def marked(spans: Iterable[Span]) -> dict[int, Value]:
            return {side: _spans(span for span in spans if votes[span].get(side)) for side in voters}

        yield "mention_spans", marked(votes), marked(own_spans) if own_spans else {}
        whole = {
            side: tuple(
                [f"{span.start}-{span.end} {vote[side]}" for span, vote in votes.items() if vote.get(side)]
            )
            for side in voters
        }
        yield "mentions", whole, {} if all_accepted else whole


def _spans(spans: Iterable[Span]) -> Value:
    return tuple([f"{start}-{end}" for start, end in sorted(spans)])

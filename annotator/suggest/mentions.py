"""Suggests the mentions inside a quotation and their referents, learning from one annotator's answers."""

from collections.abc import Sequence

from annotator.scheme import CharacterId, Mention, Quotation, Span
from annotator.suggest.mention_spans import SpanFinder
from annotator.suggest.referents import Context, Memory
from annotator.suggest.roster import Roster
from annotator.suggest.scorer import load_scorer

CONTEXT = 30  # The quotations before one that its referents are sought in.


class MentionSuggester:
    def __init__(self, text: str, roster: Roster) -> None:
        self.spans = SpanFinder(text, roster)
        self._text = text
        self._roster = roster
        self._memory = Memory(text)

    def learn(self, answer: Quotation) -> None:
        """Take in a confirmed quotation."""
        self.spans.habits.learn(answer)
        self._memory.learn(answer)

    def context(self, quotation: Quotation, before: Sequence[Quotation]) -> Context:
        return Context(self._text, self._roster, self._memory, quotation, before)

    def suggest(self, quotation: Quotation, before: Sequence[Quotation]) -> tuple[Mention, ...]:
        """The quotation's mentions. Referents that a person has set stay, and guide the later ones."""
        settled = {mention.span: mention for mention in quotation.mentions if not mention.suggested}
        if "mentions" in quotation.suggested:
            spans = self.spans.find(quotation, load_scorer("mention"))
        else:
            spans = [mention.span for mention in quotation.mentions]
        if not (spans or settled):
            return ()
        context = self.context(quotation, before)
        mentions = []
        for span in sorted({*spans, *settled}):
            mention = settled.get(span) or Mention(span, self._referents(context, span), suggested=True)
            context.settle(span, mention.referents)
            if mention.referents or "mentions" not in quotation.suggested:
                mentions.append(mention)
        return tuple(mentions)

    def _referents(self, context: Context, span: Span) -> tuple[CharacterId, ...]:
        shared, options = context.options(span)
        odds = dict(zip(options, load_scorer("referent").scores(options.values(), shared), strict=True))
        return tuple(sorted(max(odds, key=odds.__getitem__, default=())))

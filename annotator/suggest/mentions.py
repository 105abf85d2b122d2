"""Suggests the mentions inside a quotation and their referents, learning from one annotator's answers."""

from collections.abc import Sequence

from annotator.scheme import Character, Mention, Quotation, Span
from annotator.suggest.lexicon import SECOND_PERSON, WORD
from annotator.suggest.names import NameMatcher


CONTEXT = 30


class MentionSuggester:
    def __init__(self, text: str, characters: Sequence[Character]) -> None:
        self._text = text
        self._names = NameMatcher(characters)

    def learn(self, answer: Quotation) -> None:
        """Take in a confirmed quotation."""

    def suggest(self, quotation: Quotation, before: Sequence[Quotation]) -> tuple[Mention, ...]:
        found = []
        for part in quotation.parts:
            found += [
                Mention(n.span, n.candidates[:1], True)
                for n in self._names.find(self._text, part)
                if n.proper
            ]
            for word in WORD.finditer(self._text, *part):
                if word.group().lower() in SECOND_PERSON:
                    found.append(Mention(Span(*word.span()), quotation.addressees, True))
        if "mentions" not in quotation.suggested:
            fresh = {mention.span: mention for mention in found}
            return tuple(fresh.get(m.span, m) if m.suggested else m for m in quotation.mentions)
        return tuple(sorted(found, key=lambda mention: mention.span))

"""Speech tags: the narrator's words that say who speaks a quotation."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.scheme import QuotationType, Span
from annotator.suggest.lexicon import PERSON_NOUNS
from annotator.suggest.passages import BREAK, NAME, Passage, Token
from annotator.suggest.verbs import SPEECH_VERBS


class Tag(NamedTuple):
    type: QuotationType = "Implicit"
    spans: tuple[Span, ...] = ()  # The referring expression.
    subject: Token | None = None  # The name, pronoun or noun that stands for the speaker.


def find_tags(passages: Sequence[Passage]) -> list[Tag]:
    return [_find_tag(passage) for passage in passages]


def _find_tag(passage: Passage) -> Tag:
    for tokens in (*(gap[:4] for gap in passage.between), passage.after[:4], passage.before[-4:]):
        if any(token.word == BREAK for token in tokens):
            continue
        verb = next((t for t in tokens if t.word in SPEECH_VERBS), None)
        subject = next((t for t in tokens if t.word in (NAME, "he", "she", "i", *PERSON_NOUNS)), None)
        if verb and subject:
            span = Span(min(verb.start, subject.start), max(verb.end, subject.end))
            return Tag("Explicit" if subject.word == NAME else "Anaphoric", (span,), subject)
    return Tag()

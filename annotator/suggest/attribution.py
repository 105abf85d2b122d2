"""Fills in whatever no person has set: tag, type, speaker, addressees and referents."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from annotator.scheme import Annotations, Candidate, Character, Quotation, Span, Suggestion
from annotator.suggest.layout import with_marked_paragraphs
from annotator.suggest.marks import QuotationStyle
from annotator.suggest.mentions import CONTEXT, MentionSuggester
from annotator.suggest.narrators import with_present_narrator
from annotator.suggest.outline import outline
from annotator.suggest.scene import Scene, answered_speaker
from annotator.suggest.speakers import DEFAULT_METHOD, find_method
from annotator.suggest.speakers.default import AFTER, Turn, follow
from annotator.suggest.tags import Tag

Progress = Callable[[float], object]

# A live refresh is about a screenful of quotations, and is given this many before them and from the first on.
REFRESHED = 12
CONTEXT_BEFORE = 200
CONTEXT_AHEAD = REFRESHED + AFTER + 1


def draft(
    text: str,
    *,
    characters: Sequence[Character] | None = None,
    parts: Sequence[Sequence[Span]] | None = None,
    style: QuotationStyle | None = None,
    language: str = "en",
    method: str = DEFAULT_METHOD,
    progress: Progress | None = None,
) -> Annotations:
    """Suggest everything for a novel. `characters` and `parts` (each quotation's spans) stay as given."""
    outlined = outline(text, characters=characters, parts=parts, style=style, language=language)
    return complete(text, outlined, method=method, progress=progress) if language == "en" else outlined


def complete(
    text: str, annotations: Annotations, *, method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Annotations:
    """The same annotations with every suggestion filled in. `progress` is told the share that is done."""
    filled: dict[str, Quotation] = {}
    for suggestion in Suggester(text, annotations).suggest(range(len(annotations.quotations)), method):
        filled[suggestion.quotation.id] = suggestion.quotation
        if progress and len(filled) % 100 == 0:
            progress(len(filled) / len(annotations.quotations))
    if progress:
        progress(1.0)
    return replace(annotations, quotations=tuple(filled.get(q.id, q) for q in annotations.quotations))


class Suggester:
    """For a run of one layer's quotations, in the order of the text. Its answers are evidence, and stay."""

    def __init__(self, text: str, annotations: Annotations) -> None:
        text, merged = with_marked_paragraphs(text), annotations.merged()
        self._given = annotations.quotations
        self._latest = list(merged.quotations)
        self._scene = Scene(text, with_present_narrator(text, merged), merged.quotations)
        self._mentions = MentionSuggester(text, self._scene.roster)
        for quotation in merged.quotations:
            if quotation.confirmed:
                self._mentions.learn(quotation)

    def refresh(self, first: int) -> Iterator[Suggestion]:
        return self.suggest(range(first, min(first + REFRESHED, len(self._given))))

    def suggest(self, numbers: range, method: str = DEFAULT_METHOD) -> Iterator[Suggestion]:
        """One for each of these quotations that is unconfirmed."""
        waiting = [number for number in numbers if not self._given[number].confirmed]
        wanted = range(waiting[0], waiting[-1] + 1) if waiting else range(0)
        for number, turn in zip(wanted, _turns(self._scene, wanted, method) if waiting else (), strict=True):
            if not self._given[number].confirmed:
                (reading,) = self._scene.read(range(number, number + 1))
                filled = self.with_mentions(number, _fill(self._latest[number], reading.tag, turn))
                yield Suggestion(_with_answers_of(self._given[number], filled), turn.speakers)

    def with_mentions(self, number: int, quotation: Quotation) -> Quotation:
        before = self._latest[max(0, number - CONTEXT) : number]
        self._latest[number] = replace(quotation, mentions=self._mentions.suggest(quotation, before))
        return self._latest[number]


def _turns(scene: Scene, wanted: range, method: str) -> Iterator[Turn]:
    if method == DEFAULT_METHOD:
        return follow(scene, wanted)
    # The other methods choose speakers only, so the default model finds whom those address.
    rankings = [tuple(ranking) for ranking in find_method(method)(scene, wanted)]
    quotations = list(scene.quotations)
    for number, ranking in zip(wanted, rankings, strict=True):
        if ranking and answered_speaker(quotation := quotations[number]) is None:
            rest = tuple(name for name in quotation.suggested if name != "speaker")
            quotations[number] = replace(quotation, speaker=ranking[0].character, suggested=rest)
    turns = follow(Scene(scene.text, scene.characters, quotations), wanted)
    return (Turn(ranking, turn.addressees) for ranking, turn in zip(rankings, turns, strict=True))


def _fill(quotation: Quotation, tag: Tag, turn: Turn) -> Quotation:
    changes: dict[str, Any] = {}
    if "speaker" in quotation.suggested:
        best: Candidate | None = turn.speakers[0] if turn.speakers else None
        changes |= {"speaker": best and best.character, "confidence": best and best.probability}
    if "addressees" in quotation.suggested:
        changes["addressees"] = turn.addressees
    if "type" in quotation.suggested:
        changes["type"] = tag.type
    if "referring_expression" in quotation.suggested:
        changes |= {"referring_expression": tag.spans, "referring_text": ""}
    return replace(quotation, **changes)


def _with_answers_of(original: Quotation, filled: Quotation) -> Quotation:
    """An answer goes on naming an absorbed character, so that the merge can be undone."""
    kept = {mention.span: mention for mention in original.mentions if not mention.suggested}
    return replace(
        filled,
        speaker=(filled if "speaker" in original.suggested else original).speaker,
        addressees=(filled if "addressees" in original.suggested else original).addressees,
        mentions=tuple(kept.get(mention.span, mention) for mention in filled.mentions),
    )

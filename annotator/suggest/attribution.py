"""Fills in whatever no person has set: tag, type, speaker, addressees and referents."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from annotator.scheme import Annotations, Candidate, Character, Quotation, Span, Suggestion
from annotator.suggest.marks import QuotationStyle
from annotator.suggest.mentions import CONTEXT, MentionSuggester
from annotator.suggest.outline import outline
from annotator.suggest.scene import Scene, answered_speaker
from annotator.suggest.speakers import DEFAULT_METHOD, find_method
from annotator.suggest.speakers.default import Turn, follow
from annotator.suggest.tags import Tag

Progress = Callable[[float], None]

# The quotations that a live refresh should be given on each side of those that it is asked about.
CONTEXT_BEFORE = 200
CONTEXT_AFTER = 16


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
    return complete(text, outlined, method=method, progress=progress)


def complete(
    text: str, annotations: Annotations, *, method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Annotations:
    """The same annotations with every suggestion filled in. `progress` is told the share that is done."""
    filled: dict[str, Quotation] = {}
    for suggestion in _suggestions(text, annotations, None, method):
        filled[suggestion.quotation.id] = suggestion.quotation
        if progress and len(filled) % 100 == 0:
            progress(len(filled) / len(annotations.quotations))
    if progress:
        progress(1.0)
    return replace(annotations, quotations=tuple(filled.get(q.id, q) for q in annotations.quotations))


def attribute(
    text: str, annotations: Annotations, *, within: Span | None = None, method: str = DEFAULT_METHOD
) -> list[Suggestion]:
    """A suggestion for each unconfirmed quotation that overlaps `within`. Answers are evidence, and stay."""
    return list(_suggestions(text, annotations, within, method))


def _suggestions(
    text: str, annotations: Annotations, within: Span | None, method: str
) -> Iterator[Suggestion]:
    ordered = sorted(annotations.quotations, key=lambda quotation: quotation.parts)
    merged = replace(annotations, quotations=tuple(ordered)).merged()
    open_numbers = {
        number
        for number, quotation in enumerate(ordered)
        if not quotation.confirmed and (within is None or quotation.span.overlaps(within))
    }
    if not open_numbers:
        return
    wanted = range(min(open_numbers), max(open_numbers) + 1)
    scene = Scene(text, merged.characters, merged.quotations)
    mentions = MentionSuggester(text, scene.roster)
    for quotation in merged.quotations:
        if quotation.confirmed:
            mentions.learn(quotation)

    latest = list(merged.quotations)
    for number, turn in zip(wanted, _turns(scene, wanted, method), strict=True):
        if number not in open_numbers:
            continue
        (reading,) = scene.read(range(number, number + 1))
        filled = _fill(latest[number], reading.tag, turn)
        before = latest[max(0, number - CONTEXT) : number]
        latest[number] = replace(filled, mentions=mentions.suggest(filled, before))
        yield Suggestion(_with_answers_of(ordered[number], latest[number]), turn.speakers)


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

"""From marked stretches to quotations: leaves out what is not speech, and groups the parts."""

from collections.abc import Sequence
from itertools import pairwise

from annotator.scheme import Span
from annotator.suggest.interruptions import without_stage_directions, without_tags
from annotator.suggest.marks import QuotationStyle
from annotator.suggest.scorer import load_scorer
from annotator.suggest.stretches import Stretch, find_stretches, joining_features, speech_features

_KEEP_ABOVE = 0.3  # Log-odds.


def find_quotations(text: str, style: QuotationStyle, language: str) -> list[list[Span]]:
    """The parts of each quotation."""
    english = language == "en"
    stretches = find_stretches(text, style)
    if english and style != "dashes":
        odds = load_scorer("speech").scores(speech_features(text, stretches))
        kept: list[Stretch] = []
        for stretch, odd in zip(stretches, odds, strict=True):
            runs_on = bool(kept) and kept[-1].runs_on_into(stretch)
            if odd > _KEEP_ABOVE or runs_on or (stretch.opens_paragraph and stretch.is_tagged(text)):
                kept.append(stretch)
        stretches = kept
    else:
        stretches = [stretch for stretch in stretches if _is_set_apart(text, stretch)]

    unmarked_tags = style == "dashes" or (style == "guillemets" and not english)
    continuing = _continuing(text, stretches, english)
    quotations: list[list[Span]] = []
    for stretch in stretches:
        span = stretch.marked.span
        parts = (
            without_tags(text, span, english=english)
            if unmarked_tags
            else without_stage_directions(text, span)
        )
        if stretch in continuing and quotations:
            quotations[-1] += parts
        elif parts:
            quotations.append(parts)
    return quotations


def _continuing(text: str, stretches: Sequence[Stretch], english: bool) -> set[Stretch]:
    """The stretches that belong to the same quotation as the one before."""
    pairs = [(first, second) for first, second in pairwise(stretches) if first.number == second.number]
    if english:
        odds = load_scorer("joining").scores(joining_features(text, *pair) for pair in pairs)
        pairs = [pair for pair, odd in zip(pairs, odds, strict=True) if odd > 0]
    pairs += [(first, second) for first, second in pairwise(stretches) if first.runs_on_into(second)]
    return {second for _, second in pairs}


def _is_set_apart(text: str, stretch: Stretch) -> bool:
    """The test for speech that needs no English: it opens a paragraph, follows a colon, or ends in a stop."""
    span = stretch.marked.span
    introduced = ":" in text[max(stretch.before.start, span.start - 4) : span.start]
    return stretch.opens_paragraph or introduced or span.of(text).rstrip()[-1] in ".,!?…"

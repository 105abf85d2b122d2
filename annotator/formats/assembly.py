"""The last step of every reader: quotations as a file gives them become a sound layer."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from annotator.formats.anchoring import Anchorer
from annotator.formats.report import Report
from annotator.scheme import Annotations, Character, InputError, Mention, Quotation, QuotationType, Span

_TYPES: dict[str, QuotationType] = {
    "explicit": "Explicit",
    "named": "Explicit",
    "anaphoric": "Anaphoric",
    "pronominal": "Anaphoric",
    "implicit": "Implicit",
}


def quotation_type(word: str) -> QuotationType | None:
    return _TYPES.get(word.strip().lower())


def checked_span(start: int, end: int, text: str, where: str) -> Span:
    if end > len(text):
        raise InputError(f"{where}: the offset {end} is past the end of the text ({len(text)} characters).")
    if not 0 <= start <= end:
        raise InputError(f"{where}: {start}–{end} is not a span of the text.")
    return Span(start, end)


def stripped(span: Span, text: str) -> Span:
    """The span without white space at its edges. It may come out empty."""
    start, end = span
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return Span(start, end)


def without_marks(span: Span, text: str) -> Span:
    """For formats whose quotations include their quotation marks."""
    start, end = stripped(span, text)
    for opening, closing in (("``", "''"), *((mark, "\"”'’»“") for mark in "\"“'‘`«„")):
        if text.startswith(opening, start, end):
            start += len(opening)
            width = len(opening)
            if end - start >= width and text[end - width : end] in closing:
                end -= width
            break
    else:
        end -= start < end and text[end - 1] in '"”»'
    return stripped(Span(start, end), text)


def with_mentions(
    quotations: Sequence[Quotation], mentions: Iterable[Mention]
) -> tuple[list[Quotation], int]:
    """Give each quotation the mentions inside it. Also returns how many lie in none."""
    parts = sorted((part, at) for at, quotation in enumerate(quotations) for part in quotation.parts)
    starts = [part.start for part, _ in parts]
    inside: list[list[Mention]] = [[] for _ in quotations]
    outside = 0
    for mention in mentions:
        at = bisect_right(starts, mention.span.start) - 1
        if at >= 0 and parts[at][0].contains(mention.span):
            inside[parts[at][1]].append(mention)
        else:
            outside += 1
    return [replace(q, mentions=tuple(own)) for q, own in zip(quotations, inside, strict=True)], outside


def assemble(
    text: str, characters: Sequence[Character], quotations: Iterable[Quotation], report: Report
) -> Annotations:
    """Put spans in order, mend what can be mended and anchor referring expressions.

    A quotation's id says where the file has it, such as "row 4", for the report. It is replaced.
    """
    tidied = (_tidy(quotation, text, report) for quotation in quotations)
    ordered = sorted((q for q in tidied if q.parts), key=lambda q: (q.parts[0].start, -q.parts[0].end))
    kept = _anchor(_outermost(ordered, len(text), report), text, report)
    return Annotations(tuple(characters), tuple(replace(q, id=f"q{at}") for at, q in enumerate(kept)))


def _tidy(quotation: Quotation, text: str, report: Report) -> Quotation:
    where = quotation.id
    parts = [stripped(part, text) for part in quotation.parts]
    if parts != list(quotation.parts):
        report.repair("spaces were trimmed from the edges of parts", where)
    if not parts or any(part.start == part.end for part in parts):
        report.skip("parts with no text", where)
        parts = [part for part in parts if part.start < part.end]
    if parts != sorted(parts):
        report.repair("parts were put in order", where)
        parts.sort()
    if any(one.overlaps(other) for one, other in pairwise(parts)):
        report.repair("overlapping parts of one quotation were joined", where)
        parts = _joined(parts)
    addressees = tuple(dict.fromkeys(quotation.addressees))
    if addressees != quotation.addressees:
        report.repair("repeated addressees were listed once", where)
    mentions: dict[Span, Mention] = {}
    for mention in quotation.mentions:
        span = stripped(mention.span, text)
        if span.start == span.end:
            report.skip("mentions with no text", where)
            continue
        if not any(part.contains(span) for part in parts):
            report.skip("mentions outside their quotation", where)
            continue
        if span in mentions:
            report.repair("mentions of the same words were joined", where)
        referents = (*mentions.get(span, mention).referents, *mention.referents)
        mentions[span] = replace(mention, span=span, referents=tuple(dict.fromkeys(referents)))
    return replace(
        quotation,
        parts=tuple(parts),
        addressees=addressees,
        mentions=tuple(mentions[span] for span in sorted(mentions)),
    )


def _joined(spans: list[Span]) -> list[Span]:
    joined = spans[:1]
    for span in spans[1:]:
        if span.overlaps(joined[-1]):
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def _outermost(quotations: list[Quotation], length: int, report: Report) -> list[Quotation]:
    spoken = bytearray(length)
    kept = []
    for quotation in quotations:
        if any(spoken.find(1, *part) >= 0 for part in quotation.parts):
            report.skip(
                "quotations that overlap an earlier one, since only the outermost counts", quotation.id
            )
            continue
        for start, end in quotation.parts:
            spoken[start:end] = b"\1" * (end - start)
        kept.append(quotation)
    return kept


def _anchor(quotations: list[Quotation], text: str, report: Report) -> list[Quotation]:
    loose = [at for at, q in enumerate(quotations) if q.referring_text and not q.referring_expression]
    if not loose:
        return quotations
    anchorer, found = Anchorer(text), 0
    for at in loose:
        words = " ".join(quotations[at].referring_text.split())
        pieces = anchorer.find(words, quotations[at].parts)
        quotations[at] = replace(
            quotations[at], referring_expression=pieces, referring_text="" if pieces else words
        )
        found += bool(pieces)
    rest = "" if found == len(loose) else "; the rest are kept as text"
    report.read.append(
        f"{found:,} of {len(loose):,} referring expressions anchored to offsets ({found / len(loose):.1%}){rest}"
    )
    return quotations

"""Book-wide search of a novel's text, and lists of a layer's quotations."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from typing import Literal

from django.db.models import Q
from msgspec import Struct

from annotator.models import Layer
from annotator.scheme import Annotations, CharacterId, Quotation, Span
from annotator.services.layers import read_characters
from annotator.services.workspace.edits import uses_of
from annotator.services.workspace.rows import QuotationRow, quotation_rows

PAGE = 100
CONTEXT = 40
EXCERPT = 110
Show = Literal["all", "unfinished", "flagged", "noted"]
Role = Literal["speaker", "addressee", "mentioned", "any"]
_FILTERS: dict[Show, Q] = {
    "all": Q(),
    "unfinished": ~Q(status="confirmed"),
    "flagged": Q(flagged=True),
    "noted": ~Q(value__contains='"note":""'),
}
_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’", '"“”') for mark in marks}


class Excerpt(Struct, frozen=True):
    span: Span
    before: str
    words: str
    after: str
    quotation: Quotation | None = None


class Excerpts(Struct, frozen=True):
    total: int
    excerpts: list[Excerpt]  # At most a page of them.


class QuotationRows(Struct, frozen=True):
    quotations: list[QuotationRow]


class NameOccurrences(Struct, frozen=True):
    """Where a name stands in parts and referring expressions, and the quotations that those belong to."""

    excerpts: list[Excerpt]
    quotations: list[QuotationRow]


def search_text(text: str, query: str, skip: int = 0) -> Excerpts:
    """Case, line breaks and the shape of quotation marks make no difference."""
    if not query.strip():
        return Excerpts(0, [])
    matches = re.finditer(_pattern(query), text, re.IGNORECASE)
    total, page = 0, []
    for total, match in enumerate(matches, 1):
        if skip < total <= skip + PAGE:
            page.append(_in_context(text, Span(*match.span())))
    return Excerpts(total, page)


def list_quotations(
    layer: Layer, show: Show, who: CharacterId | None = None, role: Role = "any", skip: int = 0
) -> Excerpts:
    stored = layer.quotations.filter(_FILTERS[show]).order_by("start")
    if who is None:
        total, rows = stored.count(), quotation_rows(stored[skip : skip + PAGE])
    else:
        family, shown = _family(layer, who), set(stored.values_list("key", flat=True))
        rows = [
            row for row in _uses(layer, family) if row.value.id in shown and _plays(row.value, family, role)
        ]
        total, rows = len(rows), rows[skip : skip + PAGE]
    return Excerpts(total, [_opening_words(layer.novel.text, row.value) for row in rows])


def character_uses(layer: Layer, who: CharacterId) -> QuotationRows:
    """Every quotation that names a character, or an entry that it absorbed."""
    return QuotationRows(_uses(layer, _family(layer, who)))


def name_occurrences(layer: Layer, name: str) -> NameOccurrences:
    if not name.strip():
        return NameOccurrences([], [])
    text = layer.novel.text
    # The first letter may be a capital or not; "Will" and "will" must still differ.
    first = re.escape(name.strip()[0])
    pattern = _pattern(name)
    if name.strip()[0].islower():
        pattern = f"(?i:{first}){pattern.removeprefix(first)}"
    found = [Span(*match.span()) for match in re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text)]
    starts = [span.start for span in found]
    excerpts, rows = [], []
    for row in quotation_rows(layer.quotations.order_by("start")):
        own = [
            span
            for place in (*row.value.parts, *row.value.referring_expression)
            for span in found[bisect_right(starts, place.start - 1) : bisect_right(starts, place.end)]
            if place.contains(span)
        ]
        excerpts += [_in_context(text, span) for span in own]
        rows += [row] if own else []
    return NameOccurrences(excerpts, rows)


def _pattern(query: str) -> str:
    return r"\s+".join("".join(_ALIKE.get(c) or re.escape(c) for c in word) for word in query.split())


def _family(layer: Layer, who: CharacterId) -> set[CharacterId]:
    survivors = Annotations(read_characters(layer)).survivors()
    return {member for member, survivor in survivors.items() if survivor == survivors.get(who)}


def _uses(layer: Layer, family: Iterable[CharacterId]) -> list[QuotationRow]:
    rows = {row.value.id: row for member in family for row in uses_of(layer, member)}
    return sorted(rows.values(), key=lambda row: row.value.span)


def _plays(quotation: Quotation, family: Collection[CharacterId], role: Role) -> bool:
    people: dict[Role, list[CharacterId | None]] = {
        "speaker": [quotation.speaker],
        "addressee": list(quotation.addressees),
        "mentioned": [who for mention in quotation.mentions for who in mention.referents],
    }
    return role == "any" or any(who in family for who in people[role])


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def _in_context(text: str, span: Span) -> Excerpt:
    before = _one_line(text[max(0, span.start - CONTEXT) : span.start])
    after = _one_line(text[span.end : span.end + CONTEXT])
    if span.start > CONTEXT:
        before = "…" + before.split(" ", 1)[-1]
    if span.end + CONTEXT < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return Excerpt(span, before, _one_line(span.of(text)), after)


def _opening_words(text: str, quotation: Quotation) -> Excerpt:
    words = _one_line(" … ".join(part.of(text) for part in quotation.parts))
    if len(words) > EXCERPT:
        words = words[:EXCERPT].rsplit(" ", 1)[0] + "…"
    return Excerpt(quotation.span, "", words, "", quotation)

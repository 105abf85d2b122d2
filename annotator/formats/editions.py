"""Carries annotations over to another edition or tokenisation of their text, by lining up the letters."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from msgspec import UNSET
from msgspec.structs import replace
from rapidfuzz.distance import Indel

from annotator.formats.anchoring import Letters
from annotator.formats.assembly import assemble
from annotator.formats.report import Report
from annotator.scheme import Book, InputError, Quotation, Span

_ANCHOR = 24  # Letters. A run this long that stands once in each text is the same passage.
_WIDEST_GAP = 3000
_ENOUGH = 0.8  # Of a span's letters must be found, and of the quotations.
_MARKS = "\"“”«»'‘’`"


def transfer(book: Book, text: str, name: str, report: Report) -> Book:
    """The book with `text` in place of its own."""
    if book.text == text or book.annotations is None:
        return replace(book, text=text)
    alignment = _Alignment(book.text, text)
    moved = []
    for quotation in book.annotations.quotations:
        if found := alignment.quotation(quotation, report):
            moved.append(found)
        else:
            report.skip("quotations that this novel’s text lacks", quotation.parts[0].of(book.text)[:30])
    total = len(book.annotations.quotations)
    if len(moved) < _ENOUGH * total:
        raise InputError(
            f"{name} annotates another text: only {len(moved):,} of its {total:,} quotations are in this novel."
        )
    report.repair(f"the text differs from the novel’s; {len(moved):,} quotations were found by their words")
    annotations = assemble(text, book.annotations.characters, moved, report)
    return replace(book, text=text, chapters=(), annotations=annotations, covered=UNSET)


class _Alignment:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = Letters(old), Letters(new)
        self._starts, self._targets, self._sizes = array("i"), array("i"), array("i")
        for start, target, size in _blocks(self._old.letters, self._new.letters):
            self._starts.append(start)
            self._targets.append(target)
            self._sizes.append(size)

    def quotation(self, quotation: Quotation, report: Report) -> Quotation | None:
        worded = [part for part in quotation.parts if any(map(str.isalnum, part.of(self._old.text)))]
        parts = tuple(filter(None, map(self._span, worded)))
        if not parts or len(parts) < len(worded):
            return None
        mentions = []
        for mention in quotation.mentions:
            if span := self._span(mention.span):
                mentions.append(replace(mention, span=span))
            else:
                report.skip("mentions that this novel’s text lacks", mention.span.of(self._old.text))
        pieces = tuple(filter(None, map(self._span, quotation.referring_expression)))
        whole = bool(pieces) and len(pieces) == len(quotation.referring_expression)
        return replace(
            quotation,
            id=f"offset {parts[0].start}",
            parts=parts,
            mentions=tuple(mentions),
            referring_expression=pieces if whole else (),
            referring_text="" if whole else quotation.referring_words(self._old.text),
        )

    def _span(self, span: Span) -> Span | None:
        first, last = self._old.index(span.start), self._old.index(span.end)
        matched = []
        for at in range(max(bisect_right(self._starts, first) - 1, 0), bisect_left(self._starts, last)):
            start, shift = self._starts[at], self._targets[at] - self._starts[at]
            common = Span(max(start, first) + shift, min(start + self._sizes[at], last) + shift)
            if common.start < common.end:
                matched.append(common)
        found = sum(end - start for start, end in matched)
        if not matched or found < _ENOUGH * max(last - first, matched[-1].end - matched[0].start):
            return None
        words = Span(self._new.offset(matched[0].start), self._new.offset(matched[-1].end - 1) + 1)
        return self._with_edges(words, span)

    def _with_edges(self, words: Span, old: Span) -> Span:
        """Take in the punctuation at either edge where the old span had some, but no quotation mark."""
        text, bare = self._new.text, old.trimmed(self._old.text)
        start, end = words
        if bare.start > old.start:
            while start and not re.match(rf"[^\W_]|[\s{_MARKS}]", text[start - 1]):
                start -= 1
        if bare.end < old.end and (tail := _TAIL.match(text, end)):
            end = tail.end()
        return Span(start, end)


_TAIL = re.compile(rf"(?: ?(?:[^\w\s{_MARKS}]|_)){{1,12}}")


def _blocks(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """Runs of letters that both share, as (start in old, start in new, length), in order."""
    anchors = [(0, 0), *_anchors(old, new), (len(old), len(new))]
    for (start, target), (end, target_end) in pairwise(anchors):
        if old[start:end] == new[target:target_end]:
            yield start, target, end - start
            continue
        windows = [(start, end, target, target_end)]
        if (reach := min(end - start, target_end - target, _WIDEST_GAP)) * 2 + 200 < max(
            end - start, target_end - target
        ):
            # One text has a passage that the other lacks. Only what borders on an anchor can be lined up.
            after = _shared(old[start : start + reach], new[target : target + reach])
            before = _shared(
                old[end - reach + after : end][::-1], new[target_end - reach + after : target_end][::-1]
            )
            windows = [
                (start, start + after, target, target + after),
                (end - before, end, target_end - before, target_end),
            ]
        for a, a_end, b, b_end in windows:
            for block in Indel.opcodes(old[a:a_end], new[b:b_end]).as_matching_blocks():
                if block.size:
                    yield a + block.a, b + block.b, block.size


def _shared(one: str, other: str) -> int:
    return next((at for at, pair in enumerate(zip(one, other, strict=True)) if pair[0] != pair[1]), len(one))


def _anchors(old: str, new: str) -> list[tuple[int, int]]:
    """The longest chain of passages that stand once in each text, and in the same order."""
    here, there = _unique_passages(old), _unique_passages(new)
    pairs = [(at, there[key]) for key, at in here.items() if at >= 0 and there.get(key, -1) >= 0]
    tails: list[int] = []
    ends: list[int] = []
    previous = []
    for number, (_, target) in enumerate(pairs):
        length = bisect_left(tails, target)
        previous.append(ends[length - 1] if length else -1)
        tails[length : length + 1], ends[length : length + 1] = [target], [number]
    chain = []
    number = ends[-1] if ends else -1
    while number >= 0:
        chain.append(pairs[number])
        number = previous[number]
    return chain[::-1]


def _unique_passages(letters: str) -> dict[int, int]:
    """Where passages begin, by their hash; -1 for one that is repeated. Both texts choose the same ones."""
    found: dict[int, int] = {}
    for match in re.finditer(r"[dkpдкп]", letters):
        key = hash(letters[match.start() : match.start() + _ANCHOR])
        found[key] = -1 if key in found else match.start()
    return found

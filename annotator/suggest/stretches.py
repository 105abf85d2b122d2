"""Marked stretches in their places, and the evidence on whether each is speech and continues another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.scheme import Span
from annotator.scheme.paragraphs import find_paragraphs
from annotator.suggest.interruptions import opens_with_tag
from annotator.suggest.lexicon import FIRST_PERSON, PRONOUNS, SECOND_PERSON, WORD, wordset
from annotator.suggest.marks import Marked, QuotationStyle, find_marked
from annotator.suggest.scorer import Features, band
from annotator.suggest.verbs import SPEECH_VERBS

_TOKEN = re.compile(r"[^\W_]+|[.,;:!?(]|[—–-]{2,}|[—–]")
_SENTENCE_END = re.compile(r"(?<!Mr)(?<!Mrs)[.!?]\s")
_SALUTATION = re.compile(
    r"\W*(?:my\s+)?(?:own\s+)?dear(?:est)?\b[^!?\n]{0,30}(?:[,:]\W*$|,\s*[—–-]|[,:]\W*\n)", re.IGNORECASE
)
_SIGNATURE = re.compile(
    r"(?:\b(?:Your['’ ]?s\b(?:,|\s+(?:\w+ly|ever|very|most)\b)|Your\s+(?:\w+\s+)?(?:affectionate|loving|obedient)"
    r"|(?:ly|[Ee]ver)\s+yours\b)[^!?]{0,50}|(?:^|\.\s)[A-Z][A-Z. ]{2,30})\W*$"
)
_WRITING = re.compile(
    r"\b(?:letter|note|wrote|written|writing|read|ran|follows|telegram|wire|lines|signed|envelope|pen|paper)\b"
)
_IMAGINED = re.compile(
    r"\b(?:if|might|would|seemed|seem|used|nearly|tempted|longed|wanted|could|as\s+though)\b"
)
_PAST = wordset("was had were would could did")
_PRESENT = wordset("is am s have are do don will ll can shall")


class Stretch(NamedTuple):
    marked: Marked
    paragraph: Span
    number: int  # Of the paragraph.
    before: Span  # The narration back to the last stretch or the start of the paragraph.
    after: Span

    @property
    def opens_paragraph(self) -> bool:
        return self.marked.span.start - self.paragraph.start <= 3

    @property
    def closes_paragraph(self) -> bool:
        return self.paragraph.end - self.marked.span.end <= 2

    def is_tagged(self, text: str) -> bool:
        return self.after.end - self.after.start > 4 and opens_with_tag(text, self.after.start + 1)

    def runs_on_into(self, other: "Stretch") -> bool:
        """Whether it is left open at the end of a paragraph, and goes on in the next."""
        left_open = not self.marked.closed and self.marked.span.end == self.paragraph.end
        return left_open and other.number == self.number + 1 and other.opens_paragraph


def find_stretches(text: str, style: QuotationStyle) -> list[Stretch]:
    stretches = []
    for number, paragraph in enumerate(find_paragraphs(text)):
        found = find_marked(text, paragraph, style)
        edges = [paragraph.start, *(edge for marked in found for edge in marked.span), paragraph.end]
        for at, marked in enumerate(found):
            before, after = Span(*edges[2 * at : 2 * at + 2]), Span(*edges[2 * at + 2 : 2 * at + 4])
            stretches.append(Stretch(marked, paragraph, number, before, after))
    return stretches


def speech_features(text: str, stretches: Sequence[Stretch]) -> Iterator[Features]:
    looks = [_looks(text, stretch) for stretch in stretches]
    for run in _runs(text, stretches):
        whole = _run_features(text, stretches, run)
        for at in run:
            stretch = stretches[at]
            features = [*whole, *looks[at], *_contents(text, stretch), *_setting(text, stretch)]
            if at > run.start:
                features += [f"run {look}" for look in looks[run.start]]
            for side, other in (("last", at - 1), ("next", at + 1)):
                if 0 <= other < len(stretches):
                    apart = band(abs(stretches[other].number - stretch.number), 1, 2, 3)
                    features.append(f"{side} {apart}")
                    features += [f"{side} {apart} {look}" for look in looks[other] if apart < 2]
            yield features


def joining_features(text: str, first: Stretch, second: Stretch) -> Features:
    gap = Span(first.marked.span.end, second.marked.span.start)
    return [
        *(f"first {look}" for look in _looks(text, first)),
        *(f"second {look}" for look in _looks(text, second)),
        *_edge("head", _head(text, gap, 6), 3),
        *_edge("tail", _last_sentence(text, gap), 3),
        *_edge("after", _head(text, second.after, 3), 2),
        *_edge("before", _tail(text, first.before, 3), 1),
        *(f"resumes {token.lower()}" for token in _head(text, second.marked.span, 1)),
        f"gap {band(gap.end - gap.start, 6, 20, 40, 70, 110, 170, 260, 400)}",
        f"sentences {min(len(_SENTENCE_END.findall(text, gap.start + 1, gap.end)), 4)}",
    ]


def _runs(text: str, stretches: Sequence[Stretch]) -> Iterator[range]:
    """The stretches that stand or fall together: the paragraphs of one speech, or a letter and its ending."""
    first = 0
    for at, stretch in enumerate(stretches[1:], 1):
        last = stretches[at - 1]
        adjacent = stretch.number == last.number + 1 and last.closes_paragraph and stretch.opens_paragraph
        letter = adjacent and (_is_salutation(text, last) or _is_signature(text, stretch, alone=True))
        if not (letter or last.runs_on_into(stretch)):
            yield range(first, at)
            first = at
    if stretches:
        yield range(first, len(stretches))


def _is_salutation(text: str, stretch: Stretch) -> bool:
    start, end = stretch.marked.span
    return stretch.closes_paragraph and _SALUTATION.match(text, start, min(end, start + 60)) is not None


def _is_signature(text: str, stretch: Stretch, *, alone: bool = False) -> bool:
    start, end = stretch.marked.span
    if not stretch.closes_paragraph or (alone and end - start > 50):
        return False
    return _SIGNATURE.search(text[max(start, end - 80) : end]) is not None


def _run_features(text: str, stretches: Sequence[Stretch], run: range) -> Features:
    first, last = stretches[run.start], stretches[run.stop - 1]
    start, end = first.marked.span.start, last.marked.span.end
    lead = Span(max(start - 200, stretches[run.start - 1].marked.span.end if run.start else 0), start)
    limit = stretches[run.stop].marked.span.start if run.stop < len(stretches) else len(text)
    features = [
        f"run {band(len(run), 2, 3, 5)}",
        f"letter {_is_salutation(text, first)} {_is_signature(text, last)}",
        *(f"led by {word}" for word in {*_WRITING.findall(text, *lead)}),
        f"writing {bool(_WRITING.search(text, *lead))} {bool(_WRITING.search(text, end, min(limit, end + 120)))}",
    ]
    if first.opens_paragraph and lead.end - lead.start > 8:
        features += _edge("lead", _tail(text, lead, 4), 1)
    if _IMAGINED.search(text, max(lead.start, start - 45), start):
        features.append(f"imagined {text[start - 4 : start].strip()[:1] in ':,'}")
    return features


def _looks(text: str, stretch: Stretch) -> Features:
    """What a stretch is like from the outside. Its neighbours see this too."""
    marked = stretch.marked
    inside = marked.span.of(text).strip(" \n_")
    case = "upper" if inside.isupper() else "title" if inside.istitle() else inside[0].isupper()
    margin = text[max(0, stretch.paragraph.start - 9) : stretch.paragraph.start]
    return [
        f"marks {marked.opened} {marked.closed}",
        f"case {case}",
        f"ends {'word' if inside[-1].isalnum() else _kind(inside[-1])}",
        f"length {band(len(inside), 8, 16, 30, 60, 150, 400, 900)}",
        f"opens {stretch.opens_paragraph} closes {stretch.closes_paragraph}",
        f"tagged {stretch.is_tagged(text)}",
        f"indented {margin.endswith('  ')} {inside.count(chr(10) + '  ') > 0}",
    ]


def _contents(text: str, stretch: Stretch) -> Features:
    """Speech is in the first and second person. Reported speech in marks keeps the third, and the past."""
    start, end = stretch.marked.span
    words = WORD.findall(text[start : min(end, start + 400)].lower())
    used = set(words)
    persons = [not used.isdisjoint(person) for person in (FIRST_PERSON, SECOND_PERSON, PRONOUNS)]
    tenses = [not used.isdisjoint(tense) for tense in (_PAST, _PRESENT)]
    return [f"first {words[0]}", f"persons {persons}", f"voice {any(persons[:2])} {persons[2]} {tenses}"]


def _setting(text: str, stretch: Stretch) -> Features:
    before, after = stretch.before, stretch.after
    return [
        *_edge("before", _tail(text, before, 6), 3),
        *_edge("after", _head(text, after, 5), 3),
        f"narration {band(before.end - before.start, 4, 30, 80, 200, 500)}",
        f"narration after {band(after.end - after.start, 4, 30, 80, 200, 500)}",
    ]


def _head(text: str, span: Span, count: int) -> list[str]:
    return _TOKEN.findall(text, span.start, min(span.end, span.start + 16 * count))[:count]


def _tail(text: str, span: Span, count: int) -> list[str]:
    """The last tokens, the very last first."""
    return _TOKEN.findall(text, max(span.start, span.end - 16 * count), span.end)[::-1][:count]


def _last_sentence(text: str, span: Span) -> list[str]:
    tail = _tail(text, span, 8)
    return tail[: tail.index(".", 1)] if "." in tail[1:] else tail


def _kind(token: str) -> str:
    if token in SPEECH_VERBS:
        return "SAY"
    if token[0] in "—–-":
        return "—"
    return "NAME" if token[0].isupper() and token != "I" and token.lower() not in PRONOUNS else token.lower()


def _edge(name: str, tokens: Sequence[str], exact: int) -> Features:
    kinds = [*map(_kind, tokens), "¶"]
    features = [f"{name}{at} {kind}" for at, kind in enumerate(kinds[:exact])]
    features += [f"{name} {token.lower()}" for token in tokens]
    return [*features, f"{name}01 {' '.join(kinds[:2])}", f"{name} says {'SAY' in kinds}"]

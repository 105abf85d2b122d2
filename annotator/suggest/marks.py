"""Finds the stretches that quotation marks or dashes set off.

Each paragraph is read by itself, so a stray or missing mark spoils no other.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Literal, NamedTuple

from annotator.scheme import Span
from annotator.suggest.interruptions import opens_with_tag
from annotator.suggest.lexicon import wordset

QuotationStyle = Literal["double", "single", "guillemets", "dashes"]
STYLE_LABELS: dict[QuotationStyle, str] = {
    "double": "Double marks: “like this”",
    "single": "Single marks: ‘like this’",
    "guillemets": "Guillemets: « like this »",
    "dashes": "Dashes: — like this",
}

_DASH = r"(?:[—―–]|--?(?!-))[^\S\n]*(?=[^\s—―–-])"
_LEADING_DASH = re.compile(_DASH)
_OPENINGS: dict[QuotationStyle, re.Pattern[str]] = {
    "double": re.compile(r"""["“„](?<![^\s(—-].)[\w'‘]"""),
    "single": re.compile(r"""['‘](?<![^\s(—-].)(?!T(?:is|was)\b)_?[A-ZÀ-Þ]"""),
    "guillemets": re.compile(r"«\s?\w|»\w"),
    "dashes": re.compile(rf"^[^\S\n]*{_DASH}[A-ZÀ-ÞА-Я¿¡]", re.MULTILINE),
}
_MARKS: dict[QuotationStyle, re.Pattern[str]] = {
    "double": re.compile("[\"“”„]|``|''"),
    "single": re.compile(r"['‘’`](?:(?<!\w.)|(?![^\W_]))"),  # Not the apostrophe inside a word.
    "guillemets": re.compile("[«»]"),
}
_ELISION = re.compile(
    r"(?:t|tis|twas|twill|twere|twould|taint|tain|em|im|er|ere|e|ee|un|uns|ud|ll|d|s|n|ave|ad|as|ow|ome|ouse"
    r"|ead|ard|and|ope|alf|a|cause|cos|bout|fore|most|gainst|neath|tween|till|deed|spect|pon|way|\d\d)\b"
)
_SKIPPED = "_'‘’\"“”"  # Italics, and the marks of an inner quotation.
_LONGEST_UNCLOSED = 5000  # Characters. A text without paragraphs must not become one speech.
_CLIPPED = wordset("o an t th wi i ha a d y yo ye tha ol jes jus mo fo fro gi")


class Marked(NamedTuple):
    span: Span  # Without the marks.
    opened: bool = True  # False where that mark is missing.
    closed: bool = True


class _Role(Enum):
    OPENS = auto()
    CLOSES = auto()
    EITHER = auto()
    OPENS_OUTSIDE = auto()  # Inside a speech it is an apostrophe or a scare quote, as in a 'prentice.
    MAY_OPEN = auto()  # Or an apostrophe, as in 'em.
    MAY_CLOSE = auto()  # Or an apostrophe, as in goin' and the girls' room.


class _Mark(NamedTuple):
    start: int
    end: int
    role: _Role


def detect_style(text: str) -> QuotationStyle:
    """The style in which most of the text's speeches open."""
    counts = {style: len(opening.findall(text)) for style, opening in _OPENINGS.items()}
    if (
        counts["guillemets"] * 10 > counts["dashes"]
    ):  # French opens with a guillemet, and goes on with dashes.
        counts["guillemets"] += counts.pop("dashes")
    if counts["double"] * 3 > counts["single"] and _outermost_is_double(text):
        counts["single"] = 0
    return max(counts, key=counts.__getitem__)


def _outermost_is_double(text: str) -> bool:
    """A tale told inside a speech has more inner quotations than outer ones, but lines open with the outer."""
    openings = re.findall(r"""(?:\A|\n\n)[^\S\n]*(?:(["“„])|['‘])""", text)
    return 2 * sum(map(bool, openings)) > len(openings)


def find_marked(text: str, paragraph: Span, style: QuotationStyle) -> list[Marked]:
    """The outermost marked stretches of a paragraph."""
    found: list[Marked] = []
    if style in ("dashes", "guillemets") and (dash := _LEADING_DASH.match(text, *paragraph)):
        end = paragraph.end
        if style == "guillemets" and (closing := _unmatched_guillemet(text, paragraph)) is not None:
            end = closing
        found.append(Marked(Span(dash.end(), end)))
        paragraph = Span(min(end + 1, paragraph.end), paragraph.end)
    if style != "dashes":
        marks = [
            _Mark(*mark.span(), _role(text, mark, paragraph, style))
            for mark in _MARKS[style].finditer(text, *paragraph)
        ]
        found += _pair(text, paragraph, list(_settle_doubts(text, marks)))
    return [marked for marked in found if (words := marked.span.trimmed(text)).start < words.end]


def _unmatched_guillemet(text: str, paragraph: Span) -> int | None:
    depth = 0
    for mark in _MARKS["guillemets"].finditer(text, *paragraph):
        depth += 1 if mark.group() == "«" else -1
        if depth < 0:
            return mark.start()
    return None


def _role(text: str, mark: re.Match[str], paragraph: Span, style: QuotationStyle) -> _Role:
    sign = mark.group()
    before = text[max(paragraph.start, mark.start() - 3) : mark.start()].rstrip(_SKIPPED)[-1:] or " "
    after = text[mark.end() : min(paragraph.end, mark.end() + 3)].lstrip(_SKIPPED)[:1] or " "
    if style == "single":
        if before.isalnum():
            tagged = not _looks_clipped(text, mark.start()) and opens_with_tag(text, mark.end())
            return _Role.CLOSES if tagged else _Role.MAY_CLOSE
        if after.isalnum() and (sign == "’" or _ELISION.match(text, mark.end())):
            return _Role.MAY_OPEN
        if after.islower() and text[max(paragraph.start, mark.start() - 2) : mark.start()][:1].isalpha():
            return _Role.OPENS_OUTSIDE
    if mark.start() == paragraph.start or sign in ("„", "``"):
        return _Role.OPENS
    if mark.end() == paragraph.end:
        return _Role.CLOSES
    # Its place counts for more than its shape, which German reverses and word processors get wrong.
    free_before, free_after = before.isspace() or before in "([—–-", after.isspace() or after in ")]—–-,;:!?"
    if after.isalnum() and not before.isalnum():
        return _Role.OPENS if free_before or sign not in "”»" else _Role.CLOSES
    if free_after and not free_before:
        return _Role.MAY_CLOSE if before.isdigit() else _Role.CLOSES
    if style == "guillemets":
        return _Role.OPENS if sign == "«" else _Role.CLOSES
    return _Role.CLOSES if before in "—–-" and after.isspace() else _Role.EITHER


def _settle_doubts(text: str, marks: list[_Mark]) -> Iterator[_Mark]:
    """A doubtful mark counts only where the sure marks on either side of it lack a partner."""
    inside = False
    doubtful: list[_Mark] = []
    for mark in [*marks, None]:
        if mark is not None and mark.role in (_Role.MAY_OPEN, _Role.MAY_CLOSE):
            doubtful.append(mark)
            continue
        role = _Role.OPENS if mark is None else mark.role
        if role is _Role.OPENS_OUTSIDE:
            if inside:
                continue
            role = _Role.OPENS
        elif role is _Role.EITHER:
            role = _Role.CLOSES if inside else _Role.OPENS
        if inside and role is _Role.OPENS:
            closers = [doubt for doubt in doubtful if doubt.role is _Role.MAY_CLOSE]
            if closers:
                closer = min(closers, key=lambda doubt: _looks_clipped(text, doubt.start))
                if not _looks_clipped(text, closer.start) or len(closers) == 1:
                    yield closer._replace(role=_Role.CLOSES)
        elif not inside and role is _Role.CLOSES:
            openers = [doubt for doubt in doubtful if doubt.role is _Role.MAY_OPEN]
            yield from (opener._replace(role=_Role.OPENS) for opener in openers[:1])
        if mark is not None:
            yield mark._replace(role=role)
        inside, doubtful = role is _Role.OPENS, []


def _looks_clipped(text: str, apostrophe: int) -> bool:
    word = re.split(r"\W", text[max(0, apostrophe - 12) : apostrophe].lower())[-1]
    return word in _CLIPPED or word.endswith(("in", "s"))


def _pair(text: str, paragraph: Span, marks: list[_Mark]) -> list[Marked]:
    partners: dict[int, int] = {}
    waiting: list[int] = []
    for number, mark in enumerate(marks):
        if mark.role is _Role.OPENS:
            waiting.append(number)
        elif waiting:
            partners[waiting.pop()] = number
    found: list[Marked] = []
    number, read = 0, paragraph.start
    while number < len(marks):
        mark = marks[number]
        if mark.role is _Role.CLOSES:
            if found and not opens_with_tag(text, read):  # The mark before closed an inner quotation.
                found[-1] = Marked(Span(found[-1].span.start, mark.start), found[-1].opened)
            else:
                found.append(Marked(Span(read, mark.start), opened=False))
        elif number in partners:
            number = partners[number]
            found.append(Marked(Span(mark.end, marks[number].start)))
        elif number + 1 < len(marks) and (
            paragraph.end - mark.end > _LONGEST_UNCLOSED
            or _ends_with_tag(text, mark.end, marks[number + 1].start)
        ):
            found.append(Marked(Span(mark.end, marks[number + 1].start), closed=False))
        elif number + 1 in partners and _ends_speech(text, paragraph, marks[partners[number + 1]]):
            number = partners[number + 1]  # The mark between was a stray one.
            found.append(Marked(Span(mark.end, marks[number].start)))
        else:
            return [*found, Marked(Span(mark.end, paragraph.end), closed=False)]
        read = marks[number].end
        number += 1
    return found


def _ends_speech(text: str, paragraph: Span, mark: _Mark) -> bool:
    return mark.end == paragraph.end or opens_with_tag(text, mark.end)


def _ends_with_tag(text: str, start: int, end: int) -> bool:
    """Whether a speech lost its closing mark before a tag, and the next mark opens another part."""
    pauses = re.compile(r"[,!?]").finditer(text, max(start, end - 80), end)
    return any(opens_with_tag(text, pause.end()) for pause in pauses)

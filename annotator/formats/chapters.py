"""Finds a text's chapters by their headings, and cuts what is too long to show at once into sections."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from annotator.formats.numerals import NUMERAL, numeral_value
from annotator.scheme import Chapter, Span
from annotator.scheme.paragraphs import find_paragraphs

LONGEST_CHAPTER = 80_000
_SECTION = 30_000
_SHORTEST_BODY = 200  # A heading with less under it is an entry of a table of contents, or heads a volume.
_TITLE = 120

_CHAPTER = "chapter|chap\\.|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|глава|letter|stave|canto"
_DIVISION = "volume|vol\\.|book|part|phase|livre|partie|tome|buch|teil|libro|parte|часть"
_UNNUMBERED = "prologue|epilogue|preface|introduction|conclusion|postscript|afterword|foreword|prelude|finale"
_HEADING = re.compile(
    rf"""^[^\S\n]*+[#*_=\[\ufeff]*+[ ]?(?:
        (?:(?P<chapter>{_CHAPTER})|(?P<division>{_DIVISION}))[^\S\n]*+\n?[^\S\n]*+(?:the[ ])?(?P<after>{NUMERAL})
      | (?:the[ ])?(?P<before>{NUMERAL})[ ](?:(?P<chapter2>{_CHAPTER})|(?P<division2>{_DIVISION}))
      | (?P<bare>{NUMERAL})
      | (?:the[ ])?(?P<unnumbered>{_UNNUMBERED})
    )(?![^\W_]|['’,])(?P<rest>[^\n]{{0,250}}+)$""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_NEXT_LINES = re.compile(r"\n\s{0,200}+((?:[^\n]{1,120}+\n){1,4}?)[^\S\n]*+\n")


@dataclass(frozen=True)
class _Heading:
    span: Span
    kind: str  # chapter, division, unnumbered, or the style of a bare numeral.
    number: int
    title: str


def find_chapters(text: str, marked: Sequence[Chapter] = ()) -> tuple[Chapter, ...]:
    """`marked` are headings that the file's own markup gives. They serve if the text shows too few."""
    headings = _without_contents(_select(list(_candidates(text))), text)
    if len(marked) > 2 * len(headings):
        headings = [_Heading(each.span, "chapter", 0, each.title) for each in marked]
    return cover(text, _starts(headings, text))


def cover(text: str, starts: Sequence[tuple[int, str]]) -> tuple[Chapter, ...]:
    """Chapters without gaps, from where each begins and its title."""
    starts = list(starts)
    if (
        starts
        and len(text[: starts[0][0]].strip()) < _SHORTEST_BODY
        and not _has_speech(text[: starts[0][0]])
    ):
        starts[0] = (0, starts[0][1])
    else:
        starts.insert(0, (0, "Front matter" if starts else ""))
    ends = [*(start for start, _ in starts[1:]), len(text)]
    whole = (Chapter(title, Span(start, end)) for (start, title), end in zip(starts, ends, strict=True))
    return tuple(section for chapter in whole for section in _sections(chapter, text))


def _has_speech(text: str) -> bool:
    return any(mark in text for mark in '"“«')


def _candidates(text: str) -> Iterator[_Heading]:
    for match in _HEADING.finditer(text):
        rest = match["rest"].strip(" \t\r*_=]#")
        numeral = match["after"] or match["before"] or match["bare"] or ""
        above = text[max(match.start() - 100, 0) : match.start()].rpartition("\n")[0].rpartition("\n")[2]
        apart = not above.strip()
        named = rest.lstrip(".:-–— \t")
        if named and (named[0].islower() or (rest == named and not named.isupper() and not match["after"])):
            continue  # "Part two was lost", "I Went", "Introduction Of".
        if not apart and (match[0].lstrip()[0].islower() or _runs_on(above, match)):
            continue
        if match["bare"]:
            beneath = text[match.end() + 1 : match.end() + 100].partition("\n")[0]
            if any(
                (line := _HEADING.fullmatch(each)) and line["bare"] and not line["rest"].strip(". ")
                for each in (above, beneath)
            ):
                continue  # A column of numerals is a table.
            if numeral.islower() or (named and not (numeral.isdigit() or re.fullmatch("[IVXLC]+", numeral))):
                continue
            style = (
                "arabic" if numeral.isdigit() else "roman" if re.fullmatch("[IVXLC]+", numeral) else "word"
            )
            kind = f"{style} titled" if named else style
        elif match["unnumbered"]:
            kind = "unnumbered"
        else:
            kind = "chapter" if match["chapter"] or match["chapter2"] else "division"
        title, end = match[0], match.end()
        below = _NEXT_LINES.match(text, end)
        if below and _is_title(below[1]) and (not named or (text[end + 1] != "\n" and named.isupper())):
            title = f"{title.strip().rstrip('.:')}{' ' if named else '. '}{below[1]}"
        title = " ".join(re.sub(r"[_#*=\[\]\ufeff]", "", title).split()).rstrip(".")
        title = title if len(title) <= _TITLE else title[: _TITLE - 1].rstrip() + "…"
        yield _Heading(Span(match.start(), end), kind, numeral_value(numeral), title)


def _runs_on(above: str, match: re.Match[str]) -> bool:
    """Whether a line that looks like a heading only continues the sentence above it."""
    return above.rstrip()[-1].islower() and not _HEADING.match(above) and match[0].rstrip().endswith(".")


def _is_title(lines: str) -> bool:
    words = lines.split()
    if not words or _HEADING.fullmatch(lines.strip()) or lines.lstrip().lower().startswith("[illustration"):
        return False
    if lines.isupper():
        return True
    capitals = sum(word[0].isupper() for word in words if len(word) > 3)
    unfinished = lines.rstrip()[-1].isalnum()
    mostly_capitals = capitals > 0.7 * sum(len(word) > 3 for word in words)
    return len(lines.strip()) < 70 and words[0][0].isupper() and (unfinished or mostly_capitals)


def _select(candidates: list[_Heading]) -> list[_Heading]:
    """Bare numerals are chapters only if they count upwards, and no line says "Chapter"."""
    by_kind = defaultdict(list)
    for heading in candidates:
        by_kind[heading.kind].append(heading)
    chapters = by_kind.pop("chapter", [])
    others = by_kind.pop("division", []) + by_kind.pop("unnumbered", [])
    counting = max(map(_counting_up, by_kind.values()), key=_spread, default=[])
    if _spread(counting) > 4 * _spread(chapters) and _spread(chapters) < 3:
        chapters = counting
    return sorted(chapters + others, key=lambda heading: heading.span)


def _spread(headings: list[_Heading]) -> int:
    """How many of the headings have room for a chapter before them."""
    return sum(after.span.start - before.span.end > _SHORTEST_BODY for before, after in pairwise(headings))


def _counting_up(headings: list[_Heading]) -> list[_Heading]:
    kept: list[_Heading] = []
    for at, heading in enumerate(headings):
        follows = bool(kept) and 0 < heading.number - kept[-1].number <= 2
        leads = [each.number for each in headings[at + 1 : at + 2]] == [heading.number + 1]
        if follows or leads:
            kept.append(heading)
    return kept


def _without_contents(headings: list[_Heading], text: str) -> list[_Heading]:
    """Drop a table of contents: a run of headings with next to nothing under them, which come again later."""
    last = {(heading.kind, heading.number): at for at, heading in enumerate(headings)}
    ends = [*(heading.span.start for heading in headings[1:]), len(text)]
    thin = [
        _is_thin(text[h.span.end : min(end, h.span.end + 2000)])
        for h, end in zip(headings, ends, strict=False)
    ]
    listed: set[int] = set()
    start = 0
    for at, heading in enumerate(headings):
        # The table's last entry has the front matter under it, unless the first chapter follows at once.
        first = next((h for h in headings[start : min(at, start + 4)] if h.kind == heading.kind), None)
        again = (
            first and first.number == heading.number and first.title[:9].lower() == heading.title[:9].lower()
        )
        restarts = bool(again) and heading.kind != "unnumbered" and _opens_the_text(at, thin)
        if thin[at] and not restarts and at < len(headings) - 1:
            continue
        run = range(start, at if restarts else at + 1)
        entries = [each for each in run if headings[each].kind not in ("division", "unnumbered")] or list(run)
        repeated = sum(last[headings[each].kind, headings[each].number] > run[-1] for each in entries)
        if len(entries) > 1 and (
            repeated > len(entries) / 2 or (len(entries) > 5 and sum(thin) < len(thin) - 1)
        ):
            listed.update(run)
        start = at if restarts and thin[at] else at + 1
    return [heading for at, heading in enumerate(headings) if at not in listed]


def _is_thin(body: str) -> bool:
    return len(" ".join(body.split())) < _SHORTEST_BODY


def _opens_the_text(at: int, thin: list[bool]) -> bool:
    return not all(thin[at : at + 3]) or at + 3 >= len(thin)


def _starts(headings: list[_Heading], text: str) -> list[tuple[int, str]]:
    """A volume's heading joins its first chapter, and lends its name where chapter numbers repeat."""
    numbers = [h.number for h in headings if h.kind not in ("division", "unnumbered") and h.number]
    repeats = len(set(numbers)) < len(numbers)
    starts: list[tuple[int, str]] = []
    division, pending = "", None
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if heading.kind == "division":
            division = re.split(r"[.:—–]|--", heading.title.replace("ol.", "ol"))[0].strip()
            if following and _is_thin(text[heading.span.end : following.span.start]):
                pending = heading.span.start if pending is None else pending
                continue
        elif heading.kind != "unnumbered" and repeats and division:
            heading = replace(heading, title=f"{division}, {heading.title}")
        starts.append((heading.span.start if pending is None else pending, heading.title))
        pending = None
    return starts


def _sections(chapter: Chapter, text: str) -> list[Chapter]:
    start, end = chapter.span
    if end - start <= LONGEST_CHAPTER:
        return [Chapter(chapter.title or "Text", chapter.span)]
    count = round((end - start) / _SECTION)
    openings = [
        text.rfind("\n", max(at - 80, 0), at) + 1 or at for at, _ in find_paragraphs(text, chapter.span)
    ]
    cuts = [start, *(_cut(text, start + (end - start) * n // count, openings) for n in range(1, count)), end]
    return [
        Chapter(f"{chapter.title} ({n} of {count})" if chapter.title else f"Section {n}", Span(*span))
        for n, span in enumerate(pairwise(cuts), 1)
    ]


def _cut(text: str, near: int, openings: list[int]) -> int:
    """A paragraph's start if one is near; else a sentence's, else a word's."""
    reach = _SECTION // 3
    at = bisect_left(openings, near)
    close = [opening for opening in openings[max(at - 1, 0) : at + 1] if abs(opening - near) < reach]
    if close:
        return min(close, key=lambda opening: abs(opening - near))
    for pattern in (r"[.!?][\"”’»]\s+(?=[\"“‘«A-Z])", r"[.!?。]\s+", r"\s+"):
        if match := re.compile(pattern).search(text, near, near + reach):
            return match.end()
    return near

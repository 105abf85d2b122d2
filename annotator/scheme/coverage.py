"""Which chapters a set of annotations covers."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from annotator.scheme.novels import Book, Chapter

# A paragraph that opens with a short speech. A letter's marks do not close so soon.
_TURN = re.compile(r"""(?:\n\s*\n|[.!?"”’»]\n)\s*(?:["“‘'«„][^"“”]{1,200}?[,.!?]\s?["”’'»“]|—\s?\w)""")
_STRAY_SHARE = (
    0.01  # So few turns for each annotated quotation may be speech that the annotators did not count.
)


def chapter_at(chapters: Sequence[Chapter], offset: int) -> int:
    return max(0, bisect_right(chapters, offset, key=lambda chapter: chapter.span.start) - 1)


def covered_chapters(book: Book) -> list[int]:
    """Those that the file names. Few formats can, so otherwise all but unannotated runs with dialogue."""
    if isinstance(book.covered, tuple):
        return list(book.covered)
    quotations = book.annotations.quotations if book.annotations else ()
    annotated = {chapter_at(book.chapters, part.start) for q in quotations for part in q.parts}
    if not annotated:
        return []
    covered = []
    for is_annotated, run in groupby(range(len(book.chapters)), annotated.__contains__):
        indexes = list(run)
        start, end = book.chapters[indexes[0]].span.start, book.chapters[indexes[-1]].span.end
        if is_annotated or len(_TURN.findall(book.text, start, end)) <= _STRAY_SHARE * len(quotations):
            covered += indexes
    return covered

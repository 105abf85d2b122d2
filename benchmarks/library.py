"""Annotated novels of several sizes, for the benchmarks to load."""

from msgspec.structs import replace

from annotator import formats
from annotator.scheme import Annotations, Book, Chapter, Quotation, Span
from benchmarks.installation import SHARED


def corpus_novel(name: str) -> Book:
    return formats.read(SHARED / "data" / "pdnc" / "data" / name).book


def gold_of(book: Book) -> Annotations:
    return book.annotations or Annotations()


def repeated(book: Book, times: int) -> Book:
    """The book that many times over, annotations and all."""
    shifts = [copy * len(book.text) for copy in range(times)]

    def moved(span: Span, by: int) -> Span:
        return Span(span.start + by, span.end + by)

    def copied(quotation: Quotation, by: int) -> Quotation:
        return replace(
            quotation,
            id=f"{quotation.id}-{by}",
            parts=tuple(moved(part, by) for part in quotation.parts),
            referring_expression=tuple(moved(piece, by) for piece in quotation.referring_expression),
            mentions=tuple(replace(mention, span=moved(mention.span, by)) for mention in quotation.mentions),
        )

    quotations = tuple(copied(quotation, by) for by in shifts for quotation in gold_of(book).quotations)
    return replace(
        book,
        title=f"{book.title} x{times}",
        text=book.text * times,
        chapters=tuple(
            Chapter(chapter.title, moved(chapter.span, by)) for by in shifts for chapter in book.chapters
        ),
        annotations=replace(gold_of(book), quotations=quotations),
    )


def second_opinion(gold: Annotations, first: int = 0) -> Annotations:
    """The same, but with speaker and addressee swapped in every seventh quotation, from the `first`."""
    quotations = (
        replace(q, speaker=q.addressees[0], addressees=(q.speaker,))
        if at % 7 == first % 7 and q.addressees and q.speaker
        else q
        for at, q in enumerate(gold.quotations)
    )
    return replace(gold, quotations=tuple(quotations))

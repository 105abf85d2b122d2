"""The last step of the readers of typeset novels: HTML, EPUB and DOCX."""

from msgspec.structs import replace

from annotator.formats import gutenberg
from annotator.formats.chapters import find_chapters
from annotator.formats.prose import Prose
from annotator.formats.report import Report
from annotator.scheme import Book, Chapter, InputError, Span


def as_book(name: str, prose: Prose, facts: Book, report: Report) -> Book:
    """`facts` holds what the file says of its title, author and language."""
    whole = prose.text + "\n"
    book = gutenberg.unwrap(replace(facts, text=whole, language=facts.language.split("-")[0].lower()), report)
    if not book.text.strip():
        raise InputError(f"{name}: there is no text in it.")
    shift = whole.find(book.text.rstrip())
    headings = [
        Chapter(heading.title, Span(heading.span.start - shift, heading.span.end - shift))
        for heading in prose.headings
        if shift <= heading.span.start and heading.span.end <= shift + len(book.text)
    ]
    return replace(book, chapters=find_chapters(book.text, headings))

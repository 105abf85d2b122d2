"""Finds quotations by speaker, addressee, mention and words. People are given by name, to serve many novels."""

from collections.abc import Iterator

from msgspec import Struct

from annotator.analysis.statistics import chapter_of
from annotator.scheme import Annotations, Book


class Search(Struct, frozen=True):
    speaker: str = ""
    addressee: str = ""
    mention: str = ""
    words: str = ""
    type: str = ""
    chapter: int | None = None


class Line(Struct, frozen=True):
    chapter: str
    start: int
    speaker: str
    addressees: list[str]
    type: str
    words: str


def _plain(words: str) -> str:
    return " ".join(words.casefold().replace("’", "'").split())


def concordance(book: Book, search: Search) -> Iterator[Line]:
    annotations = (book.annotations or Annotations()).merged()
    names = {character.id: character.name for character in annotations.characters}
    speakers, addressees, mentioned = (
        {c.id for c in annotations.characters if _plain(name) == _plain(c.name)}
        or {c.id for c in annotations.characters if _plain(name) in map(_plain, c.aliases)}
        for name in (search.speaker, search.addressee, search.mention)
    )
    wanted = _plain(search.words)
    for quotation in annotations.quotations:
        if (
            (search.speaker and quotation.speaker not in speakers)
            or (search.addressee and addressees.isdisjoint(quotation.addressees))
            or (search.mention and all(mentioned.isdisjoint(m.referents) for m in quotation.mentions))
            or (search.type and quotation.type != search.type)
        ):
            continue
        chapter, words = (
            chapter_of(book, quotation),
            " ".join(" ".join(p.of(book.text) for p in quotation.parts).split()),
        )
        if search.chapter in (None, chapter) and wanted in _plain(words):
            heard = [names[who] for who in quotation.addressees]
            speaker = names.get(quotation.speaker or "", "")
            yield Line(
                book.chapters[chapter].title,
                quotation.span.start,
                speaker,
                heard,
                quotation.type or "",
                words,
            )

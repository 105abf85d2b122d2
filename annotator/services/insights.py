"""Statistics and a concordance of the gold, or another layer, of one novel or a project."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from annotator.analysis.concordance import Line, Search, concordance
from annotator.analysis.statistics import Counts, Speech, counts, graphml, speech
from annotator.formats.tables import Cell, Rows, write_csv
from annotator.models import Novel, User
from annotator.scheme import InputError
from annotator.services.sources import Source, choose, sources_of

PAGE = 100


class NovelCounts(Struct, frozen=True):
    novel: int
    counts: Counts
    left_out: int  # Open disputes and unfinished quotations.
    covered: int  # The chapters that the counts are of.
    chapters: int


class Insights(Struct, frozen=True):
    novels: list[NovelCounts]
    speech: Speech | None  # Given for a single novel.


class Hit(Struct, frozen=True):
    title: str
    url: str
    line: Line


class Hits(Struct, frozen=True):
    total: int
    hits: list[Hit]


def chosen_sources(novels: Iterable[Novel], user: User, layer: str = "") -> list[Source]:
    """By default, the first that the user may see: gold, or else someone's work, or else the draft."""
    sources = sources_of(novels, user)
    if not sources:
        raise InputError("There are no annotations that you may see yet.")
    return choose(sources, layer or sources[0].group)


def insights(sources: Sequence[Source]) -> Insights:
    found, spoken = [], None
    for source in sources:
        work = source.read()
        book, left_out = source.novel.as_book(work.annotations), work.open_disputes + work.unfinished
        own = counts(book, work.chapters)
        found.append(NovelCounts(source.novel.pk, own, left_out, len(work.chapters), len(book.chapters)))
        spoken = speech(book) if len(sources) == 1 else None
    return Insights(found, spoken)


def _hits(sources: Sequence[Source], search: Search) -> Iterator[Hit]:
    for source in sources:
        link = source.linker()
        for line in concordance(source.novel.as_book(source.read().annotations), search):
            yield Hit(source.novel.title, link(line.start), line)


def find(sources: Sequence[Source], search: Search, skip: int = 0) -> Hits:
    hits = list(_hits(sources, search))
    return Hits(len(hits), hits[skip : skip + PAGE])


FILES = ("counts.csv", "characters.csv", "chapters.csv", "network.csv", "network.graphml", "concordance.csv")


def table_file(sources: Sequence[Source], name: str, search: Search) -> bytes:
    if name == "concordance.csv":
        lines = (
            (
                h.title,
                h.line.chapter,
                h.line.start,
                h.line.speaker,
                "; ".join(h.line.addressees),
                h.line.type,
                h.line.words,
            )
            for h in _hits(sources, search)
        )
        return write_csv(
            [("Novel", "Chapter", "Start", "Speaker", "Addressees", "Type", "Quotation"), *lines]
        )
    found = insights(sources)
    if name == "counts.csv":
        every = [(novel.counts, novel.covered, novel.chapters) for novel in found.novels]
        rows: list[list[Cell]] = [
            [c.title, c.author, *c.row().values(), c.dialogue, covered, total] for c, covered, total in every
        ]
        header = ["Novel", "Author", *every[0][0].row(), "Dialogue", "Chapters covered", "Chapters"]
        return write_csv([header, *rows])
    if (spoken := found.speech) is None:
        raise InputError("This table is for one novel at a time.")
    names = {character.id: character.name for character in spoken.characters}
    tables: dict[str, Rows] = {
        "characters.csv": [
            ("Character", "Category", "Quotations", "Words"),
            *((c.name, c.category, c.quotations, c.words) for c in spoken.characters),
        ],
        "chapters.csv": [
            ("Chapter", "Speaker", "Quotations"),
            *((spoken.chapters[p.chapter], names[p.speaker], p.quotations) for p in spoken.presences),
        ],
        "network.csv": [
            ("Speaker", "Addressee", "Quotations"),
            *((names[t.speaker], names[t.addressee], t.quotations) for t in spoken.ties),
        ],
    }
    return write_csv(tables[name]) if name in tables else graphml(spoken)

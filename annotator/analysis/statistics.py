"""What a finished annotation shows: the PDNC paper's counts, and who speaks how much, where and to whom."""

from collections import Counter
from collections.abc import Collection
from typing import get_args
from xml.sax.saxutils import escape

from msgspec import Struct

from annotator.formats.markup import fit_for_xml
from annotator.formats.pdnc import Category, categories
from annotator.scheme import Annotations, Book, CharacterId, Quotation, QuotationType
from annotator.scheme.coverage import chapter_at


class Counts(Struct, frozen=True):
    title: str
    author: str
    words: int
    parts: int  # What the paper's Table 2 calls quotations.
    quotations: int
    characters: int
    mentions: int
    types: dict[str, int]
    dialogue: float  # The share of the words that are spoken.

    def row(self) -> dict[str, int]:
        names = ("words", "parts", "quotations", "characters", "mentions")
        return {name.capitalize(): getattr(self, name) for name in names} | self.types


class Speaker(Struct, frozen=True):
    id: CharacterId
    name: str
    category: Category
    quotations: int
    words: int


class Tie(Struct, frozen=True):
    speaker: CharacterId
    addressee: CharacterId
    quotations: int


class Presence(Struct, frozen=True):
    speaker: CharacterId
    chapter: int
    quotations: int


class Speech(Struct, frozen=True):
    characters: list[Speaker]  # Those who say most come first.
    chapters: list[str]
    presences: list[Presence]
    ties: list[Tie]


def spoken_words(text: str, quotation: Quotation) -> int:
    return sum(len(part.of(text).split()) for part in quotation.parts)


def chapter_of(book: Book, quotation: Quotation) -> int:
    return chapter_at(book.chapters, quotation.parts[0].start)


def counts(book: Book, chapters: Collection[int] | None = None) -> Counts:
    """The words are those of the `chapters` that the annotations cover, by default all."""
    annotations = (book.annotations or Annotations()).merged()
    texts = [book.text] if chapters is None else (book.chapters[at].span.of(book.text) for at in chapters)
    quotations, words = annotations.quotations, sum(len(text.split()) for text in texts)
    types = Counter(quotation.type for quotation in quotations)
    return Counts(
        book.title,
        book.author,
        words,
        sum(len(quotation.parts) for quotation in quotations),
        len(quotations),
        len(annotations.characters),
        sum(len(quotation.mentions) for quotation in quotations),
        {kind: types[kind] for kind in get_args(QuotationType)},
        round(min(1, sum(spoken_words(book.text, quotation) for quotation in quotations) / max(words, 1)), 4),
    )


def speech(book: Book) -> Speech:
    annotations = (book.annotations or Annotations()).merged()
    spoken = [(quotation.speaker, quotation) for quotation in annotations.quotations if quotation.speaker]
    turns, category = Counter(who for who, _ in spoken), categories(annotations)
    words: Counter[CharacterId] = Counter()
    for who, quotation in spoken:
        words[who] += spoken_words(book.text, quotation)
    speakers = (
        Speaker(c.id, c.name, category[c.id], turns[c.id], words[c.id]) for c in annotations.characters
    )
    presences = Counter((who, chapter_of(book, quotation)) for who, quotation in spoken)
    ties = Counter((who, addressee) for who, quotation in spoken for addressee in quotation.addressees)
    return Speech(
        sorted(speakers, key=lambda speaker: -speaker.words),
        [chapter.title for chapter in book.chapters],
        [Presence(*key, count) for key, count in presences.items()],
        [Tie(*key, count) for key, count in ties.most_common()],
    )


def graphml(found: Speech) -> bytes:
    """The network of who speaks to whom, weighted by quotations."""
    numbers = {character.id: number for number, character in enumerate(found.characters)}
    keys = (
        ("label", "node", "string"),
        ("category", "node", "string"),
        ("words", "node", "int"),
        ("weight", "edge", "int"),
    )
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
            for name, owner, kind in keys
        ),
        '<graph edgedefault="directed">',
        *(
            f'<node id="n{numbers[c.id]}"><data key="label">{escape(fit_for_xml(c.name))}</data>'
            f'<data key="category">{c.category}</data><data key="words">{c.words}</data></node>'
            for c in found.characters
        ),
        *(
            f'<edge source="n{numbers[t.speaker]}" target="n{numbers[t.addressee]}">'
            f'<data key="weight">{t.quotations}</data></edge>'
            for t in found.ties
        ),
        "</graph></graphml>\n",
    ]
    return "\n".join(lines).encode()

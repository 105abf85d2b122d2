"""Every format that Quoth reads or writes. Pages, API and commands all come through here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from annotator.formats import (
    booknlp,
    brat,
    character_list,
    epub,
    html,
    litbank,
    page,
    pdnc,
    pdnc_tool,
    plain_text,
    quoteli,
    quoth_json,
    rows,
    tei,
    tei_writer,
    word,
)
from annotator.formats.files import File, Pile
from annotator.formats.report import Report, Role
from annotator.scheme import Book, InputError

Files = dict[str, bytes]


@dataclass(frozen=True)
class Reader:
    label: str
    recognises: Callable[[File], bool]  # True for the one file that stands for a novel; it takes the rest.
    read: Callable[[File, Pile, Report], Book]
    role: Role | None = None  # What its answers usually are. A format of bare text has none.


@dataclass(frozen=True)
class Writer:
    label: str
    description: str
    write: Callable[[Book], Files]
    write_corpus: Callable[[Mapping[str, Book]], Files] | None = None  # By default, a folder for each book.


# In the order in which they are tried: formats of several files take their text before plain text can.
READERS = {
    "pdnc": Reader("PDNC", pdnc.recognises, pdnc.read, "gold"),
    "pdnc-tool": Reader("the original PDNC tool", pdnc_tool.recognises, pdnc_tool.read, "annotator"),
    "quoth": Reader("Quoth’s JSON", quoth_json.recognises, quoth_json.read, "annotator"),
    "booknlp": Reader("BookNLP", booknlp.recognises, booknlp.read, "draft"),
    "litbank": Reader("LitBank", litbank.recognises, litbank.read, "gold"),
    "quoteli": Reader("QuoteLi", quoteli.recognises, quoteli.read, "gold"),
    "tei": Reader("TEI", tei.recognises, tei.read, "gold"),
    "epub": Reader("EPUB", epub.recognises, epub.read),
    "docx": Reader("Word", word.recognises, word.read),
    "html": Reader("HTML", html.recognises, html.read),
    "characters": Reader("character list", character_list.recognises, character_list.read, "characters"),
    "text": Reader("plain text", plain_text.recognises, plain_text.read),
}
WRITERS = {
    "pdnc": Writer("PDNC", "The corpus’s text and two tables.", pdnc.write, pdnc.write_corpus),
    "json": Writer("Quoth JSON", "Everything, with provenance. It imports again.", quoth_json.write),
    "jsonl": Writer(
        "JSON Lines",
        "One quotation a row, for pandas and datasets.",
        rows.write_lines,
        rows.write_corpus_lines,
    ),
    "tei": Writer("TEI P5", "With said and listPerson.", tei_writer.write),
    "brat": Writer("brat", "Standoff, with its configuration.", brat.write),
    "xlsx": Writer("Excel", "For reading and filtering.", rows.write_workbook),
    "html": Writer("Web page", "The highlighted novel, in one file.", page.write),
}


def write(book: Book, format: str = "pdnc") -> Files:
    """The files, by name, that hold the book and whatever quotations it has."""
    return _writer(format).write(book)


def write_corpus(books: Mapping[str, Book], format: str = "pdnc") -> Files:
    """The same for several books, each under its folder's name."""
    writer = _writer(format)
    if writer.write_corpus:
        return writer.write_corpus(books)
    return {
        f"{folder}/{name}": data
        for folder, book in books.items()
        for name, data in writer.write(book).items()
    }


def _writer(format: str) -> Writer:
    if format not in WRITERS:
        raise InputError(f"There is no format “{format}”. Choose one of {', '.join(WRITERS)}.")
    return WRITERS[format]

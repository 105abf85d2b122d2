"""Every format that Quoth reads or writes. Pages, API and commands all come through here."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from annotator.formats import character_list, limits, pdnc, pdnc_tool, plain_text
from annotator.formats.chapters import find_chapters
from annotator.formats.files import File, Pile, load, unpack
from annotator.formats.report import Reading, Report, counted
from annotator.scheme import Book, InputError


@dataclass(frozen=True)
class Reader:
    label: str
    recognises: Callable[[File], bool]  # True for the one file that stands for a novel; it takes the rest.
    read: Callable[[File, Pile, Report], Book]


@dataclass(frozen=True)
class Writer:
    label: str
    description: str
    write: Callable[[Book], dict[str, bytes]]


# In the order in which they are tried: formats of several files take their text before plain text can.
READERS = {
    "pdnc": Reader("PDNC", pdnc.recognises, pdnc.read),
    "pdnc-tool": Reader("the original PDNC tool", pdnc_tool.recognises, pdnc_tool.read),
    "characters": Reader("character list", character_list.recognises, character_list.read),
    "text": Reader("plain text", plain_text.recognises, plain_text.read),
}
WRITERS = {
    "pdnc": Writer("PDNC", "The corpus's three files.", pdnc.write),
}


def read_files(files: Iterable[File]) -> Iterator[Reading]:
    """Each novel among the files, one at a time. Zips are opened."""
    pile = Pile(unpack(files))
    for name, reader in READERS.items():
        for file in filter(reader.recognises, pile.left()):
            if file.is_called("-index.csv"):
                continue
            report = Report()
            book = reader.read(pile.take(file), pile, report)
            stem = file.path.parent.name if name == "pdnc" else file.path.stem
            yield _finished(Reading(book, stem, name, report))


def read_all(path: Path) -> Iterator[Reading]:
    """Each novel in a file, a folder or a zip."""
    return read_files(load(path))


def read(path: Path) -> Reading:
    """The one novel in a file, a folder or a zip."""
    readings = read_all(path)
    first = next(readings, None)
    if first is None or next(readings, None):
        raise InputError(f"{path}: expected one novel.")
    return first


def write(book: Book, format: str = "pdnc") -> dict[str, bytes]:
    """The files, by name, that hold the book and whatever quotations it has."""
    if format not in WRITERS:
        raise InputError(f"There is no format “{format}”. Choose one of {', '.join(WRITERS)}.")
    return WRITERS[format].write(book)


def _finished(reading: Reading) -> Reading:
    book = reading.book
    limits.check_text_length(reading.name, len(book.text))
    title = book.title or re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-_]+", " ", reading.name)
    reading.book = book = replace(
        book,
        title=title,
        language=book.language or plain_text.guess_language(book.text),
        chapters=book.chapters or find_chapters(book.text),
    )
    reading.report.read.insert(0, counted(len(book.chapters), "chapter"))
    return reading

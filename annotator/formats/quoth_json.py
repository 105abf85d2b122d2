"""Quoth's own JSON: everything about one novel and one layer, with provenance."""

from itertools import pairwise

import msgspec

from annotator.formats.files import File, Pile
from annotator.formats.json_files import read_json
from annotator.formats.report import Report
from annotator.scheme import Annotations, Book, InputError
from annotator.scheme.validity import check_apart, check_character, check_quotation

VERSION = 1


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


class _Document(msgspec.Struct):
    format: str
    version: int
    novel: Book


def recognises(file: File) -> bool:
    return file.suffix == ".json" and (file.is_loose or b'"quoth"' in file.data[:200])


def read(file: File, pile: Pile, report: Report) -> Book:
    header = read_json(file, _Header) if file.text().lstrip().startswith("{") else _Header()
    if header.format != "quoth":
        raise InputError(
            f"{file.name}: this is not Quoth’s JSON. For the original tool, give its whole folder."
        )
    if header.version != VERSION:
        raise InputError(
            f"{file.name}: it has version {header.version} of the format. Upgrade Quoth to read it."
        )
    book = read_json(file, _Document).novel
    try:
        _check(book)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    return book


def _check(book: Book) -> None:
    if not book.text.strip():
        raise InputError("The text is empty.")
    edges = [0, *(edge for chapter in book.chapters for edge in chapter.span), len(book.text)]
    if book.chapters and (edges[::2] != edges[1::2] or edges != sorted(edges)):
        raise InputError("The chapters must cover the text in order, without gaps.")
    if isinstance(book.covered, tuple) and not set(book.covered) <= set(range(len(book.chapters))):
        raise InputError("“covered” names a chapter that the novel does not have.")
    annotations = book.annotations or Annotations()
    characters = {character.id: character for character in annotations.characters}
    for items in (annotations.characters, annotations.quotations):
        if len({item.id for item in items if 0 < len(item.id) <= 64}) < len(items):
            raise InputError("Each id must be different, and have 1 to 64 characters.")
    for character in annotations.characters:
        check_character(character, characters)
    for quotation in annotations.quotations:
        try:
            check_quotation(quotation, length=len(book.text), characters=characters)
        except InputError as error:
            raise InputError(f"quotation {quotation.id}: {error}") from error
    if any(one.parts > other.parts for one, other in pairwise(annotations.quotations)):
        raise InputError("The quotations must be in the order of the text.")
    check_apart(part for quotation in annotations.quotations for part in quotation.parts)


def write(book: Book) -> dict[str, bytes]:
    return {"novel.json": msgspec.json.encode(_Document("quoth", VERSION, book)) + b"\n"}

"""The annotated novels that a command is pointed at."""

from pathlib import Path

from annotator import formats
from annotator.management.progress import reading_bar
from annotator.scheme import Book, InputError


def annotated_novels(path: Path) -> dict[str, Book]:
    """By the name of each one's folder or file."""
    novels: dict[str, Book] = {}
    for reading in reading_bar(formats.read_all(path)):
        if reading.book.annotations and reading.book.annotations.quotations:
            novels[reading.name if reading.name not in novels else f"{reading.name}-{len(novels) + 1}"] = (
                reading.book
            )
    if not novels:
        raise InputError(f"{path} holds no annotated novel.")
    return novels

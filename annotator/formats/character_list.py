"""A character list: PDNC's character_info.csv, or a CSV or XLSX table as a person would keep it."""

import re

from annotator.formats import tables
from annotator.formats.cast import Cast
from annotator.formats.files import File, Pile
from annotator.formats.literals import is_missing, read_list
from annotator.formats.report import Report
from annotator.scheme import Annotations, Book, InputError

_COLUMNS = {
    "Main Name": ("Name", "Names", "Character", "Characters", "Character Name", "Full Name", "Person"),
    "Aliases": (
        *("Alias", "Alias(es)", "Other Names", "Other Name", "Also Known As", "AKA", "Also Called"),
        *("Nicknames", "Nickname", "Variants", "Alternative Names", "Alternate Names"),
    ),
    "Gender": ("Sex", "Gender (M/F)", "M/F"),
}


def recognises(file: File) -> bool:
    return file.suffix in tables.SUFFIXES


def read(file: File, pile: Pile, report: Report) -> Book:
    characters = read_cast(file, report).characters
    if not characters:
        raise InputError(f"{file.name}: there are no characters under the header.")
    return Book("", annotations=Annotations(characters))


def read_cast(file: File, report: Report, *, required: tuple[str, ...] = ("Main Name",)) -> Cast:
    cast = Cast(report, file.name)
    for row in tables.read_table(file, _COLUMNS, required, repeats="Aliases"):
        if not row["Main Name"]:
            raise row.error("the character has no name.")
        cast.enter(row["Main Name"], _aliases(row), row["Gender"])
    return cast


def _aliases(row: tables.Row) -> list[str]:
    cell = row["Aliases"]
    if is_missing(cell) or cell in ("-", "–", "—"):
        return []
    if cell.startswith(("[", "{", "set(")):
        return read_list(row, "Aliases", list[str], "['Tom', 'Mr. Hale']")
    # Commas divide aliases only where nothing else does: "Hale, the elder; Tom" is two.
    return re.split(r"[;|\r\n]" if re.search(r"[;|]", cell) else r"[,/\r\n]", cell)

"""PDNC's two index files. A book keeps its rows of both in `metadata`, by column."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from annotator.formats import tables
from annotator.formats.files import File, Pile
from annotator.scheme import Book

NOVEL_COLUMNS = (
    *("Novel Code", "Novel Title", "Narrative Person", "Narrator Gender (M/F/A/U)", "Author Code"),
    *("Translator Code", "Format of First Publication", "Format of Annotated Novel"),
    *("Year of First Publication", "Year of First English Translation"),
    "Original Book Publisher (first English publisher for translations)",
    *("City of First Publication", "Country of First Publication", "Genre", "Source", "Annotators"),
    "Folder Name",
)
AUTHOR_COLUMNS = (
    *("Author Code", "Surname(s)", "Given Name(s)", "Sex", "Date of Birth (YYYY-MM-DD)", "Country of Birth"),
    *("City/Town of Birth and state/province", "Date of Death (YYYY-MM-DD)", "Country of Death"),
    *("City/Town of Death", "Nationality/ies", "VIAF"),
)
# The author index lists translators too. A book keeps its translator's row under these keys.
TRANSLATOR_KEYS = ("Translator Code", *(f"Translator’s {column}" for column in AUTHOR_COLUMNS[1:]))

METADATA_KEYS = tuple(
    key for key in dict.fromkeys((*NOVEL_COLUMNS, *AUTHOR_COLUMNS, *TRANSLATOR_KEYS)) if key != "Novel Title"
)

Rows = dict[str, dict[str, str]]


class Index:
    """What the index files of an import say about its novels."""

    def __init__(self, pile: Pile) -> None:
        self._novels = _rows(pile, "novel", NOVEL_COLUMNS, "Folder Name")
        self._people = _rows(pile, "author", AUTHOR_COLUMNS, "Author Code")

    def describe(self, book: Book, folder: str) -> Book:
        if (row := self._novels.get(folder.casefold())) is None:
            return book
        author, translator = (
            self._people.get(row.get(code, "").casefold(), {}) for code in ("Author Code", "Translator Code")
        )
        keys = zip(TRANSLATOR_KEYS, AUTHOR_COLUMNS, strict=True)
        metadata = {key: translator[column] for key, column in keys if column in translator} | author | row
        name = f"{author.get('Given Name(s)', '')} {author.get('Surname(s)', '')}".strip()
        title = metadata.pop("Novel Title", "")
        return replace(book, title=title or book.title, author=name or book.author, metadata=metadata)


def _rows(pile: Pile, kind: str, columns: tuple[str, ...], key: str) -> Rows:
    def is_index(file: File) -> bool:
        return file.suffix in tables.SUFFIXES and bool(re.search(rf"{kind}.?index", file.path.name, re.I))

    return {
        row[key].casefold(): row.cells
        for file in filter(is_index, pile.left())
        for row in tables.read_table(pile.take(file), dict.fromkeys(columns, ()), [key])
    }


def write(books: Mapping[str, Book]) -> dict[str, bytes]:
    """The index files for books by folder name. Codes and names that the metadata lacks are made up."""
    novels: Rows = {}
    people: Rows = {}
    for folder, book in books.items():
        row = book.metadata | {"Novel Title": book.title, "Folder Name": folder}
        given, _, surname = book.author.rpartition(" ")
        names = {} if row.get("Surname(s)") else {"Surname(s)": surname, "Given Name(s)": given}
        author = {column: row.get(column, "") for column in AUTHOR_COLUMNS} | names
        translator = {c: row.get(key, "") for key, c in zip(TRANSLATOR_KEYS, AUTHOR_COLUMNS, strict=True)}
        row |= {"Author Code": _enter(people, author), "Translator Code": _enter(people, translator)}
        code = _free(row.get("Novel Code") or _code(re.sub(r"^(The|An?) ", "", book.title)), novels)
        novels[code] = row | {"Novel Code": code}
    return {
        "PDNC-Novel-Index.csv": _table(NOVEL_COLUMNS, novels),
        "PDNC-Author-Index.csv": _table(AUTHOR_COLUMNS, dict(sorted(people.items()))),
    }


def _enter(people: Rows, person: dict[str, str]) -> str:
    """List a person once, however many books they have, and return their code."""
    if not person["Surname(s)"]:
        return person["Author Code"]
    for code, known in people.items():
        same_name = all(known[column] == person[column] for column in ("Surname(s)", "Given Name(s)"))
        if same_name and person["Author Code"] in ("", code):
            known.update({column: value for column, value in person.items() if not known[column]})
            return code
    code = _free(person["Author Code"] or _code(person["Surname(s)"]), people)
    people[code] = person | {"Author Code": code}
    return code


def _code(name: str) -> str:
    return "".join(filter(str.isalnum, name))[:4].upper() or "X"


def _free(code: str, taken: Rows) -> str:
    options = (code, *(f"{code}{number}" for number in range(2, len(taken) + 2)))
    return next(option for option in options if option not in taken)


def _table(columns: tuple[str, ...], rows: Rows) -> bytes:
    return tables.write_csv([columns, *([row.get(c, "") for c in columns] for row in rows.values())])

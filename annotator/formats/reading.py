"""From whatever files were handed over to the novels in them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from annotator.formats import limits, pdnc
from annotator.formats.chapters import find_chapters
from annotator.formats.files import File, Pile, load, unpack
from annotator.formats.pdnc_index import Index
from annotator.formats.plain_text import guess_language
from annotator.formats.registry import READERS
from annotator.formats.report import Reading, Report, Role
from annotator.scheme import Annotations, Book, InputError
from annotator.scheme.wording import counted

_PDF = "Quoth does not read PDF. Open it in a word processor, check the text, and save it as DOCX or text."
_ADVICE = {
    ".pdf": _PDF,
    **dict.fromkeys(
        (".doc", ".odt", ".rtf", ".pages"), "Quoth does not read this format. Save it as DOCX or as text."
    ),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Quoth does not read this format. Save it as XLSX or CSV."),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "Quoth does not read Kindle books. Use the EPUB edition."),
    **dict.fromkeys((".rar", ".7z", ".tar", ".gz", ".tgz"), "Unpack it, or pack it again as a zip."),
    ".jsonl": "JSON Lines leaves out the novel’s text, so it cannot be imported. Use Quoth’s JSON.",
}
_ABOUT_A_FOLDER = re.compile(r"(read.?me|licen[cs]e|copying|left-out)(\.\w+)?", re.IGNORECASE)
_FIXED_NAMES = ("quotation_info", "novel_text", "novel", "container")  # Their folder names the novel.


def read_each(files: Iterable[File]) -> Iterator[Reading]:
    """Each novel or character list among the files, one at a time. Zips are opened."""
    pile = Pile(unpack(files))
    pdnc.check_folders(pile)
    for file in pile.files:
        if file.is_loose and (advice := _advice(file)):
            raise InputError(f"{file.name}: {advice}")
    index = Index(pile)
    corpora: set[str] = set()  # Folders and zips with annotations. Their other files are not novels.
    last, length = None, 0
    for format, reader in READERS.items():
        for file in filter(reader.recognises, pile.left()):
            stray = file.path.parts[0] in corpora and reader.role in (None, "characters")
            if not file.is_loose and (stray or _advice(file) or _ABOUT_A_FOLDER.fullmatch(file.path.name)):
                continue
            report = Report()
            book = reader.read(pile.take(file), pile, report)
            limits.check_text_length(file.name, len(book.text))
            if (length := length + len(book.text)) > limits.TOTAL_BYTES:
                raise InputError(f"{file.name}: the texts come to over {limits.TOTAL_BYTES // limits.MB} MB.")
            if book.annotations and book.annotations.quotations:
                corpora.add(file.path.parts[0])
            name = _name(file)
            book = _completed(index.describe(book, name), name)
            report.read.insert(0, f"{reader.label}: {_contents(book)}")
            folder = file.path.parent.name
            usual = "draft" if format == "pdnc" and pile.beside(file, pdnc.DRAFT_NOTICE) else reader.role
            yield (last := Reading(book, name, format, report, _role(book, usual), folder))
    if last is None:
        raise _nothing_found(pile)
    for file in pile.left():
        last.report.skip("files that are no part of a novel", file.name)


def read_files(files: Iterable[File]) -> Reading:
    """The one novel in some files."""
    novels = [reading for reading in read_each(files) if reading.book.text]
    if not novels:
        raise InputError("This is a character list. Name a novel.")
    if len(novels) > 1:
        names = ", ".join(reading.name for reading in novels[:3])
        raise InputError(f"There are {len(novels)} novels here, such as {names}. Name one.")
    return novels[0]


def read_all(path: Path) -> Iterator[Reading]:
    """Each novel in a file, a folder or a zip."""
    return read_each(load(path))


def read(path: Path) -> Reading:
    """The one novel in a file, a folder or a zip."""
    return read_files(load(path))


def _advice(file: File) -> str | None:
    return _PDF if file.data.startswith(b"%PDF-") else _ADVICE.get(file.suffix)


def _nothing_found(pile: Pile) -> InputError:
    if not pile.files:
        return InputError("There are no files to read.")
    file = next(filter(_advice, pile.files), pile.files[0])
    return InputError(f"{file.name}: {_advice(file) or 'this is not a novel in a format that Quoth reads.'}")


def _name(file: File) -> str:
    name = file.path.parent.stem if file.path.stem.lower() in _FIXED_NAMES else file.path.stem
    return re.sub(r"_quotes$|_brat$|\.txt$", "", name)


def _completed(book: Book, name: str) -> Book:
    if not book.text:
        return book
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[-_]+", " ", name).strip()
    return replace(
        book,
        title=book.title or words[:1].upper() + words[1:],
        language=book.language or guess_language(book.text),
        chapters=book.chapters or find_chapters(book.text),
    )


def _contents(book: Book) -> str:
    annotations = book.annotations or Annotations()
    counts = {
        "chapter": len(book.chapters),
        "character": len(annotations.characters),
        "quotation": len(annotations.quotations),
        "mention": sum(len(quotation.mentions) for quotation in annotations.quotations),
    }
    return ", ".join(counted(number, noun) for noun, number in counts.items() if number)


def _role(book: Book, usual: Role | None) -> Role | None:
    if book.annotations is None:
        return None
    quotations = book.annotations.quotations
    if any(quotation.provenance for quotation in quotations):
        return "gold"
    return "draft" if quotations and not any(quotation.confirmed for quotation in quotations) else usual

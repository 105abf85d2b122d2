"""A novel as a Word document (DOCX). Tracked changes are read as accepted."""

from annotator.formats.files import File, Pile, unzip
from annotator.formats.markup import Element, local_name, parse_xml, words_in
from annotator.formats.prose import Prose
from annotator.formats.report import Report
from annotator.formats.typeset import as_book
from annotator.scheme import Book, InputError

_SIGNS = {"tab": " ", "noBreakHyphen": "-"}
_UNREAD = ("del", "moveFrom", "Fallback", "txbxContent")


def recognises(file: File) -> bool:
    return file.suffix == ".docx"


def read(file: File, pile: Pile, report: Report) -> Book:
    contents = unzip(file)
    main = next((name for name in ("word/document.xml", "word/document2.xml") if name in contents), None)
    if main is None:
        raise InputError(f"{file.name}: this is not a Word document. Save it again as DOCX.")
    document, styles, about = (
        parse_xml(f"{file.name}/{name}", contents.get(name, b"<none/>"))
        for name in (main, "word/styles.xml", "docProps/core.xml")
    )
    # Word translates a style's id, but not its name.
    names = {_value(style, "styleId"): _value(style.find("name")).lower() for style in styles.iter("style")}
    for unread in list(document.iter(*_UNREAD)):
        unread.clear()
    prose, title = Prose(), words_in(about.find("title"))
    for paragraph in document.iter("p"):
        style = names.get(_value(paragraph.find("pPr/pStyle")), "")
        if style.startswith("toc"):
            continue
        prose.paragraph_break()
        mark = prose.mark()
        for piece in (piece for run in paragraph.iter("r") for piece in run):
            if piece.tag in ("br", "cr"):
                prose.line_break()
            else:
                prose.add(piece.text if piece.tag == "t" else _SIGNS.get(piece.tag))
        if style.startswith("heading"):
            prose.heading_since(mark)
        elif style == "title":
            title = " ".join("".join(piece.text or "" for piece in paragraph.iter("t")).split()) or title
    # The document's "creator" is whoever typed it, so the author is left for the lead to give.
    return as_book(file.name, prose, Book("", title, language=""), report)


def _value(element: Element | None, name: str = "val") -> str:
    attributes = () if element is None else element.attrib.items()
    return next((str(value) for key, value in attributes if local_name(key) == name), "")

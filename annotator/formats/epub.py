"""A novel as an EPUB, such as those of Project Gutenberg and Standard Ebooks."""

import posixpath
import re
from urllib.parse import unquote

from annotator.formats import html
from annotator.formats.files import File, Pile, unzip
from annotator.formats.markup import Element, parse_xml, words_in
from annotator.formats.prose import Prose
from annotator.formats.report import Report
from annotator.formats.typeset import as_book
from annotator.scheme import Book, InputError

_NOT_THE_NOVEL = re.compile(
    rb"""<(?:body|section)[^>]*epub:type=["'][^"']*\b"""
    rb"(?:titlepage|halftitlepage|imprint|colophon|copyright-page|toc|cover|endnotes|loi)\b"
)


def recognises(file: File) -> bool:
    return file.suffix == ".epub"


def read(file: File, pile: Pile, report: Report) -> Book:
    contents = unzip(file)

    def inner(name: str) -> bytes:
        if name not in contents:
            raise InputError(f"{file.name}: {name} is missing, so the EPUB is damaged.")
        return contents[name]

    def xml(name: str) -> Element:
        return parse_xml(f"{file.name}/{name}", inner(name))

    root = xml("META-INF/container.xml").find(".//rootfile")
    location = "" if root is None else root.get("full-path") or ""
    package = xml(location)
    items = {item.get("id"): item for item in package.iter("item")}
    prose = Prose()
    for key in dict.fromkeys(
        ref.get("idref") for ref in package.iter("itemref") if ref.get("linear") != "no"
    ):
        if key not in items or "html" not in (items[key].get("media-type") or "html"):
            continue
        href = items[key].get("href") or ""
        name = posixpath.normpath(posixpath.join(posixpath.dirname(location), unquote(href)))
        if href.encode() in contents.get("META-INF/encryption.xml", b""):
            raise InputError(f"{file.name}: the book is locked with DRM. Use an edition without it.")
        if _NOT_THE_NOVEL.search(inner(name)[:5000]) or "nav" in (items[key].get("properties") or "").split():
            report.skip("pages that are not the novel", posixpath.basename(name))
        elif inner(name).strip():
            html.add_page(File(f"{file.name}/{name}", inner(name)), prose)
    facts = (words_in(package.find(f".//{field}")) for field in ("title", "creator", "language"))
    return as_book(file.name, prose, Book("", *facts), report)  # type: ignore[arg-type]

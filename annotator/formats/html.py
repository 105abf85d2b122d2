"""A novel as a web page, such as Project Gutenberg's."""

import re

from lxml import etree

from annotator.formats.files import File, Pile
from annotator.formats.markup import Element, refuse_entities, words_in
from annotator.formats.prose import Prose
from annotator.formats.report import Report
from annotator.formats.typeset import as_book
from annotator.scheme import Book

_HEADINGS = {"h1", "h2", "h3", "h4", "hgroup"}
_BLOCKS = _HEADINGS | {
    *("p", "div", "section", "article", "blockquote", "pre", "li", "tr", "dd", "dt", "hr", "h5", "h6"),
    *("header", "footer", "figure", "table", "center", "body"),
}
_UNREAD = {"head", "script", "style", "nav", "template", "noscript", "svg", "rt"}
_UNREAD_KINDS = re.compile(r"\b(?:pagenum|pageno|pagebreak|noteref|fnanchor|x-ebookmaker-pageno)\b")


def recognises(file: File) -> bool:
    opening = file.data[:300].lstrip(b"\xef\xbb\xbf \r\n\t").lower()
    return file.suffix in (".html", ".htm", ".xhtml") or opening.startswith((b"<!doctype html", b"<html"))


def read(file: File, pile: Pile, report: Report) -> Book:
    prose = Prose()
    page = add_page(file, prose)
    title = re.sub(
        r"^The Project Gutenberg e-?Book of |\s*\| Project Gutenberg$",
        "",
        words_in(page.find(".//title")),
        flags=re.I,
    )
    title, _, author = title.partition(", by ")
    for meta in page.iter("meta"):
        if (meta.get("name") or "").lower() == "author":
            author = meta.get("content") or author
    return as_book(file.name, prose, Book("", title, author, language=page.get("lang") or ""), report)


def add_page(file: File, prose: Prose) -> Element:
    refuse_entities(file.name, file.data)
    # XHTML may close any element in its opening tag, which an HTML parser would leave open.
    source = re.sub(r"<(title|script|style|a|span)(\s[^<>]*)?/>", r"<\1\2></\1>", file.text())
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(source.encode(), parser)
    if page is None:
        return etree.Element("html")
    walk = etree.iterwalk(page, events=("start", "end"))
    marks, verbatim, in_heading = {}, 0, 0
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        unread = tag in _UNREAD or _UNREAD_KINDS.search(f"{element.get('class')} {element.get('epub:type')}")
        verbatim += (tag == "pre") * (1 if opens else -1)
        in_heading += (tag in _HEADINGS) * (1 if opens else -1)
        if tag in _BLOCKS:
            prose.paragraph_break()
        elif tag in ("td", "th"):
            prose.space()
        if opens and unread:
            walk.skip_subtree()
        elif opens:
            if tag == "br":
                prose.line_break()
            if tag in _HEADINGS and in_heading == 1:
                marks[element] = prose.mark()
            prose.add("“" if tag == "q" else "")
            prose.add(_lines(element.text), verbatim=verbatim > 0)
        else:
            prose.add("”" if tag == "q" and not unread else "")
            if element in marks:
                prose.heading_since(marks.pop(element))
            prose.add(_lines(element.tail), verbatim=verbatim > 0)
    return page


def _lines(text: str | None) -> str:
    return (text or "").replace("\r\n", "\n").replace("\0", "")

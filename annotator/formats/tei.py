"""Reading TEI with `said` elements: Quoth's own, GutenTag's, and the like."""

import re
from collections import defaultdict

from lxml import etree
from msgspec.structs import replace

from annotator.formats.assembly import assemble, checked_span, quotation_type, with_mentions, without_marks
from annotator.formats.cast import Cast
from annotator.formats.chapters import find_chapters
from annotator.formats.files import File, Pile
from annotator.formats.markup import XML_ID, Element, parse_xml, words_in
from annotator.formats.prose import Prose
from annotator.formats.report import Report
from annotator.scheme import (
    ATTRIBUTES,
    Annotations,
    Book,
    Chapter,
    CharacterId,
    InputError,
    Mention,
    Quotation,
    Span,
)

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_BLOCKS = {"p", "div", "head", "lg", "sp", "ab", "item", "opener", "closer"}
_NAMES = ("persName", "rs", "name")
_RANGE = re.compile(r"string-range\(\w+,(\d{1,9}),(\d{1,9})\)")


def recognises(file: File) -> bool:
    return file.suffix == ".tei" or (file.suffix == ".xml" and (file.is_loose or b"<TEI" in file.data[:3000]))


def read(file: File, pile: Pile, report: Report) -> Book:
    root = parse_xml(file.name, file.data)
    body = root.find(".//text//body")
    if body is None:
        raise InputError(f"{file.name}: this XML is neither TEI with a body, nor QuoteLi's.")
    by_program = "GutenTag" in words_in(root.find(".//titleStmt"))
    people = _People(root, Cast(report, file.name))
    prose, places = _read_body(body, tokenised=by_program)
    text, verbatim = prose.text, body.get(_XML_SPACE) == "preserve"
    if not text.strip():
        raise InputError(f"{file.name}: the body has no text.")
    quotations = _quotations(places, text, people, with_marks=not verbatim)
    inline = (
        Mention(span, named)
        for element, span in places.items()
        if element.tag in _NAMES and (named := people.find(element.get("ref") or element.get("corresp")))
    )
    found = with_mentions(list(quotations.values()), inline)[0]
    found = _with_standoff(root, dict(zip(quotations, found, strict=True)), text, people, file.name)
    if by_program:
        found = [replace(quotation, confirmed=False, suggested=ATTRIBUTES) for quotation in found]
    annotations: Annotations | None = assemble(text, people.cast.characters, found, report) if found else None
    language = root.find(".//language")
    divisions = [Chapter(e.get("n") or "", span) for e, span in places.items() if e.tag == "div" and verbatim]
    return Book(
        text,
        words_in(root.find(".//titleStmt/title")),
        words_in(root.find(".//titleStmt/author")),
        "" if language is None else (language.get("ident") or "").split("-")[0],
        tuple(divisions) if _cover(divisions, text) else find_chapters(text, prose.headings),
        annotations=annotations,
    )


def _cover(chapters: list[Chapter], text: str) -> bool:
    edges = [0, *(edge for chapter in chapters for edge in chapter.span), len(text)]
    return edges[::2] == edges[1::2]


class _People:
    def __init__(self, root: Element, cast: Cast) -> None:
        self.cast = cast
        self._ids: dict[str, CharacterId] = {}
        for person in root.iter("person", "personGrp"):
            if key := person.get(XML_ID):
                added = list(person.iter("addName"))
                aliases = [words_in(name) for name in added]
                for name in added:
                    name.clear(keep_tail=True)  # type: ignore[call-arg]
                main, *others = [*filter(None, map(words_in, person.iter("persName")))] or [
                    key.replace("_", " ")
                ]
                self._ids[key] = cast.add(
                    main, [*others, *aliases], person.get("sex") or words_in(person.find("sex"))
                )

    def find(self, pointers: str | None) -> tuple[CharacterId, ...]:
        keys = (pointer.lstrip("#") for pointer in (pointers or "").split())
        return tuple(
            self._ids.get(key) or self.cast.find(key.replace("_", " "))
            for key in keys
            if key not in ("", "None")
        )


def _read_body(body: Element, *, tokenised: bool) -> tuple[Prose, dict[Element, Span]]:
    prose, verbatim = Prose(), body.get(_XML_SPACE) == "preserve"
    marks, places = {}, {}
    walk = etree.iterwalk(body, events=("start", "end"))
    for event, element in walk:
        if not verbatim:
            if element.tag in _BLOCKS:
                prose.paragraph_break()
            elif element.tag in ("l", "lb") and event == "start":
                prose.line_break()
            elif tokenised:  # GutenTag drops the spaces around its elements.
                prose.space()
        if event == "start":
            marks[element] = prose.mark()
            if element.tag in ("note", "fw"):
                walk.skip_subtree()
            else:
                prose.add(element.text, verbatim=verbatim)
            continue
        mark = marks.pop(element)
        if element.tag == "head":
            prose.heading_since(mark)
        if element.tag in ("said", "div", *_NAMES) or (element.tag == "q" and element.get("who")):
            places[element] = prose.since(mark)
        if element is not body:
            prose.add(element.tail, verbatim=verbatim)
    return prose, places


def _quotations(
    places: dict[Element, Span], text: str, people: _People, *, with_marks: bool
) -> dict[str, Quotation]:
    """By the id of the first part. Unlinked parts of one paragraph and one speaker are one quotation."""
    firsts: dict[str, Element] = {}
    parts: defaultdict[str, list[Span]] = defaultdict(list)
    continued: dict[str, str] = {}
    last: tuple[object, str] = (None, "")
    for number, (said, span) in enumerate(places.items()):
        if said.tag not in ("said", "q"):
            continue
        own = said.get(XML_ID) or f"said {number}"
        setting = (said.getparent(), said.get("who"), said.get("toWhom"))
        key = continued.get((said.get("prev") or "").lstrip("#")) or continued.get(own)
        key = key or (last[1] if with_marks and setting == last[0] else own)
        continued[own] = continued[(said.get("next") or own).lstrip("#")] = key
        firsts.setdefault(key, said)
        parts[key].append(without_marks(span, text) if with_marks else span)
        last = setting, key
    return {
        key: Quotation(
            f"line {said.sourceline}",
            tuple(parts[key]),
            speaker=next(iter(people.find(said.get("who"))), None),
            addressees=people.find(said.get("toWhom")),
            type=quotation_type((said.get("ana") or "").lstrip("#")),
            confirmed=True,
        )
        for key, said in firsts.items()
    }


def _with_standoff(
    root: Element, quotations: dict[str, Quotation], text: str, people: _People, name: str
) -> list[Quotation]:
    mentions: defaultdict[str, list[Mention]] = defaultdict(list)
    for element in root.iterfind("standOff//span"):
        key, where = (element.get("corresp") or "").lstrip("#"), f"{name}, line {element.sourceline}"
        ranges = _RANGE.findall(element.get("target") or "")
        spans = tuple(
            checked_span(int(start), int(start) + int(length), text, where) for start, length in ranges
        )
        if element.get("type") == "mention":
            mentions[key] += [Mention(span, people.find(element.get("ana"))) for span in spans]
        elif key in quotations and element.get("type") == "referringExpression":
            words = "" if spans else words_in(element)
            quotations[key] = replace(quotations[key], referring_expression=spans, referring_text=words)
    return [replace(q, mentions=(*q.mentions, *mentions[key])) for key, q in quotations.items()]

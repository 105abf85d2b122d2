"""QuoteLi's XML (Muzny et al. 2017): quotations, each linked to the mention that shows its speaker."""

import re

from lxml import etree
from msgspec.structs import replace

from annotator.formats.assembly import assemble, stripped, with_mentions, without_marks
from annotator.formats.cast import Cast
from annotator.formats.files import File, Pile
from annotator.formats.markup import Element, parse_xml
from annotator.formats.report import Report
from annotator.scheme import Book, CharacterId, InputError, Mention, Quotation, Span

_NOBODY = ("", "none")


def recognises(file: File) -> bool:
    return file.suffix == ".xml" and re.search(rb"<doc[\s>]", file.data[:500]) is not None


def read(file: File, pile: Pile, report: Report) -> Book:
    root = parse_xml(file.name, file.data)
    body = root.find("text")
    if body is None:
        raise InputError(f"{file.name}: it has no <text> element.")
    cast = Cast(report, file.name)
    for entry in root.iter("character"):
        if name := _name(entry.get("name")):
            cast.enter(name, (entry.get("aliases") or "").split(";"), entry.get("gender") or "")

    def who(element: Element) -> CharacterId | None:
        name = _name(element.get("speaker"))
        return None if name.lower() in _NOBODY else cast.find(name)

    text, places = _flattened(body)
    mentions = {e.get("id"): (e, stripped(span, text)) for e, span in places.items() if e.tag == "mention"}
    quotations: list[Quotation] = []
    for quote, span in places.items():
        if quote.tag != "quote" or next(quote.iterancestors("quote"), None) is not None:
            continue
        part, speaker = without_marks(span, text), who(quote)
        last = quotations[-1] if quotations else None
        if last and last.speaker == speaker and "\n" not in text[last.parts[-1].end : part.start]:
            last = quotations[-1] = replace(last, parts=(*last.parts, part))
        else:
            quotations.append(
                last := Quotation(
                    f"line {quote.sourceline}", (part,), speaker, type="Implicit", confirmed=True
                )
            )
        element, tag = mentions.get(quote.get("connection"), (None, span))
        beside = "\n" not in text[min(tag.end, span.end) : max(tag.start, span.start)]
        if (
            element is not None
            and beside
            and next(element.iterancestors("quote"), None) is None
            and tag.of(text)
        ):
            named = any(
                word[0].isupper() and word not in ("He", "She", "I", "The", "His", "Her")
                for word in tag.of(text).split()
            )
            quotations[-1] = replace(
                last, type="Explicit" if named else "Anaphoric", referring_expression=(tag,)
            )
    spoken = (Mention(span, (meant,)) for element, span in mentions.values() if (meant := who(element)))
    report.read.append("QuoteLi has no addressees or types; types follow from each speaker's mention")
    return Book(
        text,
        language="",
        annotations=assemble(text, cast.characters, with_mentions(quotations, spoken)[0], report),
    )


def _name(written: str | None) -> str:
    return re.sub(r"^(Mrs?|Dr) ", r"\1. ", (written or "").replace("_", " ").strip())


def _flattened(body: Element) -> tuple[str, dict[Element, Span]]:
    pieces: list[str] = []
    length, starts, places = 0, {}, {}
    for event, element in etree.iterwalk(body, events=("start", "end")):
        if event == "start":
            starts[element] = length
        else:
            places[element] = Span(starts.pop(element), length)
        piece = element.text if event == "start" else element.tail if element is not body else ""
        pieces.append(piece or "")
        length += len(piece or "")
    return "".join(pieces), places

"""TEI P5. The body's text is the novel's, character for character, so offsets count in it.

Each part is a `said`. Referring expressions and mentions may overlap, so they stand off, as `span` elements
that give a range of the body's characters.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from xml.sax.saxutils import escape, quoteattr

from annotator.formats.markup import fit_for_xml
from annotator.scheme import Annotations, Book, Chapter, CharacterId, Span
from annotator.scheme.paragraphs import find_paragraphs

_TYPES = ("Explicit", "Anaphoric", "Implicit")


def _text(words: str) -> str:
    return escape(fit_for_xml(words), {"\r": "&#13;"})


def _tag(name: str, attributes: dict[str, str], close: str = "") -> str:
    given = "".join(f" {key}={quoteattr(fit_for_xml(value))}" for key, value in attributes.items() if value)
    return f"<{name}{given}{close}>"


def _ranges(spans: Iterable[Span]) -> str:
    return " ".join(f"#string-range(novel,{start},{end - start})" for start, end in spans)


def write(book: Book) -> dict[str, bytes]:
    annotations = (book.annotations or Annotations()).merged()
    ids = {character.id: f"person{number}" for number, character in enumerate(annotations.characters)}

    def people(named: Iterable[CharacterId | None]) -> str:
        return " ".join(f"#{ids[who]}" for who in named if who)

    persons = "".join(
        _tag("person", {"xml:id": ids[c.id], "sex": c.gender.strip("X")})
        + f"<persName>{_text(c.name)}</persName>"
        + "".join(f'<persName type="alias">{_text(alias)}</persName>' for alias in c.aliases)
        + "</person>\n"
        for c in annotations.characters
    )
    parts: dict[Span, str] = {}
    spans = []
    for number, quotation in enumerate(annotations.quotations):
        for at, part in enumerate(quotation.parts):
            links = {
                "prev": f"#q{number}.{at - 1}" * (at > 0),
                "next": f"#q{number}.{at + 1}" * (at + 1 < len(quotation.parts)),
            }
            roles = {"who": people([quotation.speaker]), "toWhom": people(quotation.addressees)}
            parts[part] = _tag(
                "said",
                {
                    "xml:id": f"q{number}.{at}",
                    **roles,
                    "ana": f"#{quotation.type}" * bool(quotation.type),
                    **links,
                },
            )
        whose = f"#q{number}.0"
        if quotation.referring_expression or quotation.referring_text:
            target = _ranges(quotation.referring_expression) or whose
            opening = _tag("span", {"type": "referringExpression", "corresp": whose, "target": target})
            spans.append(f"{opening}{_text(quotation.referring_words(book.text))}</span>\n")
        for mention in quotation.mentions:
            attributes = {
                "type": "mention",
                "corresp": whose,
                "target": _ranges([mention.span]),
                "ana": people(mention.referents),
            }
            spans.append(f"{_tag('span', attributes)}{_text(mention.span.of(book.text))}</span>\n")
    types = "".join(f'<interp xml:id="{name}">{name}</interp>' for name in _TYPES)
    cast = f"<particDesc><listPerson>\n{persons}</listPerson></particDesc>" if persons else ""
    document = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<teiHeader><fileDesc>'
        f"<titleStmt><title>{_text(book.title)}</title><author>{_text(book.author)}</author></titleStmt>"
        "<publicationStmt><p>Exported from Quoth.</p></publicationStmt>"
        "<sourceDesc><p>The text as it was annotated.</p></sourceDesc></fileDesc>\n"
        f"<profileDesc><langUsage>{_tag('language', {'ident': book.language or 'und'}, '/')}</langUsage>{cast}"
        f'</profileDesc></teiHeader>\n<standOff><interpGrp type="quotationType">{types}</interpGrp>'
        f"<spanGrp>\n{''.join(spans)}</spanGrp></standOff>\n"
        f'<text><body xml:id="novel" xml:space="preserve">{"".join(_body(book, parts))}</body></text>\n</TEI>\n'
    )
    return {"novel.xml": document.encode()}


def _body(book: Book, parts: dict[Span, str]) -> Iterator[str]:
    """A paragraph or a chapter never begins inside a `said`, so that the elements nest."""
    text = book.text
    spoken = bytearray(len(text) + 1)
    for start, end in parts:
        spoken[start + 1 : end] = b"\1" * (end - start - 1)
    before = {
        paragraph.start: "</p><p>" for paragraph in find_paragraphs(text)[1:] if not spoken[paragraph.start]
    }
    for chapter in book.chapters or [Chapter("", Span(0, len(text)))]:
        if not spoken[start := chapter.span.start]:
            before[start] = (
                "</p></div>" * (start > 0) + _tag("div", {"type": "chapter", "n": chapter.title}) + "<p>"
            )
    opening, closing = {part.start: tag for part, tag in parts.items()}, {part.end for part in parts}
    for start, end in pairwise(sorted({0, len(text), *before, *opening, *closing})):
        yield f"{before.get(start, '')}{opening.get(start, '')}{_text(text[start:end])}{'</said>' * (end in closing)}"
    yield "</p></div>"

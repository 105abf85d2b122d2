"""One self-contained web page of the highlighted novel, with no script."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from annotator.scheme import Annotations, Book, Span
from annotator.scheme.paragraphs import find_paragraphs

_STYLE = """
body { max-width: 36em; margin: 3em auto; padding: 0 14em 0 1em; background: #faf8f3; color: #23211d;
  font: 18px/1.65 Georgia, serif }
mark { background: none; color: inherit }
.Explicit { background: #dce8f5 } .Anaphoric { background: #e9e0f5 } .Implicit, .None { background: #dcefe1 }
.referring { color: #2f5d8a; font-style: italic } .mention { border-bottom: 2px solid #8f897b }
small { float: right; clear: right; width: 17em; margin: .4em -19em 0 0; font: 12.5px/1.3 system-ui, sans-serif }
.chapter { margin-top: 3em; font-weight: bold } nav, footer { font: 14px/1.8 system-ui, sans-serif }
nav a { margin-right: .8em; color: #2f5d8a; white-space: nowrap }
"""

_Highlight = tuple[Span, str, str]  # With its class, and what hovering over it says.


def write(book: Book) -> dict[str, bytes]:
    annotations = (book.annotations or Annotations()).merged()
    names = {character.id: character.name for character in annotations.characters}
    highlights: list[_Highlight] = []
    labels = {}
    for quotation in annotations.quotations:
        speaker, heard = (
            names.get(quotation.speaker or "", "?"),
            ", ".join(names[w] for w in quotation.addressees),
        )
        labels[quotation.span.start] = (
            f"<small><b>{escape(speaker)}</b>{heard and ' → '}{escape(heard)}</small>"
        )
        highlights += [(part, str(quotation.type), "") for part in quotation.parts]
        highlights += [(piece, "referring", "") for piece in quotation.referring_expression]
        highlights += [
            (m.span, "mention", ", ".join(names[w] for w in m.referents)) for m in quotation.mentions
        ]
    contents = "".join(f'<a href="#at{c.span.start}">{escape(c.title)}</a> ' for c in book.chapters)
    page = (
        f'<!doctype html>\n<html lang="{escape(book.language)}">\n<meta charset="utf-8">\n'
        f'<meta name="viewport" content="width=device-width">\n<title>{escape(book.title)}</title>\n'
        f"<style>{_STYLE}</style>\n<h1>{escape(book.title)}</h1>\n<p>{escape(book.author)}</p>\n<nav>{contents}"
        '<p><mark class="Explicit">Explicit</mark> <mark class="Anaphoric">Anaphoric</mark> '
        '<mark class="Implicit">Implicit</mark> <mark class="referring">referring expression</mark> '
        '<mark class="mention">mention</mark></nav>\n'
        f"<main>{''.join(_body(book, highlights, labels))}</main>\n</html>\n"
    )
    return {"novel.html": page.encode()}


def _body(book: Book, highlights: list[_Highlight], labels: dict[int, str]) -> Iterator[str]:
    text = book.text
    openings = {paragraph.start: "<p>" for paragraph in find_paragraphs(text)}
    for chapter in book.chapters:
        start = next((at for at in range(*chapter.span) if not text[at].isspace()), chapter.span.start)
        openings[start] = f'<p class="chapter" id="at{chapter.span.start}">'
    starting = defaultdict(list)
    for highlight in highlights:
        starting[highlight[0].start].append(highlight)
    active: list[_Highlight] = []
    for start, end in pairwise(
        sorted({0, len(text), *openings, *(edge for span, _, _ in highlights for edge in span)})
    ):
        active = [one for one in (*active, *starting.get(start, ())) if one[0].end > start]
        yield openings.get(start, "") + labels.get(start, "")
        words = escape(text[start:end], quote=False)
        if active:
            title = escape("; ".join(title for _, _, title in active if title))
            classes, hover = " ".join(kind for _, kind, _ in active), f' title="{title}"' if title else ""
            words = f'<mark class="{classes}"{hover}>{words}</mark>'
        yield words

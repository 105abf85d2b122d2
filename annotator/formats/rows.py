"""One row for each quotation, as JSON Lines for programs and as a workbook for people."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from annotator.formats import tables
from annotator.formats.cast import distinct_names
from annotator.formats.pdnc import categories
from annotator.scheme import Annotations, Book

CONTEXT = 500  # Characters on each side.


def _rows(book: Book) -> Iterator[dict[str, Any]]:
    """Every row has every key, and no null, so that Arrow infers one type for each column."""
    annotations, text = (book.annotations or Annotations()).merged(), book.text
    names = distinct_names(annotations.characters)
    for number, quotation in enumerate(annotations.quotations):
        start, end = quotation.span
        chapter = bisect_right(book.chapters, start, key=lambda chapter: chapter.span.start) - 1
        yield {
            "novel": book.title,
            "id": f"Q{number}",
            "chapter": book.chapters[chapter].title if book.chapters else "",
            "start": start,
            "end": end,
            "text": " ".join(part.of(text) for part in quotation.parts),
            "parts": quotation.parts,
            "speaker": names.get(quotation.speaker or "", ""),
            "addressees": [names[who] for who in quotation.addressees],
            "type": quotation.type or "",
            "referring_expression": quotation.referring_words(text),
            "mentions": [
                {
                    "start": m.span.start,
                    "end": m.span.end,
                    "text": m.span.of(text),
                    "referents": [names[w] for w in m.referents],
                }
                for m in quotation.mentions
            ],
            "context_before": text[max(0, start - CONTEXT) : start],
            "context_after": text[end : end + CONTEXT],
            "provenance": quotation.provenance.how if quotation.provenance else "",
        }


def write_lines(book: Book) -> dict[str, bytes]:
    return write_corpus_lines({"": book})


def write_corpus_lines(books: Mapping[str, Book]) -> dict[str, bytes]:
    return {
        "quotations.jsonl": msgspec.json.Encoder().encode_lines([r for b in books.values() for r in _rows(b)])
    }


def write_workbook(book: Book) -> dict[str, bytes]:
    annotations = (book.annotations or Annotations()).merged()
    names, category = distinct_names(annotations.characters), categories(annotations)
    spoken = Counter(quotation.speaker for quotation in annotations.quotations)
    header = (
        "Chapter",
        "Speaker",
        "Addressees",
        "Quotation",
        "Type",
        "Referring expression",
        "Mentions",
        "Start",
        "End",
        "Provenance",
    )
    quotations = (
        (
            row["chapter"],
            row["speaker"],
            "; ".join(row["addressees"]),
            " ".join(row["text"].split()),
            row["type"],
            row["referring_expression"],
            "; ".join(
                f"{' '.join(m['text'].split())} → {', '.join(m['referents'])}" for m in row["mentions"]
            ),
            row["start"],
            row["end"],
            row["provenance"],
        )
        for row in _rows(book)
    )
    characters = (
        (names[c.id], "; ".join(c.aliases), c.gender, category[c.id], spoken[c.id])
        for c in annotations.characters
    )
    sheets: dict[str, tables.Rows] = {
        "Quotations": [header, *quotations],
        "Characters": [("Main Name", "Aliases", "Gender", "Category", "Quotations"), *characters],
    }
    return {"quotations.xlsx": tables.write_xlsx(sheets)}

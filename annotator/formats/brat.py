"""brat standoff: the text, its annotations, and the configuration that brat needs to show them."""

import re
from collections.abc import Iterable
from itertools import count

from annotator.formats.cast import distinct_names
from annotator.scheme import Annotations, Book, Span

_CONFIGURATION = """[entities]
Quotation
ReferringExpression
Mention

[relations]
Attributes\tArg1:ReferringExpression, Arg2:Quotation
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
Type\tArg:Quotation, Value:Explicit|Anaphoric|Implicit
"""
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def write(book: Book) -> dict[str, bytes]:
    """People are notes, since a character has no span for a relation to point at."""
    annotations, text = (book.annotations or Annotations()).merged(), book.text
    names = distinct_names(annotations.characters)
    lines: list[str] = []
    numbers = count(1)

    def entity(kind: str, spans: Iterable[Span], note: str = "") -> int:
        # A line of the file cannot hold a line break, so brat wants a fragment for each line of the text.
        fragments = [Span(*line.span()) for span in spans for line in _LINE.finditer(text, *span)]
        offsets, number = ";".join(f"{start} {end}" for start, end in fragments), next(numbers)
        lines.append(f"T{number}\t{kind} {offsets}\t{' '.join(piece.of(text) for piece in fragments)}")
        if note:
            lines.append(f"#{number}\tAnnotatorNotes T{number}\t{' '.join(note.split())}")
        return number

    for quotation in annotations.quotations:
        addressees = "; ".join(names[who] for who in quotation.addressees)
        people = f"Speaker: {names.get(quotation.speaker or '', '')} | Addressees: {addressees}"
        spoken = entity("Quotation", quotation.parts, people)
        if quotation.type:
            lines.append(f"A{spoken}\tType T{spoken} {quotation.type}")
        if quotation.referring_expression:
            tag = entity("ReferringExpression", quotation.referring_expression)
            lines.append(f"R{tag}\tAttributes Arg1:T{tag} Arg2:T{spoken}")
        for mention in quotation.mentions:
            entity(
                "Mention", [mention.span], f"Referents: {'; '.join(names[who] for who in mention.referents)}"
            )
    return {
        "novel.txt": text.encode(),
        "novel.ann": "".join(f"{line}\n" for line in lines).encode(),
        "annotation.conf": _CONFIGURATION.encode(),
    }

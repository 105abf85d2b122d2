"""LitBank's quotation files (Sims and Bamman 2020): NAME.ann, beside NAME.txt with a sentence on each line."""

import re

from annotator.formats.assembly import assemble, without_marks
from annotator.formats.cast import Cast
from annotator.formats.files import File, Pile
from annotator.formats.report import Report
from annotator.scheme import Book, CharacterId, InputError, Quotation, Span


def recognises(file: File) -> bool:
    return file.suffix == ".ann"


def read(file: File, pile: Pile, report: Report) -> Book:
    text = pile.require(file, f"{file.path.stem}.txt").text().replace("\r\n", "\n")
    lines = (line.span() for line in re.finditer(r"^.*$", text, re.MULTILINE))
    words = re.compile(r"[^ ]+")
    sentences = [[Span(*token.span()) for token in words.finditer(text, *line)] for line in lines]
    cast = Cast(report, file.name)
    spans: dict[str, Span] = {}
    speakers: dict[str, CharacterId] = {}
    people: dict[str, CharacterId] = {}
    for number, line in enumerate(file.text().splitlines() if file.data.strip() else [], 1):
        where = f"{file.name}, row {number}"
        match line.split("\t"):
            case ["QUOTE", key, *places] if len(places) >= 4 and all(
                p.isdecimal() and len(p) < 10 for p in places[:4]
            ):
                first, start, last, end = map(int, places[:4])
                try:
                    spans[key] = Span(sentences[first][start].start, sentences[last][end].end)
                except IndexError:
                    raise InputError(f"{where}: the text has no such sentence or token.") from None
            case ["ATTRIB", key, speaker] if speaker.strip():
                if speaker not in people:
                    people[speaker] = cast.add(
                        re.sub(r"(?<=.)-\d+$", "", speaker.strip()).replace("_", " ") or "?"
                    )
                speakers[key] = people[speaker]
            case _ if line.strip():
                raise InputError(f"{where}: this is not one of LitBank's QUOTE or ATTRIB lines.")
    quotations = (
        Quotation(key, (without_marks(span, text),), speakers.get(key), confirmed=True)
        for key, span in spans.items()
    )
    report.read.append("LitBank gives only spans and speakers")
    return Book(text, language="", annotations=assemble(text, cast.characters, quotations, report))

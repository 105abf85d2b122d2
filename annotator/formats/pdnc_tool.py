"""A folder saved by the original PDNC annotation tool: NAME.txt, NAME_chars.json and NAME_quotes.json."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from annotator.formats import plain_text
from annotator.formats.assembly import (
    assemble,
    checked_span,
    quotation_type,
    stripped,
    with_mentions,
    without_marks,
)
from annotator.formats.cast import Cast
from annotator.formats.files import File, Pile
from annotator.formats.json_files import read_json
from annotator.formats.report import Report
from annotator.scheme import ATTRIBUTES, Book, CharacterId, Mention, Quotation, Span

_Id = int | str
_ENDING = "_quotes.json"


class _Alias(Struct):
    name: str


class _Entry(Struct):
    id: _Id
    name: str
    expand: list[_Alias] = []


class _Range(Struct):
    start: int
    end: int


class _Info(Struct):
    quote_type: str | None = None
    speaker: list[_Id] = []
    speakee: list[_Id] = []
    ref_exp: str | None = None
    ref_exp_span: Any = None


class _Spans(Struct):
    quote_ranges: dict[str, _Range]
    quote_infos: dict[str, _Info]
    quote_span_ids: list[_Id]
    men_ranges: dict[str, _Range] = {}
    men_infos: dict[str, _Info] = {}
    men_span_ids: list[_Id] = []


def recognises(file: File) -> bool:
    return file.is_called(_ENDING)


def read(file: File, pile: Pile, report: Report) -> Book:
    name = file.path.name[: -len(_ENDING)]
    saved = read_json(file, _Spans)
    entries = read_json(characters := pile.require(file, f"{name}_chars.json"), list[_Entry])

    def fit(text: str) -> int:
        text = text.strip()
        return sum(text[at.start - 1 : at.start] in "\"“'‘" for at in saved.quote_ranges.values())

    text = plain_text.indexed_text(pile.require(file, f"{name}.txt"), fit, report)
    inner = text.strip()  # What the tool's offsets count in.
    shift = len(text) - len(text.lstrip())
    cast = Cast(report, characters.name)
    ids = {str(e.id): cast.add(e.name, [a.name for a in e.expand]) for e in entries if e.name.strip()}

    def known(people: list[_Id]) -> tuple[CharacterId, ...]:
        for missing in (who for who in people if str(who) not in ids):
            report.skip("references to deleted characters", f"id {missing}")
        return tuple(ids[str(who)] for who in people if str(who) in ids)

    def spans(
        keys: list[_Id], ranges: dict[str, _Range], infos: dict[str, _Info]
    ) -> Iterator[tuple[Span, _Info]]:
        for key in dict.fromkeys(map(str, keys)):
            if key not in ranges:
                report.skip("spans without offsets", f"span {key}")
                continue
            start, end = checked_span(ranges[key].start, ranges[key].end, inner, f"{file.name}, span {key}")
            yield Span(start + shift, end + shift), infos.get(key, _Info())

    parts = []
    for span, info in spans(saved.quote_span_ids, saved.quote_ranges, saved.quote_infos):
        where = f"offset {span.start}"
        if text[span.start : span.start + 1] in '"“' and (bare := without_marks(span, text)) != span:
            report.repair("quotation marks were taken out of spans", where)
            span = bare
        kind = quotation_type(info.quote_type or "")
        pieces = _referring_span(info, text, shift)
        part = Quotation(
            where,
            (span,),
            speaker=next(iter(known(info.speaker)), None),
            addressees=known(info.speakee),
            type=kind,
            referring_expression=pieces,
            referring_text="" if pieces else (info.ref_exp or "").strip(),
            confirmed=kind is not None,
        )
        unset = (name for name in ATTRIBUTES if not part.confirmed and not getattr(part, name))
        parts.append(replace(part, suggested=tuple(unset)))
    mentions = (
        Mention(span, known(info.speakee), suggested=not info.speakee)
        for span, info in spans(saved.men_span_ids, saved.men_ranges, saved.men_infos)
    )
    quotations, outside = with_mentions(_grouped(parts, text), mentions)
    for _ in range(outside):
        report.skip("mentions outside every quotation")
    return Book(text, language="", annotations=assemble(text, cast.characters, quotations, report))


def _referring_span(info: _Info, text: str, shift: int) -> tuple[Span, ...]:
    """The saved offsets, unless they are stale."""
    match info.ref_exp_span:
        case [int(start), int(end)] if info.ref_exp and 0 <= start < end <= len(text) - shift:
            span = stripped(Span(start + shift, end + shift), text)
            if span.of(text).split() == info.ref_exp.split() != []:
                return (span,)
    return ()


def _grouped(parts: list[Quotation], text: str) -> list[Quotation]:
    """The tool stores no grouping: neighbouring parts with identical answers are one quotation."""

    def answers(part: Quotation) -> object:
        return part.speaker, set(part.addressees), part.type, part.referring_words(text)

    groups: list[list[Quotation]] = []
    for part in sorted(parts, key=lambda part: part.parts):
        if groups and part.confirmed and answers(part) == answers(groups[-1][-1]):
            groups[-1].append(part)
        else:
            groups.append([part])
    return [
        replace(
            group[0],
            parts=tuple(part.parts[0] for part in group),
        )
        for group in groups
    ]

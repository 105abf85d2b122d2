"""A novel of the Project Dialogism Novel Corpus: its text, its characters and its quotations."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Literal

from msgspec.structs import replace

from annotator.formats import pdnc_index, plain_text, tables
from annotator.formats.assembly import assemble, checked_span, quotation_type
from annotator.formats.cast import Cast, distinct_names
from annotator.formats.character_list import read_cast
from annotator.formats.files import File, Pile
from annotator.formats.literals import is_missing, read_list
from annotator.formats.report import Report
from annotator.formats.tables import Row
from annotator.scheme import Annotations, Book, CharacterId, InputError, Mention, Quotation, Span

Category = Literal["major", "intermediate", "minor"]

_HEADER = (
    *("quoteID", "quoteText", "subQuotationList", "quoteByteSpans", "speaker", "addressees", "quoteType"),
    *("referringExpression", "mentionTextsList", "mentionSpansList", "mentionEntitiesList"),
)
# The format cannot say that nobody has checked its answers, so a draft's folder has this beside them.
DRAFT_NOTICE = "DRAFT.txt"
_DRAFT = b"These annotations are automatic suggestions. No person has checked them.\n"
_COLUMNS = dict.fromkeys(_HEADER, ())
_REPEATED = ("quoteID", "quoteText", "subQuotationList", "mentionTextsList")  # The offsets give these.


def recognises(file: File) -> bool:
    return file.is_called(*(f"quotation_info{suffix}" for suffix in tables.SUFFIXES))


def check_folders(pile: Pile) -> None:
    """A folder that has lost its quotations must not pass for a text with a character list."""
    whole = {file.path.parent for file in pile.files if recognises(file)}
    for file in pile.files:
        broken = file.is_called("/character_info.csv") and file.path.parent not in whole
        if broken and pile.find(file, "novel_text.txt"):
            raise InputError(f"{file.path.parent}: quotation_info.csv is missing.")


def read(file: File, pile: Pile, report: Report) -> Book:
    source = pile.require(file, "novel_text.txt")
    characters = pile.require(file, *(f"character_info{suffix}" for suffix in tables.SUFFIXES))
    cast = read_cast(characters, report, required=("Main Name", "Aliases"))
    rows = tables.read_table(file, _COLUMNS, [name for name in _HEADER if name not in _REPEATED])
    text = _indexed_text(source, rows, report)
    quotations = [_quotation(row, text, cast, report) for row in rows]
    return Book(text, language="", annotations=assemble(text, cast.characters, quotations, report))


def read_spans(file: File, source: File) -> tuple[str, list[tuple[Span, ...]]]:
    """The text, and each quotation's parts exactly as they are given. Every other cell may be empty."""
    rows = tables.read_table(file, _COLUMNS, ["quoteByteSpans"])
    text = _indexed_text(source, rows, Report())
    return text, [_parts(row, text) for row in rows]


def _indexed_text(source: File, rows: list[Row], report: Report) -> str:
    """The text that the offsets count in. Git and Windows editors change line ends after the fact."""
    quoted = [(_spans(row), row["quoteText"].split()) for row in rows if row["quoteText"]]

    def fit(text: str) -> int:
        pieces = ((" ".join(text[a:b] for a, b in sorted(spans)).split(), words) for spans, words in quoted)
        return sum(_letters(found) == _letters(words) for found, words in pieces)

    text = plain_text.indexed_text(source, fit, report)
    if (misfits := len(quoted) - (fitting := fit(text))) > fitting and len(quoted) > 3:
        row = next(row for row in rows if row["quoteText"])
        for each in rows:
            _parts(each, text)
        raise InputError(
            f"{row.file}: in {misfits:,} of {len(quoted):,} rows, quoteText is not what {source.path.name} "
            "has at quoteByteSpans. The text was changed after it was annotated, or is another edition."
        )
    if misfits:
        report.read.append(f"quoteText differs from the text in {misfits:,} rows; the offsets were followed")
    return text


def _letters(words: list[str]) -> str:
    return "".join(filter(str.isalnum, "".join(words[:6])))[:12]


def _spans(row: Row) -> list[tuple[int, int]]:
    return read_list(row, "quoteByteSpans", list[tuple[int, int]], "[[120, 135]]")


def _parts(row: Row, text: str) -> tuple[Span, ...]:
    if spans := _spans(row):
        return tuple(checked_span(*span, text, f"{row.file}, row {row.number}") for span in spans)
    raise row.error("quoteByteSpans is empty.")


def _quotation(row: Row, text: str, cast: Cast, report: Report) -> Quotation:
    where = f"row {row.number}"
    kind = quotation_type(row["quoteType"])
    if kind is None and not is_missing(row["quoteType"]):
        raise row.error(f"quoteType is “{row['quoteType'][:40]}”, not Explicit, Anaphoric or Implicit.")
    if kind is None:
        report.repair("quotations without a type were kept without one", where)
    # A character may be called Nan.
    nobody = row["speaker"] in ("", "nan")
    return Quotation(
        where,
        _parts(row, text),
        speaker=None if nobody else cast.find(row["speaker"]),
        addressees=cast.find_all(read_list(row, "addressees", list[str], "['Tom']")),
        type=kind,
        referring_text="" if row["referringExpression"] in ("nan", "NaN") else row["referringExpression"],
        mentions=tuple(_mentions(row, text, cast, report)),
        confirmed=True,
    )


def _mentions(row: Row, text: str, cast: Cast, report: Report) -> Iterator[Mention]:
    spans = read_list(row, "mentionSpansList", list[list[tuple[int, int]]], "[[[120, 123]]]")
    names = read_list(row, "mentionEntitiesList", list[list[list[str]]], "[[['Tom']]]")
    if any(one != other for one, other in zip_longest(map(len, spans), map(len, names), fillvalue=0)):
        what = "rows with more or fewer referent lists than mentions were paired in order: check them"
        report.repair(what, f"row {row.number}")
    for at, part in enumerate(spans):
        referents = iter(names[at] if at < len(names) else ())
        for start, end in part:
            span = checked_span(start, end, text, f"{row.file}, row {row.number}")
            yield Mention(span, cast.find_all(next(referents, ())))


def write(book: Book) -> dict[str, bytes]:
    annotations = (book.annotations or Annotations()).merged()
    names = distinct_names(annotations.characters)
    category = categories(annotations)
    characters = [
        (
            at,
            names[c.id],
            repr([names[c.id], *(a for a in c.aliases if a != names[c.id])]),
            c.gender,
            category[c.id],
        )
        for at, c in enumerate(annotations.characters)
    ]
    quotations = (_row(at, q, book.text, names) for at, q in enumerate(annotations.quotations))
    is_draft = annotations.quotations and not any(quotation.confirmed for quotation in annotations.quotations)
    return ({DRAFT_NOTICE: _DRAFT} if is_draft else {}) | {
        "novel_text.txt": book.text.encode(),
        "character_info.csv": tables.write_csv(
            [("Character ID", "Main Name", "Aliases", "Gender", "Category"), *characters]
        ),
        "quotation_info.csv": tables.write_csv([_HEADER, *quotations]),
    }


def write_corpus(books: Mapping[str, Book]) -> dict[str, bytes]:
    novels = {f"data/{at}/{name}": data for at, book in books.items() for name, data in write(book).items()}
    return pdnc_index.write(books) | novels


def categories(annotations: Annotations) -> dict[CharacterId, Category]:
    """Each character's rank by amount of speech."""
    spoken = Counter(quotation.speaker for quotation in annotations.quotations)

    def category(quotations: int) -> Category:
        if quotations >= 100 or (quotations and quotations >= len(annotations.quotations) / 10):
            return "major"
        return "intermediate" if quotations >= 35 else "minor"

    return {character.id: category(spoken[character.id]) for character in annotations.characters}


def _row(number: int, quotation: Quotation, text: str, names: dict[CharacterId, str]) -> Sequence[str]:
    parts = [part.of(text) for part in quotation.parts]
    starts = [part.start for part in quotation.parts]
    mentions: list[list[Mention]] = [[] for _ in parts]
    for mention in sorted(quotation.mentions, key=lambda mention: mention.span):
        mentions[max(bisect_right(starts, mention.span.start) - 1, 0)].append(mention)
    return (
        f"Q{number}",
        " ".join(parts),
        repr(parts),
        repr([list(part) for part in quotation.parts]),
        "" if quotation.speaker is None else names[quotation.speaker],
        repr([names[who] for who in quotation.addressees]),
        quotation.type or "",
        _referring_words(quotation, text),
        repr([[mention.span.of(text) for mention in part] for part in mentions]),
        repr([[list(mention.span) for mention in part] for part in mentions]),
        repr([[[names[who] for who in mention.referents] for mention in part] for part in mentions]),
    )


def _referring_words(quotation: Quotation, text: str) -> str:
    """Pieces with only punctuation between them are written as one, as reading would anchor them."""
    pieces: list[Span] = []
    for piece in quotation.referring_expression:
        if pieces and not any(map(str.isalnum, text[pieces[-1].end : piece.start])):
            piece = Span(pieces.pop().start, piece.end)
        pieces.append(piece)
    return replace(quotation, referring_expression=tuple(pieces)).referring_words(text)

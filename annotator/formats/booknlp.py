"""BookNLP's output: NAME.quotes, with NAME.tokens and, where they are present, .entities, .book and the text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from annotator.formats import limits, plain_text
from annotator.formats.assembly import assemble, checked_span, with_mentions, without_marks
from annotator.formats.cast import Cast
from annotator.formats.files import File, Pile
from annotator.formats.json_files import read_json
from annotator.formats.report import Report
from annotator.formats.tables import Row
from annotator.scheme import ATTRIBUTES, NARRATOR, Book, CharacterId, InputError, Mention, Quotation, Span

_NARRATORS_ID = "0"
_SELF = ("i", "me", "my", "mine", "myself")


def recognises(file: File) -> bool:
    return file.suffix == ".quotes"


def _table(file: File, *columns: str) -> Iterator[Row]:
    """BookNLP separates by tabs, and quotes nothing."""
    header, *lines = file.text().replace("\r\n", "\n").split("\n")
    names = header.split("\t")
    if missing := [column for column in columns if column not in names]:
        raise InputError(f"{file.name}, row 1: the header has no column {', '.join(missing)}.")
    for number, line in enumerate(lines, 2):
        if line.strip():
            yield Row(file.name, number, dict(zip(names, line.split("\t"), strict=False)))


def _number(row: Row, column: str, limit: int) -> int:
    if row[column].isdecimal() and len(row[column]) < 10 and int(row[column]) < limit:
        return int(row[column])
    raise row.error(f"{column} is “{row[column][:20]}”, which is not a number below {limit:,}.")


def read(file: File, pile: Pile, report: Report) -> Book:
    stem = file.path.stem
    tokens, words, paragraphs = [], [], []
    for row in _table(
        pile.require(file, f"{stem}.tokens"), "paragraph_ID", "word", "byte_onset", "byte_offset"
    ):
        tokens.append(
            Span(*(_number(row, edge, limits.TEXT_CHARACTERS) for edge in ("byte_onset", "byte_offset")))
        )
        words.append(row["word"])
        paragraphs.append(row["paragraph_ID"])

    def fit(text: str) -> int:
        return sum(token.of(text) == word for token, word in zip(tokens[::50], words[::50], strict=True))

    source = pile.beside(file, f"{stem}.txt")
    text = plain_text.indexed_text(source, fit, report) if source else ""
    if 2 * fit(text) < len(tokens[::50]):
        report.repair("the text was rebuilt from the tokens, since no text fits their offsets")
        text = _rebuilt(tokens, words, paragraphs)

    def span_of(row: Row, first: str, last: str) -> Span:
        start, end = (
            tokens[_number(row, first, len(tokens))].start,
            tokens[_number(row, last, len(tokens))].end,
        )
        return checked_span(start, end, text, f"{row.file}, row {row.number}")

    listing = pile.beside(file, f"{stem}.entities")
    entities = (
        [
            r
            for r in _table(listing, "COREF", "start_token", "end_token", "prop", "cat", "text")
            if r["cat"] == "PER"
        ]
        if listing
        else []
    )
    people = _People(Cast(report, file.name), entities, pile.beside(file, f"{stem}.book"))
    quotations: list[Quotation] = []
    last_setting = None
    for row in _table(file, "quote_start", "quote_end", "mention_phrase", "char_id"):
        part = without_marks(span_of(row, "quote_start", "quote_end"), text)
        setting = paragraphs[int(row["quote_start"])], row["char_id"]
        if setting == last_setting:
            quotations[-1] = replace(quotations[-1], parts=(*quotations[-1].parts, part))
        else:
            speaker = (
                people.find(row["char_id"], row["mention_phrase"]) if row["char_id"].isdecimal() else None
            )
            quotations.append(Quotation(f"row {row.number}", (part,), speaker, suggested=ATTRIBUTES))
        last_setting = setting
    mentions = [
        Mention(span_of(row, "start_token", "end_token"), (people.find(row["COREF"]),), suggested=True)
        for row in entities
        if people.is_character(row["COREF"]) and row["text"].lower() not in _SELF
    ]
    found = with_mentions(quotations, mentions)[0]
    return Book(text, language="", annotations=assemble(text, people.cast.characters, found, report))


def _rebuilt(tokens: list[Span], words: list[str], paragraphs: list[str]) -> str:
    pieces, length, current = [], 0, None
    for (start, end), word, paragraph in zip(tokens, words, paragraphs, strict=True):
        if length <= start <= end:
            pieces += [
                (" " if paragraph == current else "\n") * (start - length),
                word.ljust(end - start)[: end - start],
            ]
            length, current = end, paragraph
    return "".join(pieces)


class _People:
    """BookNLP's clusters. Only those that speak or have a proper name join the list."""

    def __init__(self, cast: Cast, entities: list[Row], book: File | None) -> None:
        self.cast = cast
        self._ids: dict[str, CharacterId] = {}
        self._names: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for row in entities:
            self._names[row["COREF"], row["prop"]][row["text"][: limits.NAME_CHARACTERS]] += 1
        characters = read_json(book, dict[str, list[dict[str, Any]]]).get("characters", []) if book else []
        self._genders = {
            str(c.get("id")): str(g.get("argmax")) for c in characters if isinstance(g := c.get("g"), dict)
        }

    def is_character(self, cluster: str) -> bool:
        return cluster in self._ids or (cluster, "PROP") in self._names

    def find(self, cluster: str, phrase: str = "") -> CharacterId:
        if cluster not in self._ids:
            proper, common = (
                [n for n, _ in self._names.get((cluster, kind), Counter()).most_common()]
                for kind in ("PROP", "NOM")
            )
            names = proper or common[:1] or [f"{phrase[:50]} ({cluster})"]
            name, *aliases = ["The Narrator", NARRATOR, *proper] if cluster == _NARRATORS_ID else names
            gender = self._genders.get(cluster, "")
            self._ids[cluster] = self.cast.add(
                name, aliases, gender if gender.startswith(("he", "she")) else ""
            )
        return self._ids[cluster]

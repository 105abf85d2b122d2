"""What an import read, repaired and skipped."""

from typing import Literal

from msgspec import Struct

from annotator.scheme import Book

Role = Literal["gold", "draft", "annotator", "characters"]  # What imported annotations become.

_EXAMPLES = 5


class Note(Struct):
    what: str
    count: int = 0
    examples: list[str] = []

    def __str__(self) -> str:
        more = ", …" if self.examples and self.count > len(self.examples) else ""
        count = f"{self.count:,}" if self.count > 1 else ""
        detail = ": ".join(filter(None, [count, ", ".join(self.examples) + more]))
        return f"{self.what} ({detail})" if detail else self.what


class Report(Struct):
    """Repairs and omissions of one kind are counted together, so the report stays short."""

    read: list[str] = []
    repaired: list[Note] = []
    skipped: list[Note] = []

    def repair(self, what: str, example: str = "") -> None:
        _count(self.repaired, what, example)

    def skip(self, what: str, example: str = "") -> None:
        _count(self.skipped, what, example)

    def extend(self, other: "Report") -> None:
        self.read += other.read
        self.repaired += other.repaired
        self.skipped += other.skipped

    def lines(self) -> list[str]:
        return [
            *(f"Read: {line}" for line in self.read),
            *(f"Repaired: {note}" for note in self.repaired),
            *(f"Skipped: {note}" for note in self.skipped),
        ]


class Reading(Struct):
    """One novel out of an import."""

    book: Book
    name: str  # Of its folder or file, such as "Emma".
    format: str
    report: Report
    role: Role | None  # What its annotations most likely are, if it has any.
    folder: str


def _count(notes: list[Note], what: str, example: str) -> None:
    note = next((note for note in notes if note.what == what), None)
    if note is None:
        notes.append(note := Note(what))
    note.count += 1
    if example and len(note.examples) < _EXAMPLES:
        note.examples.append(example[:80])

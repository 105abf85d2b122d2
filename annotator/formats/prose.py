"""Builds a plain text out of marked-up prose, keeping track of where its elements fall."""

import re

from annotator.scheme import Chapter, Span

_SPACES = re.compile(r"[ \t\r\n\f]+")


class Prose:
    """White space is collapsed as a browser would, unless it is `verbatim`."""

    def __init__(self) -> None:
        self.headings: list[Chapter] = []
        self.length = 0
        self._pieces: list[str] = []
        self._gap = ""  # Owed before the next word.

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def add(self, words: str | None, *, verbatim: bool = False) -> None:
        if not words:
            return
        if not verbatim:
            words = _SPACES.sub(" ", words.replace("\ufeff", "").replace("\u2060", ""))
            if words[:1] == " " or not words.strip():
                self.space()
        body = words if verbatim else words.strip(" ")
        if verbatim or body.strip():
            self._pieces += [self._gap, body]
            self.length += len(self._gap) + len(body)
            self._gap = " " if not verbatim and words.endswith(" ") else ""

    def space(self) -> None:
        self._gap = self._gap or " " * bool(self.length)

    def line_break(self) -> None:
        if self.length:
            self._gap = "\n\n" if "\n" in self._gap else "\n"

    def paragraph_break(self) -> None:
        self._gap = "\n\n" * bool(self.length)

    def mark(self) -> tuple[int, int]:
        return len(self._pieces), self.length

    def since(self, mark: tuple[int, int]) -> Span:
        """The span of what has been added since the mark, without the gap before it."""
        pieces, length = mark
        return Span(length + len("".join(self._pieces[pieces : pieces + 1])), self.length)

    def heading_since(self, mark: tuple[int, int]) -> None:
        if title := " ".join("".join(self._pieces[mark[0] : mark[0] + 200]).split()):
            self.headings.append(Chapter(title[:200], self.since(mark)))

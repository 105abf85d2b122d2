from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of a novel's text, in half-open code-point offsets."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def trimmed(self, text: str) -> "Span":
        """The span without the punctuation and spaces at its edges. It may come out empty."""
        start, end = self
        while start < end and not text[start].isalnum():
            start += 1
        while end > start and not text[end - 1].isalnum():
            end -= 1
        return Span(start, end)

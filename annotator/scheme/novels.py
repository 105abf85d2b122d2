from msgspec import UNSET, Struct, UnsetType

from annotator.scheme.annotations import Annotations
from annotator.scheme.spans import Span


class Chapter(Struct, frozen=True):
    """A chapter, or a section of a book that has none. A novel's chapters cover its text without gaps."""

    title: str
    span: Span


class Book(Struct, frozen=True):
    """A novel as a file holds it: the text, what is known about it, and perhaps one layer."""

    text: str
    title: str = ""
    author: str = ""
    language: str = "en"
    chapters: tuple[Chapter, ...] = ()
    metadata: dict[str, str] = {}  # Further columns of PDNC's index files.
    annotations: Annotations | None = None
    covered: tuple[int, ...] | UnsetType = UNSET  # The chapters whose annotation is complete, if not all.

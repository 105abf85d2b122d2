"""The PDNC annotation scheme as plain, immutable values.

They are msgspec structs, so one definition gives their JSON, its validation and the API's schema.
Make a changed copy with `msgspec.structs.replace`.
"""

from annotator.scheme.annotations import Annotations
from annotator.scheme.characters import GROUP, NARRATOR, UNKNOWABLE, Character, CharacterId, Gender
from annotator.scheme.errors import InputError
from annotator.scheme.novels import Book, Chapter
from annotator.scheme.quotations import (
    ATTRIBUTES,
    Attribute,
    Mention,
    Provenance,
    Quotation,
    QuotationType,
    Status,
)
from annotator.scheme.spans import Span
from annotator.scheme.suggestions import Candidate, Suggestion

__all__ = [
    "ATTRIBUTES",
    "GROUP",
    "NARRATOR",
    "UNKNOWABLE",
    "Annotations",
    "Attribute",
    "Book",
    "Candidate",
    "Chapter",
    "Character",
    "CharacterId",
    "Gender",
    "InputError",
    "Mention",
    "Provenance",
    "Quotation",
    "QuotationType",
    "Span",
    "Status",
    "Suggestion",
]

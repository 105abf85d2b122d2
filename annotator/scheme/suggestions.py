from msgspec import Struct

from annotator.scheme.characters import CharacterId
from annotator.scheme.quotations import Quotation


class Candidate(Struct, frozen=True):
    character: CharacterId
    probability: float
    reason: str  # A few words for the annotator, such as "named in the tag".


class Suggestion(Struct, frozen=True):
    quotation: Quotation  # With every attribute that no person has set filled in.
    speakers: tuple[Candidate, ...] = ()  # The likeliest first.

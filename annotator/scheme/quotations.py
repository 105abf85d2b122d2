from collections.abc import Callable, Iterable
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from annotator.scheme.characters import CharacterId
from annotator.scheme.spans import Span

QuotationType = Literal["Explicit", "Anaphoric", "Implicit"]
Attribute = Literal["speaker", "addressees", "type", "referring_expression", "mentions"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
Status = Literal["suggested", "incomplete", "confirmed"]


class Mention(Struct, frozen=True, gc=False):
    span: Span
    referents: tuple[CharacterId, ...] = ()
    suggested: bool = False  # The referents are the suggester's; no person has set them.


class Provenance(Struct, frozen=True):
    """How a quotation came to be gold."""

    how: Literal["agreed", "majority", "decided", "accepted", "imported"]
    by: tuple[str, ...] = ()
    round: int | None = None


class Quotation(Struct, frozen=True, gc=False):
    id: str
    parts: tuple[Span, ...]  # In order, without the quotation marks.
    speaker: CharacterId | None = None
    addressees: tuple[CharacterId, ...] = ()
    type: QuotationType | None = None
    referring_expression: tuple[Span, ...] = ()
    referring_text: str = ""  # An imported referring expression that could not be found in the text.
    mentions: tuple[Mention, ...] = ()
    confirmed: bool = False  # A person gave this as their answer. Until then it is a suggestion.
    # The attributes that no person has set. Suggestions may change these until it is confirmed;
    # from then on they record which answers were accepted suggestions.
    suggested: tuple[Attribute, ...] = ()
    confidence: float | None = None  # The suggester's probability for the speaker that it proposed.
    flagged: bool = False
    note: str = ""
    provenance: Provenance | None = None

    @property
    def span(self) -> Span:
        return Span(self.parts[0].start, self.parts[-1].end)

    @property
    def status(self) -> Status:
        if not self.confirmed:
            return "suggested"
        return "confirmed" if self.speaker is not None and self.type is not None else "incomplete"

    def referring_words(self, text: str) -> str:
        pieces = " ".join(piece.of(text) for piece in self.referring_expression)
        return " ".join(pieces.split()) or self.referring_text

    def characters(self) -> set[CharacterId]:
        """Everyone who speaks, is addressed or is mentioned."""
        named = {*self.addressees, *(who for mention in self.mentions for who in mention.referents)}
        return named if self.speaker is None else named | {self.speaker}

    def recast(self, new_id: Callable[[CharacterId], CharacterId]) -> "Quotation":
        """The same quotation with every character replaced by `new_id` of it."""

        def each(ids: Iterable[CharacterId]) -> tuple[CharacterId, ...]:
            return tuple(dict.fromkeys(map(new_id, ids)))

        return replace(
            self,
            speaker=None if self.speaker is None else new_id(self.speaker),
            addressees=each(self.addressees),
            mentions=tuple(replace(mention, referents=each(mention.referents)) for mention in self.mentions),
        )

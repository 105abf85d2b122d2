"""What must hold of every quotation and character that a person saves."""

from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from annotator.scheme.characters import Character, CharacterId
from annotator.scheme.errors import InputError
from annotator.scheme.quotations import Quotation
from annotator.scheme.spans import Span

MAX_NAME = 200
MAX_NOTE = 5000


def check_quotation(quotation: Quotation, *, length: int, characters: Collection[CharacterId]) -> None:
    """`length` is that of the novel, and `characters` are the ids of the layer's list."""
    if not quotation.parts:
        raise InputError("A quotation needs at least one part.")
    mentions = [mention.span for mention in quotation.mentions]
    for span in (*quotation.parts, *quotation.referring_expression, *mentions):
        if not 0 <= span.start < span.end <= length:
            raise InputError(f"The span {span.start}–{span.end} is empty or outside the text (0–{length}).")
    if any(first.end > second.start for first, second in pairwise(quotation.parts)):
        raise InputError("The parts of a quotation must be in order, and must not overlap.")
    if not all(any(part.contains(span) for part in quotation.parts) for span in mentions):
        raise InputError("A mention must lie inside one part of its quotation.")
    if len(set(mentions)) < len(mentions):
        raise InputError("The same words cannot be two mentions.")
    for people in (quotation.addressees, *(mention.referents for mention in quotation.mentions)):
        if len(set(people)) < len(people):
            raise InputError("A character is listed twice among the addressees or a mention's referents.")
    if unknown := sorted(who for who in quotation.characters() if who not in characters):
        raise InputError(
            f"This names a character who is not in the list, and may have been deleted (id {unknown[0]!r})."
        )
    if quotation.confidence is not None and not 0 <= quotation.confidence <= 1:
        raise InputError("A confidence lies between 0 and 1.")
    check_text(quotation.note, "A note", MAX_NOTE)
    check_text(quotation.referring_text, "A referring expression", MAX_NOTE)


def check_character(character: Character, characters: Mapping[CharacterId, Character]) -> None:
    """`characters` is the list as it will be, this one included."""
    for name in character.names:
        if not name.strip():
            raise InputError("A name cannot be empty.")
        check_text(name, "A name", MAX_NAME)
    seen = {character.id}
    into = character.merged_into
    while into is not None:
        if into not in characters:
            raise InputError(f"{character.name} is merged into a character who is not in the list.")
        if into in seen:
            raise InputError(f"{character.name} cannot be merged into themselves.")
        seen.add(into)
        into = characters[into].merged_into


def check_apart(parts: Iterable[Span]) -> None:
    if any(first.overlaps(second) for first, second in pairwise(sorted(parts))):
        raise InputError("These words already belong to another quotation.")


def check_text(text: str, what: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"{what} can have at most {limit:,} characters.")
    if "\0" in text:
        raise InputError(f"{what} cannot hold a NUL character.")

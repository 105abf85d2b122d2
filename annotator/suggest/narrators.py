"""Follows a novel whose narrator changes."""

import re

from msgspec.structs import replace

from annotator.scheme import NARRATOR, Annotations, Character
from annotator.suggest.scene import answered_speaker

_FIRST_PERSON_TAG = re.compile(r"I \w+|\w+ I")


def with_present_narrator(text: str, annotations: Annotations) -> tuple[Character, ...]:
    """The characters, with `_narr` on whoever the annotator last took for the "I" of "I said"."""
    tagged = (q for q in reversed(annotations.quotations) if answered_speaker(q) and q.referring_expression)
    narrator = next((q.speaker for q in tagged if _FIRST_PERSON_TAG.fullmatch(q.referring_words(text))), None)
    if narrator is None or any(c.id == narrator and NARRATOR in c.names for c in annotations.characters):
        return annotations.characters
    return tuple(
        replace(c, aliases=(*(a for a in c.aliases if a != NARRATOR), *[NARRATOR] * (c.id == narrator)))
        for c in annotations.characters
    )

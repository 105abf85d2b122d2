"""Drafts the character list."""

import re
from collections import Counter
from collections.abc import Sequence

from annotator.scheme import GROUP, UNKNOWABLE, Character, Span
from annotator.suggest.lexicon import name_gender


def find_characters(text: str, parts: Sequence[Span]) -> tuple[Character, ...]:
    counts = Counter(
        " ".join(name.split())
        for name in re.findall(r"said\s((?:Mrs?\.\s)?[A-Z][a-z]+(?:\s[A-Z][a-z]+)?)", text)
    )
    names = [*(name for name, _ in counts.most_common()), GROUP, UNKNOWABLE]
    return tuple(Character(f"c{n}", name, gender=name_gender(name)) for n, name in enumerate(names))

"""A story written for Quoth, with two model-labelled layers that differ in ways worth discussing."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import islice

import msgspec

from annotator.scheme import Annotations, Character, Mention, Quotation, QuotationType, Span

STORY = files(__package__) / "story.txt"
_PART = re.compile(r"(?<=“)[^“”]+?(?=”|\n\n)")


class _Label(msgspec.Struct, array_like=True):
    """One quotation, in words rather than offsets, so that the story can be edited."""

    speaker: str
    addressees: tuple[str, ...]
    type: QuotationType
    referring_expression: str
    parts: int
    mentions: list[tuple[str, str]]


class _Labels(msgspec.Struct):
    characters: list[Character]
    first: list[_Label]
    # The second layer is the first, but for these.
    second_characters: list[Character]
    second: dict[int, _Label]


def sample_layers(text: str) -> tuple[Annotations, Annotations]:
    labels = msgspec.json.decode((files(__package__) / "labels.json").read_bytes(), type=_Labels)
    renamed = {character.id: character for character in labels.second_characters}
    second = (labels.second.get(number, label) for number, label in enumerate(labels.first))
    return (
        Annotations(tuple(labels.characters), tuple(_place(text, labels.first))),
        Annotations(tuple(renamed.get(c.id, c) for c in labels.characters), tuple(_place(text, second))),
    )


def _place(text: str, labels: Iterable[_Label]) -> Iterator[Quotation]:
    def find(words: str, start: int) -> Span:
        return Span(*next(re.compile(rf"\b{re.escape(words)}\b").finditer(text, start)).span())

    marked = (Span(*match.span()) for match in _PART.finditer(text))
    for number, label in enumerate(labels):
        parts = tuple(islice(marked, label.parts))
        mentions: list[Mention] = []
        for words, referents in label.mentions:
            span = find(words, mentions[-1].span.end if mentions else parts[0].start)
            mentions.append(Mention(span, tuple(referents.split())))
        tag = (find(label.referring_expression, parts[0].end),) if label.referring_expression else ()
        yield Quotation(
            f"q{number}",
            parts,
            label.speaker,
            label.addressees,
            label.type,
            tag,
            "",
            tuple(mentions),
            confirmed=True,
        )

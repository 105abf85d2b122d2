"""The default method: speakers and addressees for a conversation as a whole."""

from collections.abc import Iterator
from typing import NamedTuple

from annotator.scheme import Candidate, CharacterId
from annotator.suggest.scene import Scene, answered_speaker


class Turn(NamedTuple):
    speakers: tuple[Candidate, ...]  # The likeliest first.
    addressees: tuple[CharacterId, ...]


def rank(scene: Scene, wanted: range) -> Iterator[tuple[Candidate, ...]]:
    return (turn.speakers for turn in follow(scene, wanted))


def follow(scene: Scene, wanted: range) -> Iterator[Turn]:
    recent = [character.id for character in scene.characters[:9]]
    numbers = range(max(0, wanted.start - 20), wanted.stop)
    for number, (_, tag) in zip(numbers, scene.read(numbers), strict=True):
        named = tag.subject.characters if tag.subject else ()
        order = list(dict.fromkeys([*named, *recent[1:2], *recent]))[:9]
        speaker = answered_speaker(scene.quotations[number]) or next(iter(order), None)
        recent = list(dict.fromkeys([speaker, *recent]))[:9] if speaker else recent
        if number in wanted:
            best = 0.95 if named else 0.5
            speakers = (
                Candidate(who, best * (1 - best) ** n, "named in the tag" if who in named else "spoke before")
                for n, who in enumerate(order)
            )
            yield Turn(tuple(speakers), tuple(recent[1:2]))

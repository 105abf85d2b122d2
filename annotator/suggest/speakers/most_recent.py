"""A baseline of Elson and McKeown: the character whom the narration named last before the quotation."""

from collections.abc import Iterator, Sequence

from annotator.scheme import Candidate
from annotator.suggest.scene import Scene
from annotator.suggest.speakers.discourse import Discourse, Setting, read_through


def rank(scene: Scene, wanted: range) -> Iterator[Sequence[Candidate]]:
    return read_through(scene, wanted, _choose)


def _choose(discourse: Discourse, setting: Setting) -> list[Candidate]:
    return [Candidate(who, 0.5, "named last before it") for who, _ in list(discourse.appearances)[-1:]]

"""A baseline of Elson and McKeown: the character whom the narration names nearest, on either side."""

from collections.abc import Iterator, Sequence

from annotator.scheme import Candidate
from annotator.suggest.scene import Scene
from annotator.suggest.speakers.discourse import Discourse, Setting, read_through


def rank(scene: Scene, wanted: range) -> Iterator[Sequence[Candidate]]:
    return read_through(scene, wanted, _choose)


def _choose(discourse: Discourse, setting: Setting) -> list[Candidate]:
    passage = setting.passage
    ahead = (
        token
        for gap in (*passage.between, passage.after)
        for token in gap
        if token.characters or token.word == "i"
    )
    named = [*list(discourse.appearances)[-1:], *((who, t) for t in ahead if (who := discourse.bearer(t)))]
    named.sort(
        key=lambda one: min(max(p.start - one[1].end, one[1].start - p.end) for p in passage.place.parts[:20])
    )
    return [Candidate(who, 0.5, "named nearest to it") for who, _ in named[:1]]

"""Puts the plainest evidence for a speaker into a few words. The network itself weighs much more."""

from collections.abc import Sequence

from annotator.scheme import CharacterId
from annotator.suggest.cues import Cues
from annotator.suggest.scene import Reading
from annotator.suggest.window import Party


def reason(who: CharacterId, reading: Reading, following: Sequence[Cues], before: Sequence[Party]) -> str:
    roles = {appearance.role for appearance in reading.cues.appearances if appearance.who == who}
    speakers = [speaker for speaker, _ in reversed(before)]
    answered = any(a.who == who and a.role == "call" for cues in following for a in cues.appearances)
    evidence = {
        "named in the tag" if reading.tag.type == "Explicit" else "fits the tag": "subject" in roles,
        "called by name in the reply": answered,
        "takes their turn": speakers[1:2] == [who] and speakers[0] != who,
        "was just addressed": bool(before) and who in before[-1][1],
        "spoke last": speakers[:1] == [who],
        "in the narration nearby": bool(roles & {"tag", "before", "between", "after"}),
        "spoke in this scene": who in speakers,
        "named in the speech": bool(roles),
    }
    return next((words for words, holds in evidence.items() if holds), "may be present")

"""The default method: speakers and addressees for a conversation as a whole.

The networks read the text in both directions, and then follow it turn by turn from the annotator's answers. The
further a quotation is from the last answer, the more the first of these counts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from annotator.scheme import Candidate, CharacterId, Quotation
from annotator.suggest import conversation, weights
from annotator.suggest.layers import Array, load_model
from annotator.suggest.scene import Scene, answered_speaker, is_answered
from annotator.suggest.speakers.courses import SOFTENING, Courses
from annotator.suggest.speakers.reasons import reason
from annotator.suggest.window import PAST, Party, build_window, choose_candidates, mark_parties

BEFORE = 20  # Quotations that are read on each side of those that are decided.
AFTER = 12
_STEP = 40
_TRUST_IN_TEXT = 0.5
_HINDSIGHT = 4  # An answer this many quotations further on still counts as evidence.
_SHORTLIST = 9


class Turn(NamedTuple):
    speakers: tuple[Candidate, ...]  # The likeliest first.
    addressees: tuple[CharacterId, ...]


def rank(scene: Scene, wanted: range) -> Iterator[tuple[Candidate, ...]]:
    return (turn.speakers for turn in follow(scene, wanted))


def follow(scene: Scene, wanted: range) -> Iterator[Turn]:
    if not scene.characters:
        yield from (Turn((), ()) for _ in wanted)
        return
    # Before the wanted quotations, a suggestion that stands is better than no knowledge.
    parties: list[Party] = [
        (q.speaker, q.addressees) if number < wanted.start else _answers(q)
        for number, q in enumerate(scene.quotations)
    ]
    for start in range(wanted.start, wanted.stop, _STEP):
        yield from _decide(scene, range(start, min(start + _STEP, wanted.stop)), parties)


def _answers(quotation: Quotation) -> Party:
    return answered_speaker(quotation), quotation.addressees if is_answered(quotation, "addressees") else ()


def _decide(scene: Scene, wanted: range, parties: list[Party]) -> Iterator[Turn]:
    vocabulary, networks = load_model(weights.folder() / conversation.WEIGHTS)
    first, stop = max(0, wanted.start - BEFORE), min(len(parties), wanted.stop + AFTER)
    origin = max(0, first - PAST)
    readings = scene.read(range(origin, stop))
    cues = [reading.cues for reading in readings]
    cast = choose_candidates(scene.roster, cues[first - origin :], parties[origin:stop])
    recent = (who for speaker, heard in parties[max(0, wanted.start - 4) : stop] for who in (speaker, *heard))
    cast = list(dict.fromkeys([*cast, *(who for who in recent if who in scene.roster.characters and who)]))
    window = build_window(scene.roster, cues[: first - origin], cues[first - origin :], cast, vocabulary)
    read = [conversation.read(network, window) for network in networks]
    by_text = np.mean([networks[0].softmax(rounds[-1][..., 0] / SOFTENING) for _, rounds in read], 0)

    hearing = np.mean([networks[0].sigmoid(rounds[-1][..., 1]) for _, rounds in read], 0)

    answered = [n for n in range(first, stop) if answered_speaker(scene.quotations[n]) is not None]
    courses = Courses(networks, mark_parties(parties[origin:stop], cast), window.families)
    reached = wanted.start
    for step, number in enumerate(wanted):
        until = max([number, *(n for n in answered if n <= number + _HINDSIGHT)])
        while reached <= until:
            row, known = reached - first, is_answered(scene.quotations[reached], "addressees")
            courses.advance(
                reached - origin, [x[row] for x, _ in read], window.behind[row], audience_is_known=known
            )
            reached += 1
        distance = min((abs(number - n) for n in answered), default=len(parties))
        trust = _TRUST_IN_TEXT * min(1, max(0, distance - 2) / 12)
        odds = (1 - trust) * courses.speakers(step, until - wanted.start) + trust * by_text[number - first]
        order = np.argsort(-odds, kind="stable")[:_SHORTLIST]
        speaker = answered_speaker(scene.quotations[number]) or cast[order[0]]
        heard = courses.addressees(step, cast.index(speaker) if speaker in cast else order[0])
        if trust > _TRUST_IN_TEXT / 2:  # Guessed audiences drift, each from the last.
            heard = _audience(hearing[number - first], cast.index(speaker) if speaker in cast else order[0])
        addressees = tuple(who for who, hears in zip(cast, heard, strict=True) if hears)
        at = number - origin
        context = (readings[at], cues[at + 1 : at + 2], parties[max(0, number - 8) : number])
        yield Turn(
            tuple(Candidate(cast[n], round(float(odds[n]), 3), reason(cast[n], *context)) for n in order),
            addressees,
        )
        parties[number] = (speaker, addressees)


def _audience(chances: Array, speaker: int) -> Array:
    """Everyone else who is likelier than not to be addressed, and at least the likeliest."""
    others = np.where(np.arange(len(chances)) == speaker, 0, chances)
    return (others > 0.5) | ((others == others.max()) & (others > 0))

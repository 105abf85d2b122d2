"""The default method: speakers and addressees for a conversation as a whole.

Several possible courses of the conversation are drawn turn by turn. Each keeps to the annotator's answers, and
counts for less the more those surprise it. A speaker's probability is the share of the courses that they lead.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from annotator.scheme import Candidate, CharacterId, Quotation
from annotator.suggest import conversation, weights
from annotator.suggest.layers import Array, NumpyLayers, load_model
from annotator.suggest.scene import Scene, answered_speaker, is_answered
from annotator.suggest.speakers.reasons import reason
from annotator.suggest.window import PAST, Party, build_window, choose_candidates, mark_parties

BEFORE = 20  # Quotations that are read on each side of those that are decided.
AFTER = 12
_STEP = 40
_COURSES = 24
_HINDSIGHT = 4  # An answer this many quotations further on still counts as evidence.
_SHORTLIST = 9
_SOFTENING = 1.25  # On a novel that it has not seen, the network is too sure by about this factor.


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
    vocabulary, layers = load_model(weights.folder() / conversation.WEIGHTS)
    first, stop = max(0, wanted.start - BEFORE), min(len(parties), wanted.stop + AFTER)
    origin = max(0, first - PAST)
    readings = scene.read(range(origin, stop))
    cues = [reading.cues for reading in readings]
    cast = choose_candidates(scene.roster, cues[first - origin :], parties[origin:stop])
    recent = (who for speaker, heard in parties[max(0, wanted.start - 4) : stop] for who in (speaker, *heard))
    cast = list(dict.fromkeys([*cast, *(who for who in recent if who in scene.roster.characters and who)]))
    window = build_window(scene.roster, cues[: first - origin], cues[first - origin :], cast, vocabulary)
    states, _ = conversation.read(layers, window)

    answered = [number for number in range(wanted.start, stop) if parties[number][0] is not None]
    courses = _Courses(layers, mark_parties(parties[origin:stop], cast), window.families)
    reached = wanted.start
    for step, number in enumerate(wanted):
        while reached <= max([number, *(n for n in answered if n <= number + _HINDSIGHT)]):
            row = reached - first
            courses.advance(reached - origin, states[row], window.behind[row], scene.quotations[reached])
            reached += 1
        odds = courses.speakers(step)
        order = np.argsort(-odds, kind="stable")[:_SHORTLIST]
        speaker = answered_speaker(scene.quotations[number]) or cast[order[0]]
        heard = courses.addressees(step, cast.index(speaker) if speaker in cast else order[0])
        addressees = tuple(who for who, hears in zip(cast, heard, strict=True) if hears)
        at = number - origin
        context = (readings[at], cues[at + 1 : at + 2], parties[max(0, number - 8) : number])
        yield Turn(
            tuple(Candidate(cast[n], round(float(odds[n]), 3), reason(cast[n], *context)) for n in order),
            addressees,
        )
        parties[number] = (speaker, addressees)


class _Step(NamedTuple):
    odds: Array  # Courses × candidates: of being the speaker, given the course so far.
    speaks: Array
    states: Array
    recalled: Array


class _Courses:
    def __init__(self, layers: NumpyLayers, marks: Array, families: Array) -> None:
        self._layers, self._families = layers, families
        self._marks = np.repeat(marks[None], _COURSES, 0)
        self._weights: list[Array] = []  # Of each course, by each step's answer.
        self._steps: list[_Step] = []
        self._random = np.random.default_rng(0)

    def advance(self, row: int, state: Array, ties: Array, quotation: Quotation) -> None:
        layers, marks = self._layers, self._marks
        recalled = conversation.recall(layers, ties, marks, self._families)
        states, scores = conversation.choose_speaker(layers, state, recalled)
        odds = layers.softmax(scores / _SOFTENING)
        given = marks[0, row, :, 0]
        self._weights.append(odds @ given + 1e-3 if given.any() else np.ones(len(marks)))
        if not given.any():
            draws = (self._random.permutation(len(marks))[:, None] + 0.5) / len(marks)
            marks[np.arange(len(marks)), row, (odds.cumsum(1) >= draws).argmax(1), 0] = 1
        speaks = marks[:, row, :, 0]
        if not is_answered(quotation, "addressees"):
            marks[:, row, :, 1] = _audiences(layers, states, recalled, speaks)
        self._steps.append(_Step(odds, speaks, states, recalled))

    def speakers(self, step: int) -> Array:
        earlier, later = (np.prod([np.ones(len(self._marks)), *w], 0) for w in self._around(step))
        now = self._steps[step]
        odds = np.average(now.odds, 0, earlier)
        # Answers further on speak for the speakers of the courses that expected them.
        mean = np.average(later, weights=earlier)
        odds = odds * ((earlier * later) @ now.speaks + 0.1 * mean * earlier.mean())
        odds = odds / (earlier @ now.speaks + 0.1 * earlier.mean())
        return odds / odds.sum()

    def _around(self, step: int) -> tuple[Sequence[Array], Sequence[Array]]:
        return self._weights[max(0, step - 3) : step], self._weights[step + 1 : step + 1 + _HINDSIGHT]

    def addressees(self, step: int, speaker: int) -> Array:
        """Whom most of the courses have this speaker address."""
        now = self._steps[step]
        speaks = np.zeros_like(now.speaks)
        speaks[:, speaker] = 1
        audiences = _audiences(self._layers, now.states, now.recalled, speaks)
        same = (audiences[:, None] == audiences).all(-1)
        return audiences[(same @ now.odds[:, speaker]).argmax()]


def _audiences(layers: NumpyLayers, states: Array, recalled: Array, speaks: Array) -> Array:
    """For each course, the likeliest set of addressees."""
    shares, members = conversation.choose_addressees(layers, states, recalled, speaks)
    chances = layers.sigmoid(members).clip(1e-4, 1 - 1e-4)
    strongest = members == members.max(1, keepdims=True)
    options = np.concatenate([members > 0, strongest], -1).swapaxes(1, 2).astype(np.float32)
    likelihoods = np.exp(options @ np.log(chances) + (1 - options) @ np.log(1 - chances))
    best = (likelihoods @ layers.softmax(shares)[..., None])[..., 0].argmax(1)
    return options[np.arange(len(best)), best]

"""The likeliest courses of a conversation, extended turn by turn. Each keeps to the annotator's answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.suggest import conversation
from annotator.suggest.layers import Array, NumpyLayers

_MOST = 8
_LEAST_WEIGHT = 0.01
_MEMORY = 3  # Courses that agree on this many last speakers go on as one.
SOFTENING = 1.1  # On a novel that they have not seen, the networks are too sure by about this factor.


class _Step(NamedTuple):
    weights: Array  # Of the courses before this turn.
    odds: Array  # Courses × candidates: of speaking now.
    successors: Array  # Courses × candidates: the course that each choice goes on as, or -1.
    audiences: dict[tuple[int, int], Array]  # For each choice that goes on.


class Courses:
    def __init__(self, networks: Sequence[NumpyLayers], marks: Array, families: Array) -> None:
        """`marks` holds what is known of who speaks and who is addressed."""
        self._networks, self._families = networks, families
        self._marks = marks[None]
        self._weights = np.ones(1)
        self._steps: list[_Step] = []

    def advance(self, row: int, states: Sequence[Array], ties: Array, *, audience_is_known: bool) -> None:
        """Extend every course by the quotation at `row`, of which each network has read one of `states`."""
        marks, networks = self._marks, self._networks
        recalled = conversation.recall(networks[0], ties, marks, self._families)
        turns = [
            conversation.choose_speaker(net, state, recalled)
            for net, state in zip(networks, states, strict=True)
        ]
        odds = np.mean([networks[0].softmax(scores / SOFTENING) for _, scores in turns], 0)
        given = marks[0, row, :, 0]
        allowed = (odds + 1e-3) * given if given.any() else odds
        joint = self._weights[:, None] * allowed
        joint /= joint.sum()
        best = np.argsort(-joint, axis=None)[: 2 * _MOST]
        parents, speakers = np.unravel_index(
            best[joint.flat[best] >= min(_LEAST_WEIGHT, joint.max())], joint.shape
        )

        extended = marks[parents]
        extended[np.arange(len(parents)), row, speakers, 0] = 1
        if not audience_is_known:
            heard = [state[parents] for state, _ in turns]
            extended[:, row, :, 1] = likeliest_audiences(
                networks, heard, recalled[parents], extended[:, row, :, 0]
            )
        endings = [course[max(0, row + 1 - _MEMORY) : row + 1, :, 0].tobytes() for course in extended]
        kept = list(dict.fromkeys(endings))[:_MOST]
        successors, weights = np.full(joint.shape, -1), np.zeros(len(kept))
        for parent, speaker, ending in zip(parents, speakers, endings, strict=True):
            if ending in kept:
                successors[parent, speaker] = kept.index(ending)
                weights[kept.index(ending)] += joint[parent, speaker]
        audiences = dict(zip(zip(parents, speakers, strict=True), extended[:, row, :, 1], strict=True))
        self._steps.append(_Step(self._weights, allowed if given.any() else odds, successors, audiences))
        self._marks, self._weights = (
            extended[[endings.index(ending) for ending in kept]],
            weights / weights.sum(),
        )

    def speakers(self, step: int, until: int) -> Array:
        """Each candidate's probability at a step, given the answers up to a later one."""
        later = np.ones(_MOST + 1)
        for each in self._steps[until : step - 1 if step else None : -1]:
            backed = each.odds * later[each.successors]
            if each is self._steps[step]:
                odds = each.weights @ backed
                return odds / odds.sum()
            # A course that was dropped, at -1, is taken to do as well as the average.
            later = np.full(_MOST + 1, each.weights @ backed.sum(1))
            later[: len(backed)] = backed.sum(1)
        raise IndexError(step)

    def addressees(self, step: int, speaker: int) -> Array:
        """Whom the courses mostly have this speaker address or, if none has them speak, the likeliest speaker."""
        now = self._steps[step]
        votes: dict[bytes, float] = {}
        for (parent, who), audience in now.audiences.items():
            vote = (
                now.weights[parent]
                * now.odds[parent, who]
                * (1 if who == speaker else 1e-6 * (1 - audience[speaker]))
            )
            votes[audience.tobytes()] = votes.get(audience.tobytes(), 0) + vote
        return np.frombuffer(max(votes, key=votes.__getitem__), np.float32)


def likeliest_audiences(
    networks: Sequence[NumpyLayers], states: Sequence[Array], recalled: Array, speaks: Array
) -> Array:
    """For each course, the likeliest whole set of addressees."""
    scored = [
        conversation.choose_addressees(net, x, recalled, speaks)
        for net, x in zip(networks, states, strict=True)
    ]
    shares = np.concatenate([networks[0].softmax(shares) for shares, _ in scored], -1)
    members = np.concatenate([members for _, members in scored], -1)
    chances = networks[0].sigmoid(members).clip(1e-4, 1 - 1e-4)
    strongest = members == members.max(1, keepdims=True)
    options = np.concatenate([members > 0, strongest], -1).swapaxes(1, 2).astype(np.float32)
    likelihoods = np.exp(options @ np.log(chances) + (1 - options) @ np.log(1 - chances))
    best = (likelihoods @ shares[..., None])[..., 0].argmax(1)
    return options[np.arange(len(best)), best]

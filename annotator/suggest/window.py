"""A run of quotations and the characters who could take part in it, as the arrays that the network reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from annotator.scheme import GROUP, NARRATOR, UNKNOWABLE, CharacterId
from annotator.suggest.cues import GENDERS, Cues, Keys
from annotator.suggest.layers import Array, Vocabulary
from annotator.suggest.lexicon import words_of
from annotator.suggest.names import is_description
from annotator.suggest.roster import Roster
from annotator.suggest.scorer import Features, band

PAST = 64  # The quotations before a window whose speakers and addressees it remembers.
_MOST_CANDIDATES = 22
_WEIGHTS = {"subject": 20, "call": 4, "tag": 4, "speech": 0.5}
_DECAYS = (0.75, 0.92, 0.98)

Party = tuple[CharacterId | None, Sequence[CharacterId]]  # A speaker and the addressees.


class Window(NamedTuple):
    """With Q quotations, C candidates, A appearances and P quotations of the past."""

    quotations: Array  # Q bags of features.
    gendered: Array  # Q × 3 bags.
    candidates: Array  # C bags.
    genders: Array  # C places in GENDERS.
    families: Array  # C × C: whether two share a surname.
    appearances: Array  # A bags.
    cells: Array  # A places in the flattened Q × C grid.
    around: Array  # Q × kinds × Q: how each quotation is tied to the others.
    behind: Array  # Q × kinds × (P + Q): how it is tied to the earlier ones.


def choose_candidates(roster: Roster, cues: Sequence[Cues], known: Iterable[Party]) -> list[CharacterId]:
    """Those who appear most in these quotations, or are known to have spoken or listened lately."""
    weights: Counter[CharacterId] = Counter()
    for appearance in chain.from_iterable(one.appearances for one in cues):
        weights[appearance.who] += int(2 * _WEIGHTS.get(appearance.role, 1))
    for speaker, addressees in known:
        weights.update(dict.fromkeys(addressees, 4) | ({speaker: 12} if speaker else {}))
    # "His wife" may be someone whom these pages never name.
    weights.update({kin: 1 for who, _ in weights.most_common(4) for kin in roster.family(who)})
    weights.update(dict.fromkeys(roster.narrators, 1000) | dict.fromkeys(roster.nobodies, 8))
    listed = [who for who, _ in weights.most_common() if who in roster.characters]
    spare = list(roster.characters)[:8] if len(listed) < 8 else []
    return list(dict.fromkeys([*listed, *spare]))[:_MOST_CANDIDATES]


def build_window(
    roster: Roster,
    past: Sequence[Cues],
    cues: Sequence[Cues],
    cast: Sequence[CharacterId],
    vocabulary: Vocabulary,
) -> Window:
    column = {who: at for at, who in enumerate(cast)}
    appearing = [
        (row * len(cast) + column[appearance.who], appearance.features)
        for row, one in enumerate(cues)
        for appearance in one.appearances
        if appearance.who in column
    ]
    everything = [*past, *cues]
    roles = Counter((a.who, a.role) for one in everything for a in one.appearances)
    families = np.zeros((len(cast), len(cast)), np.float32)
    for who, at in column.items():
        families[at, [column[other] for other in roster.family(who) if other in column]] = 1
    shared = [
        _sharing([one.keys[kind] for one in everything])[len(past) :] for kind in range(len(Keys._fields))
    ]
    apart = np.arange(len(past), len(everything))[:, None] - np.arange(len(everything))
    here = apart[:, len(past) :]
    return Window(
        quotations=vocabulary.bags([one.features for one in cues]),
        gendered=vocabulary.bags([bag for one in cues for bag in one.gendered]).reshape(len(cues), 3, -1),
        candidates=vocabulary.bags([describe(roster, who, roles) for who in cast]),
        genders=np.array([GENDERS.index(roster.genders[who]) for who in cast]),
        families=families,
        appearances=vocabulary.bags([features for _, features in appearing]),
        cells=np.array([cell for cell, _ in appearing], np.int64),
        around=_ties([here == n for n in (-2, -1, 1, 2)], abs(here), [s[:, len(past) :] for s in shared]),
        behind=_ties([apart == n for n in range(1, 7)], apart.clip(0), shared),
    )


def describe(roster: Roster, who: CharacterId, roles: Counter[tuple[CharacterId, str]]) -> Features:
    names = roster.characters[who].names
    words = words_of(names[0]) or [""]
    return [
        f"is {roster.genders[who]}",
        f"titled {roster.titles.get(who)}",
        f"described {is_description(words)}",
        *(f"is {name}" for name in (NARRATOR, GROUP, UNKNOWABLE) if name in names),
        *(f"often {role} {band(roles[who, role], 1, 3, 8)}" for role in ("subject", "call", "before")),
    ]


def _sharing(keys: Sequence[Sequence[str]]) -> Array:
    """For each two quotations, how much they have in common. A key counts for less the more have it."""
    counts = Counter(chain.from_iterable(map(dict.fromkeys, keys)))
    columns = {key: at for at, key in enumerate(key for key, count in counts.items() if count > 1)}
    has = np.zeros((len(keys), len(columns) + 1), np.float32)
    rows = np.repeat(np.arange(len(keys)), list(map(len, keys)))
    has[rows, [columns.get(key, -1) for key in chain.from_iterable(keys)]] = 1
    has = has[:, :-1]
    return (has / has.sum(0) ** 0.75) @ has.T


def _ties(neighbours: Sequence[Array], distance: Array, shared: Sequence[Array]) -> Array:
    """Quotations at distance 0 are tied to nothing."""
    tied = distance > 0
    fading = [(1 - decay) * 2 * decay**distance * tied for decay in _DECAYS]
    weighed = [*(sharing * tied * 0.97**distance for sharing in shared), shared[-1] * tied * 0.6**distance]
    shares = [weights / (weights.sum(1, keepdims=True) + 0.2) for weights in weighed]
    return np.stack([*neighbours, *fading, *shares], 1).astype(np.float32)


def mark_parties(parties: Sequence[Party], cast: Sequence[CharacterId]) -> Array:
    """Quotations × candidates × 2: who speaks, and who is addressed."""
    column = {who: at for at, who in enumerate(cast)}
    marks = np.zeros((len(parties), len(cast), 2), np.float32)
    for row, (speaker, addressees) in enumerate(parties):
        for side, people in enumerate(([speaker], addressees)):
            for who in people:
                if who in column:
                    marks[row, column[who], side] = 1
    return marks

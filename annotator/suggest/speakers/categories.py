"""Elson and McKeown (2010): a quotation's syntactic category implies its speaker, or picks a learner to find them.

Each reason begins with the name of the category.
"""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
import numpy as np

from annotator.scheme import Candidate, CharacterId
from annotator.suggest import weights
from annotator.suggest.layers import Array
from annotator.suggest.passages import BREAK, STOPS, Token
from annotator.suggest.scene import Scene
from annotator.suggest.speakers.discourse import Discourse, Setting, read_through
from annotator.suggest.speakers.learners import Solver
from annotator.suggest.speakers.syntax import Category, categorise
from annotator.suggest.verbs import SPEECH_VERBS

WEIGHTS = "categories.json"
_MOST = 10  # Candidates.


def rank(scene: Scene, wanted: range) -> Iterator[Sequence[Candidate]]:
    solvers = msgspec.json.decode((weights.folder() / WEIGHTS).read_bytes(), type=dict[str, Solver])
    return read_through(scene, wanted, partial(_choose, solvers))


def _choose(solvers: dict[str, Solver], discourse: Discourse, setting: Setting) -> list[Candidate]:
    category = categorise(discourse, setting)
    if category.implied:
        return [Candidate(category.implied, 0.9, category.name)]
    people, features = describe_candidates(discourse, setting, category)
    if not people or category.name not in solvers:
        return []
    best, odds = solvers[category.name].solve(features)
    order = np.argsort(-odds, kind="stable")[: 0 if best is None else None]
    return [Candidate(people[at], round(float(odds[at]), 3), f"{category.name}: learned") for at in order]


def describe_candidates(
    discourse: Discourse, setting: Setting, category: Category
) -> tuple[list[CharacterId], Array]:
    """Those who appear near the quotation or have just spoken, with a row of features in 0–1 for each."""
    passage = setting.passage
    start, end = passage.place.parts[0].start, passage.place.parts[-1].end
    tokens = [*passage.before, *(token for gap in passage.between for token in gap), *passage.after]
    ahead = [(who, t) for t in tokens if t.start > start and t.characters and (who := discourse.bearer(t))]
    appearances = sorted(
        [*discourse.appearances, *ahead], key=lambda one: max(start - one[1].end, one[1].start - end)
    )
    nearest = dict(reversed(appearances))
    outward = list(dict.fromkeys(who for who, _ in appearances))
    matching = [who for who in outward if discourse.fits(who, category.gender)]
    called = discourse.settings[-1].calls if discourse.settings else []
    recent = discourse.speakers[:-11:-1]
    people = list(dict.fromkeys(filter(None, [*recent[:4], *called, *matching[:5], *recent, *outward])))[
        :_MOST
    ]
    places = {token: at for at, token in enumerate(tokens)}
    speech = [token for part in passage.speech for token in part]
    quotation = [
        _scaled(len(speech), 300),
        not setting.lead,
        setting.closes_paragraph,
        setting.follows_in_paragraph,
        min(setting.breaks, 4) / 4,
        _scaled(len(setting.narration), 300),
        _scaled(sum(bool(token.characters) for token in setting.narration), 10),
        bool(setting.named),
    ]

    def mention(token: Token | None) -> list[float]:
        at = places.get(token) if token else None
        if token is None or at is None:
            return [_scaled(start - token.end, 20_000) if token else 1, 0, 0, 1, 1, 1, *[0] * 8]
        between = [t.word for t in tokens if token.end <= t.start < start or end <= t.start < token.start]
        beside = [
            tokens[at + step] if 0 <= at + step < len(tokens) else token._replace(word=BREAK)
            for step in (-1, 1)
        ]
        return [
            _scaled(max(start - token.end, token.start - end, 0), 20_000),
            token.start > start,
            token in setting.narration,
            min(between.count(BREAK), 3) / 3,
            min(sum(word in STOPS for word in between), 4) / 4,
            min(between.count(","), 4) / 4,
            token.possessive,
            token == next((t for t in setting.narration if t.characters), None),
            *(
                test
                for t in beside
                for test in (t.word in SPEECH_VERBS, not t.word[-1].isalnum(), bool(t.characters))
            ),
        ]

    rows = [
        [
            *mention(nearest.get(who)),
            min(matching.index(who), 6) / 6 if who in matching else 1,
            discourse.fits(who, category.gender),
            recent.count(who) / 10,
            *(discourse.speaker(back) == who for back in (1, 2, 3, 4)),
            who == next((other for other in recent if other != recent[0]), None),
            discourse.speaker(1) == who and setting.breaks == 1,
            _scaled(discourse.counts[who], 2000),
            _scaled(sum(other == who for other, _ in appearances[:15]), 15),
            who in setting.named,
            who in setting.calls,
            who in called,
            who in discourse.roster.narrators,
            *quotation,
        ]
        for who in people
    ]
    return people, np.array(rows, float)


def _scaled(count: float, most: float) -> float:
    return min(1, math.log1p(max(count, 0)) / math.log1p(most))

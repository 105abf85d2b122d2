"""Elson and McKeown's three learners as plain numbers, and their ways of reconciling the candidates' scores."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from annotator.suggest.layers import Array

Reconciliation = Literal["label", "single", "hybrid", "combined"]

# What is taken from each candidate's features, to make them relative to the set.
NORMS: dict[str, Callable[[Array], Array]] = {
    "absolute": lambda features: 0,
    "mean": lambda features: features.mean(0),
    "median": lambda features: np.median(features, 0),
    "product": lambda features: features.prod(0),
    "max": lambda features: features.max(0),
    "min": lambda features: features.min(0),
}
COMBINATIONS: dict[str, Callable[..., Array]] = {
    "mean": np.mean,
    "median": np.median,
    "product": np.prod,
    "max": np.max,
}


class Logistic(Struct, tag=True):
    weights: list[float]
    bias: float

    def probabilities(self, features: Array) -> Array:
        return 1 / (1 + np.exp(-(features @ self.weights + self.bias)))


class Rule(Struct, array_like=True):
    conditions: list[tuple[int, bool, float]]  # A feature, whether it must be above the limit, and the limit.
    probability: float

    def covers(self, features: Array) -> Array:
        covered = np.ones(len(features), bool)
        for feature, above, limit in self.conditions:
            covered &= (features[:, feature] > limit) == above
        return covered


class RuleList(Struct, tag=True):
    """The first rule that covers a candidate decides. The last has no conditions."""

    rules: list[Rule]

    def probabilities(self, features: Array) -> Array:
        return np.select(
            [rule.covers(features) for rule in self.rules], [rule.probability for rule in self.rules]
        )


class Tree(Struct, tag=True):
    nodes: list[
        tuple[int, float, int, int, float]
    ]  # Feature, limit, the two children or -1, and probability.

    def probabilities(self, features: Array) -> Array:
        def descend(row: list[float]) -> float:
            feature, limit, below, above, probability = self.nodes[0]
            while below >= 0:
                feature, limit, below, above, probability = self.nodes[
                    above if row[feature] > limit else below
                ]
            return probability

        return np.array([descend(row) for row in features.tolist()])


class Solver(Struct):
    """The setting that did best for one category."""

    norm: str
    learners: list[Logistic | Tree | RuleList]
    reconciliation: Reconciliation
    combination: str = "mean"
    threshold: float = 0

    def solve(self, features: Array) -> tuple[int | None, Array]:
        """The speaker's row, or None for "not spoken by any character", and each row's probability."""
        relative = features - NORMS[self.norm](features)
        return self.reconcile([learner.probabilities(relative) for learner in self.learners])

    def reconcile(self, scores: Sequence[Array]) -> tuple[int | None, Array]:
        odds = COMBINATIONS[self.combination](scores, axis=0) if len(scores) > 1 else scores[0]
        best = int(odds.argmax())
        labelled = int((odds > 0.5).sum())
        spoken = {"label": labelled == 1, "hybrid": labelled > 0}.get(
            self.reconciliation, odds[best] >= self.threshold
        )
        return best if spoken else None, odds

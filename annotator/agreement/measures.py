"""Agreement coefficients with bootstrap intervals. docs/agreement.md defines each."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, count
from typing import Any

import numpy as np
from msgspec import Struct

from annotator.agreement.sides import Value
from annotator.scheme.attributes import Scale

Unit = Mapping[str, Value]  # What each annotator gave for one thing.
Pattern = tuple[tuple[str, Value], ...]  # The same, in order of name.
Array = Any

RESAMPLES = 1000


class Measure(Struct, frozen=True):
    """None means undefined, or that the coefficient does not apply."""

    n: int = 0
    observed: float | None = None
    cohen_kappa: float | None = None
    fleiss_kappa: float | None = None
    krippendorff_alpha: float | None = None
    f1: float | None = None
    intervals: dict[str, tuple[float, float]] = {}  # 95%, by coefficient.


def measure(units: Iterable[Unit], scale: Scale, clusters: Iterable[Hashable] | None = None) -> Measure:
    """The intervals resample the units' `clusters`. By default, each unit is one."""
    labelled = zip(count() if clusters is None else clusters, units, strict=False)
    return measure_patterns(
        Counter((c, pattern_of(unit, scale)) for c, unit in labelled if len(unit) > 1), scale
    )


def pattern_of(unit: Unit, scale: Scale) -> Pattern:
    """A novel repeats few patterns of answers, so each is worked out once and weighed."""
    if scale in ("nominal", "sets"):
        return tuple(sorted(unit.items()))
    numbers: dict[str, str] = {}  # Only which members are the same matters here.
    return tuple(
        (rater, tuple(sorted([numbers.setdefault(member, str(len(numbers))) for member in value])))
        for rater, value in sorted(unit.items())
    )


def measure_patterns(counts: Mapping[tuple[Hashable, Pattern], int], scale: Scale) -> Measure:
    """From how often each cluster has each pattern. A single cluster gives no intervals."""
    if not counts:
        return Measure()
    sample = _Sample(counts)
    answers = [[value for _, value in pattern] for pattern in sample.patterns]
    with np.errstate(all="ignore"):
        units = sample.total([1] * len(answers))
        figures = {"observed": sample.total([_share_agreeing(unit) for unit in answers]) / units}
        if scale == "spans":
            shared = [sum(2 * len({*a} & {*b}) for a, b in combinations(unit, 2)) for unit in answers]
            marked = [(len(unit) - 1) * sum(map(len, unit)) for unit in answers]
            figures["f1"] = sample.total(shared) / sample.total(marked)
        if scale in ("nominal", "sets"):
            figures |= _corrected(sample, answers, figures["observed"], scale)
    defined = {name: values for name, values in figures.items() if np.isfinite(values[0])}
    return Measure(
        n=int(units[0]),
        intervals={name: _interval(values) for name, values in defined.items() if len(values) > 1},
        **{name: round(float(values[0]), 6) for name, values in defined.items()},
    )


class _Sample:
    """Sums over the units: first as they are, and then in each resample of the clusters."""

    def __init__(self, counts: Mapping[tuple[Hashable, Pattern], int]) -> None:
        clusters = _numbered(cluster for cluster, _ in counts)
        self.patterns = _numbered(pattern for _, pattern in counts)
        self.cluster = np.array([clusters[cluster] for cluster, _ in counts])
        self.pattern = np.array([self.patterns[pattern] for _, pattern in counts])
        self.counts = np.array(list(counts.values()), float)
        size = len(clusters)
        draws = np.random.default_rng(0).integers(size, size=(RESAMPLES, size)) if size > 1 else ()
        self.weights = np.array([np.ones(size), *(np.bincount(draw, minlength=size) for draw in draws)])

    def total(self, by_pattern: Sequence[float]) -> Array:
        return self.weights @ np.bincount(self.cluster, self.counts * np.array(by_pattern)[self.pattern])

    def frequencies(self, by_pattern: Sequence[Sequence[int]], values: int) -> Array:
        """How often each value is given, from the numbers of the values in each pattern."""
        sizes = np.array([len(own) for own in by_pattern])[self.pattern]
        given = np.concatenate([by_pattern[pattern] for pattern in self.pattern])
        counts = np.repeat(self.counts, sizes)
        if len(self.weights) == 1:
            return np.bincount(given, counts, values)[None]
        from scipy import sparse  # Slow to import, and most commands never need it.

        shape = self.weights.shape[1], values
        return self.weights @ sparse.csr_array((counts, (np.repeat(self.cluster, sizes), given)), shape)


def _numbered(things: Iterable[Any]) -> dict[Any, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things))}


def _interval(values: Array) -> tuple[float, float]:
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return round(float(low), 4), round(float(high), 4)


def _share_agreeing(unit: Sequence[Value]) -> float:
    return sum(unit.count(value) - 1 for value in unit) / (len(unit) * (len(unit) - 1))


def _corrected(
    sample: _Sample, answers: list[list[Value]], observed: Array, scale: Scale
) -> dict[str, Array]:
    values = _numbered(value for unit in answers for value in unit)
    numbers = [[values[value] for value in unit] for unit in answers]
    pooled = sample.frequencies(numbers, len(values))
    given = pooled.sum(1)
    equal = (pooled**2).sum(1)

    alike = _alike_by_chance(pooled, list(values)) if scale == "sets" else equal
    within = [_distances(unit, scale) / (len(unit) - 1) for unit in answers]
    figures = {"krippendorff_alpha": 1 - sample.total(within) * (given - 1) / (given**2 - alike)}
    if len(set(map(len, answers))) == 1:  # Fleiss' kappa needs the same number of answers for every unit.
        figures["fleiss_kappa"] = _kappa(observed, equal / given**2)
    if len({rater for pattern in sample.patterns for rater, _ in pattern}) == 2:
        first = sample.frequencies([own[:1] for own in numbers], len(values))
        figures["cohen_kappa"] = _kappa(observed, (first * (pooled - first)).sum(1) / (given / 2) ** 2)
    return figures


def _kappa(observed: Array, expected: Array) -> Array:
    return np.where(1 - expected < 1e-12, np.nan, (observed - expected) / (1 - expected))


def _distances(unit: Sequence[Value], scale: Scale) -> float:
    """Summed over the ordered pairs of a unit's answers."""
    return sum(
        2 * unit.count(one) * unit.count(other) * (1 - _likeness(one, other) if scale == "sets" else 1)
        for one, other in combinations(dict.fromkeys(unit), 2)
    )


@lru_cache(maxsize=100_000)
def _likeness(one: Value, other: Value) -> float:
    """One less Passonneau's MASI distance, for two sets that differ."""
    shared = len({*one} & {*other})
    nested = shared == min(len(one), len(other))
    return shared / (len(one) + len(other) - shared) * (2 / 3 if nested else 1 / 3)


def _alike_by_chance(pooled: Array, values: Sequence[Value]) -> Array:
    """The likeness of all pairs of answers. Only sets that share a member have any, so the rest are skipped."""
    holders: dict[str, list[int]] = {}
    for number, value in enumerate(values):
        for member in value:
            holders.setdefault(member, []).append(number)
    alike = (pooled**2).sum(1)
    by_value = np.ascontiguousarray(pooled.T)
    for number, value in enumerate(values):
        if later := sorted({other for member in value for other in holders[member] if other > number}):
            likeness = np.array([_likeness(value, values[other]) for other in later])
            alike += 2 * by_value[number] * (likeness @ by_value[later])
    return alike

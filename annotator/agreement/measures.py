"""Agreement coefficients with bootstrap intervals. docs/agreement.md defines each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal

import numpy as np
from msgspec import Struct

Value = tuple[str, ...]  # A sorted set. A single answer is a set of one.
Unit = Mapping[str, Value]  # What each annotator gave for one thing.
# Chance correction needs answers that recur, so it does not apply to spans and free text.
Scale = Literal["open", "spans", "nominal", "sets"]
Array = Any

_RESAMPLES = 300


class Measure(Struct, frozen=True):
    """None means undefined, or that the coefficient does not apply."""

    n: int = 0
    observed: float | None = None
    cohen_kappa: float | None = None
    fleiss_kappa: float | None = None
    krippendorff_alpha: float | None = None
    f1: float | None = None
    intervals: dict[str, tuple[float, float]] = {}  # 95%, by coefficient.


def measure(units: Iterable[Unit], scale: Scale, *, intervals: bool = True) -> Measure:
    # A novel repeats few patterns of answers, so each is worked out once and weighed.
    patterns: Counter[tuple[tuple[str, Value], ...]] = Counter()
    for given, count in Counter(tuple(unit.items()) for unit in units if len(unit) > 1).items():
        patterns[_pattern(dict(given), scale)] += count
    if not patterns:
        return Measure()
    rated = [dict(pattern) for pattern in patterns]
    counts = np.array(list(patterns.values()), float)
    total = patterns.total()
    samples = np.random.default_rng(0).multinomial(total, counts / total, _RESAMPLES) if intervals else ()
    weights = np.array([counts, *samples])
    with np.errstate(all="ignore"):
        figures = {"observed": weights @ [_share_agreeing(unit) for unit in rated] / total}
        if scale == "spans":
            figures["f1"] = _f1(rated, weights)
        if scale in ("nominal", "sets"):
            figures |= _corrected(rated, weights, scale)
    defined = {name: values for name, values in figures.items() if np.isfinite(values[0])}
    return Measure(
        n=total,
        intervals={name: _interval(values) for name, values in defined.items() if intervals and total > 1},
        **{name: round(float(values[0]), 6) for name, values in defined.items()},
    )


def _pattern(unit: Unit, scale: Scale) -> tuple[tuple[str, Value], ...]:
    if scale in ("nominal", "sets"):
        return tuple(sorted(unit.items()))
    numbers: dict[str, str] = {}  # Only which members are the same matters here.
    return tuple(
        (rater, tuple(sorted([numbers.setdefault(member, str(len(numbers))) for member in value])))
        for rater, value in sorted(unit.items())
    )


def _interval(values: Array) -> tuple[float, float]:
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return round(float(low), 4), round(float(high), 4)


def _share_agreeing(unit: Unit) -> float:
    pairs = list(combinations(unit.values(), 2))
    return sum(one == other for one, other in pairs) / len(pairs)


def _f1(units: Sequence[Unit], weights: Array) -> Array:
    pairs = [list(combinations(map(set, unit.values()), 2)) for unit in units]
    shared = [sum(2 * len(one & other) for one, other in own) for own in pairs]
    marked = [sum(len(one) + len(other) for one, other in own) for own in pairs]
    return (weights @ shared) / (weights @ marked)


def _corrected(units: Sequence[Unit], weights: Array, scale: Scale) -> dict[str, Array]:
    values = {value: at for at, value in enumerate({v: None for unit in units for v in unit.values()})}
    raters = sorted({rater for unit in units for rater in unit})
    chosen = np.zeros((len(raters), len(units), len(values)), np.int8)
    for at, unit in enumerate(units):
        for rater, value in unit.items():
            chosen[raters.index(rater), at, values[value]] = 1
    tallies = chosen.sum(0).astype(float)
    sizes = tallies.sum(1)
    agreeing = np.array([_share_agreeing(unit) for unit in units])

    distances = _masi(list(values)) if scale == "sets" else 1 - np.eye(len(values))
    within = ((tallies @ distances) * tallies).sum(1) / (sizes - 1)
    pooled = weights @ tallies
    between = ((pooled @ distances) * pooled).sum(1) / (pooled.sum(1) - 1)
    figures = {"krippendorff_alpha": 1 - (weights @ within) / between}

    # Fleiss' kappa needs the same number of answers for every unit.
    full = weights * (sizes == sizes.max())
    shares = full @ tallies / (full @ sizes)[:, None]
    figures["fleiss_kappa"] = _kappa(full @ agreeing / full.sum(1), (shares**2).sum(1))
    if len(raters) == 2:
        one, other = (weights @ own.astype(float) / weights.sum(1)[:, None] for own in chosen)
        figures["cohen_kappa"] = _kappa(weights @ agreeing / weights.sum(1), (one * other).sum(1))
    return figures


def _kappa(observed: Array, expected: Array) -> Array:
    return np.where(
        np.isclose(expected, 1, rtol=0, atol=1e-12), np.nan, (observed - expected) / (1 - expected)
    )


def _masi(values: Sequence[Value]) -> Array:
    """Passonneau's distance between each two sets."""
    members = sorted({member for value in values for member in value})
    has = np.array([[member in value for member in members] for value in values], float)
    shared = has @ has.T
    sizes = has.sum(1)
    union = sizes[:, None] + sizes - shared
    nested = shared == np.minimum(sizes[:, None], sizes)
    likeness = shared / np.maximum(union, 1) * np.where(nested, 2 / 3, 1 / 3)
    return np.where(shared == union, 0, 1 - likeness)

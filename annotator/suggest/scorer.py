"""The small network behind the outline's decisions. It scores an option that named features describe.

Each feature has a row of numbers. An option's rows are added up, rectified and weighed.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from annotator.suggest import weights

Features = list[str]
# Is it speech? Does it go on from the last part? Whose name is it? Is it a mention? Whom does it refer to?
Question = Literal["speech", "joining", "alias", "mention", "referent"]

_BATCH = 1024  # Options at a time, so that memory stays flat.


class Scorer:
    def __init__(
        self, features: Sequence[str], rows: NDArray[np.float32], output: NDArray[np.float32]
    ) -> None:
        """Row 0 is the bias, and belongs to no feature. The last column is not rectified."""
        self._index = {feature: row for row, feature in enumerate(features, 1)}
        self._rows = rows.astype(np.float32)
        self._output = output.astype(np.float32)
        self._floor = np.append(np.zeros(len(output) - 1), -np.inf).astype(np.float32)

    def scores(self, options: Iterable[Features], shared: Sequence[str] = ()) -> list[float]:
        """The log-odds of each option. All of them have the `shared` features too."""
        index = self._index.get
        common = list(filter(None, map(index, shared)))
        known = ([0, *common, *filter(None, map(index, option))] for option in options)
        scores: list[float] = []
        while batch := list(islice(known, _BATCH)):
            starts = list(accumulate(map(len, batch[:-1]), initial=0))
            sums = np.add.reduceat(self._rows.take(list(chain.from_iterable(batch)), axis=0), starts)
            scores += (np.maximum(sums, self._floor) @ self._output).tolist()
        return scores

    def save(self, folder: Path, question: Question) -> None:
        features, rows = np.array(list(self._index), str), self._rows.astype(np.float16)
        np.savez_compressed(folder / f"{question}.npz", features=features, rows=rows, output=self._output)


def load_scorer(question: Question) -> Scorer:
    return _load(weights.folder(), question)


@lru_cache(maxsize=10)
def _load(folder: Path, question: Question) -> Scorer:
    with np.load(folder / f"{question}.npz") as arrays:
        return Scorer(arrays["features"].tolist(), arrays["rows"], arrays["output"])


def band(value: float, *limits: float) -> int:
    """How many of the ascending limits a value has reached: a number as a feature."""
    return bisect_right(limits, value)


def steps(name: str, value: float, *limits: float) -> Features:
    """One feature for each limit that a value has reached. This needs fewer examples than a band."""
    return [f"{name} {limit}" for limit in limits if value >= limit]

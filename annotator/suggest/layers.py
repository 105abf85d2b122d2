"""Neural layers in NumPy. Each network is written once against `Layers`, and training swaps in PyTorch."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

Array = Any  # A NumPy array when suggesting, a PyTorch tensor when training.
NEVER = -1e4  # Added to a score, this rules an option out.


class Layers(Protocol):
    """Layers with weights are told apart by name. All work on the last axis, unless they are given one."""

    def dense(self, name: str, x: Array, size: int) -> Array: ...

    def embed(self, name: str, bags: Array, size: int) -> Array:
        """The sum of the vectors of each bag's features."""

    def recur(self, name: str, x: Array, size: int) -> Array:
        """The outputs of an LSTM that reads `x` along its first axis, of three."""

    def relu(self, x: Array) -> Array: ...

    def log(self, x: Array) -> Array: ...

    def norm(self, x: Array) -> Array: ...

    def softmax(self, x: Array, axis: int = -1) -> Array: ...

    def sigmoid(self, x: Array) -> Array: ...

    def drop(self, x: Array) -> Array: ...

    def join(self, *xs: Array) -> Array: ...

    def stack(self, xs: Sequence[Array], axis: int) -> Array: ...

    def flip(self, x: Array) -> Array:
        """`x` with its first axis reversed."""

    def largest(self, x: Array, axis: int) -> Array:
        """The maximum along an axis, which is kept."""

    def gather(self, x: Array, rows: Array, count: int) -> Array:
        """`count` rows, each the sum of the rows of `x` that `rows` sends to it."""


class NumpyLayers:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: weight.astype(np.float32) for name, weight in weights.items()}

    def dense(self, name: str, x: Array, size: int) -> Array:
        flat = x.reshape(-1, x.shape[-1]) @ self._weights[f"{name}.weight"]
        flat += self._weights[f"{name}.bias"]
        return flat.reshape(*x.shape[:-1], size)

    def embed(self, name: str, bags: Array, size: int) -> Array:
        return self._weights[f"{name}.table"].take(np.moveaxis(bags, -1, 0), 0).sum(0)

    def recur(self, name: str, x: Array, size: int) -> Array:
        # The gates are in PyTorch's order: input, forget, cell, output. One tanh serves for all four.
        scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
        inputs = self.dense(name, x, 4 * size) * scale
        weight = self._weights[f"{name}.state"] * scale
        outputs = np.empty((*x.shape[:2], size), np.float32)
        output = cell = np.zeros_like(outputs[0])
        for step, given in enumerate(inputs):
            raw = np.tanh(given + output @ weight)
            gates = 0.5 * raw + 0.5
            cell = gates[:, size : 2 * size] * cell + gates[:, :size] * raw[:, 2 * size : 3 * size]
            output = outputs[step] = gates[:, 3 * size :] * np.tanh(cell)
        return outputs

    def relu(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def log(self, x: Array) -> Array:
        return np.log(x)

    def norm(self, x: Array) -> Array:
        # Products, because NumPy's means are slow along a short axis.
        mean = np.full(x.shape[-1], 1 / x.shape[-1], np.float32)
        centred = x - (x @ mean)[..., None]
        centred *= (((centred * centred) @ mean + 1e-5) ** -0.5)[..., None]
        return centred

    def softmax(self, x: Array, axis: int = -1) -> Array:
        raised = np.exp(x - x.max(axis, keepdims=True))
        return raised / raised.sum(axis, keepdims=True)

    def sigmoid(self, x: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(0.5 * x)

    def drop(self, x: Array) -> Array:
        return x

    def join(self, *xs: Array) -> Array:
        return np.concatenate(xs, -1)

    def stack(self, xs: Sequence[Array], axis: int) -> Array:
        return np.stack(xs, axis)

    def flip(self, x: Array) -> Array:
        return x[::-1]

    def largest(self, x: Array, axis: int) -> Array:
        return x.max(axis, keepdims=True)

    def gather(self, x: Array, rows: Array, count: int) -> Array:
        size = x.shape[1]
        cells = (rows[:, None] * size + np.arange(size)).ravel()
        return np.bincount(cells, x.ravel(), count * size).reshape(count, size).astype(np.float32)


def read_both_ways(layers: Layers, name: str, x: Array, size: int) -> Array:
    """A two-way LSTM, with outputs of this size in all."""
    back = layers.recur(f"{name}.back", layers.flip(x), size // 2)
    return layers.join(layers.recur(f"{name}.forth", x, size // 2), layers.flip(back))


class Vocabulary:
    """Numbers the features that a network knows. Any other is 0, whose vector is zero."""

    def __init__(self, features: Iterable[str]) -> None:
        self.numbers = {feature: number for number, feature in enumerate(features, 1)}

    def bags(self, bags: Sequence[Sequence[str]]) -> Array:
        """One row of numbers for each list of features."""
        find = self.numbers.get
        lengths = np.fromiter(map(len, bags), int, len(bags))
        rows = np.zeros((len(bags), lengths.max(initial=1)), np.int32)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = [find(one, 0) for one in chain(*bags)]
        return rows


class Model(NamedTuple):
    vocabulary: Vocabulary
    networks: list[NumpyLayers]  # Trained alike from different starts. Their opinions are averaged.


def save_model(path: Path, vocabulary: Vocabulary, networks: Sequence[Mapping[str, Array]]) -> None:
    halved: dict[str, Array] = {
        f"{number}:{name}": weight.astype(np.float16)
        for number, weights in enumerate(networks)
        for name, weight in weights.items()
    }
    np.savez_compressed(path, vocabulary=np.array(list(vocabulary.numbers), str), **halved)


@lru_cache(maxsize=4)
def load_model(path: Path) -> Model:
    networks: dict[str, dict[str, Array]] = {}
    with np.load(path) as arrays:
        for key in arrays.keys() - {"vocabulary"}:
            number, name = key.split(":")
            networks.setdefault(number, {})[name] = arrays[key]
        vocabulary = Vocabulary(arrays["vocabulary"].tolist())
    return Model(vocabulary, [NumpyLayers(networks[number]) for number in sorted(networks)])

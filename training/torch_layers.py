"""The layers of `annotator.suggest.layers` in PyTorch, and the loop that fits a network built from them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch
from tqdm import trange

from annotator.suggest.layers import Array, Vocabulary

Batch = TypeVar("Batch")


class TorchLayers:
    """Makes each weight when it is first used."""

    def __init__(self, features: int, dropout: float) -> None:
        self.weights: dict[str, Array] = {}
        self._features = features
        self._dropout = dropout

    def _weight(self, name: str, shape: tuple[int, ...], scale: float) -> Array:
        if name not in self.weights:
            self.weights[name] = torch.empty(shape).uniform_(-scale, scale).requires_grad_()
        return self.weights[name]

    def _affine(self, name: str, inputs: int, outputs: int) -> tuple[Array, Array]:
        weight = self._weight(f"{name}.weight", (inputs, outputs), inputs**-0.5)
        return weight, self._weight(f"{name}.bias", (outputs,), 0)

    def dense(self, name: str, x: Array, size: int) -> Array:
        weight, bias = self._affine(name, x.shape[-1], size)
        return torch.addmm(bias, x.reshape(-1, x.shape[-1]), weight).reshape(*x.shape[:-1], size)

    def embed(self, name: str, bags: Array, size: int) -> Array:
        table = self._weight(f"{name}.table", (self._features + 1, size), 0.05)
        table.data[0] = 0
        rows = bags.reshape(-1, bags.shape[-1])
        kept = (rows > 0) & (torch.rand(rows.shape) >= self._dropout)
        counts = kept.sum(1, dtype=rows.dtype)
        starts = counts.cumsum(0, dtype=rows.dtype) - counts
        sums = torch.nn.functional.embedding_bag(rows[kept], table, starts, mode="sum")
        return sums.reshape(*bags.shape[:-1], size) / (1 - self._dropout)

    def recur(self, name: str, x: Array, size: int) -> Array:
        weight, bias = self._affine(name, x.shape[-1], 4 * size)
        state = self._weight(f"{name}.state", (size, 4 * size), size**-0.5)
        weights = [weight.T.contiguous(), state.T.contiguous(), bias, torch.zeros_like(bias)]
        start = x.new_zeros(1, x.shape[1], size)
        return torch.lstm(x, (start, start), weights, True, 1, 0.0, True, False, False)[0]

    def relu(self, x: Array) -> Array:
        return x.relu()

    def log(self, x: Array) -> Array:
        return x.log()

    def norm(self, x: Array) -> Array:
        return torch.nn.functional.layer_norm(x, x.shape[-1:])

    def softmax(self, x: Array, axis: int = -1) -> Array:
        return x.softmax(axis)

    def sigmoid(self, x: Array) -> Array:
        return x.sigmoid()

    def drop(self, x: Array) -> Array:
        # One mask serves the whole first axis, which is cheaper to draw and suits recurrent layers.
        return x * ((torch.rand(x.shape[1:]) >= self._dropout) / (1 - self._dropout))

    def join(self, *xs: Array) -> Array:
        return torch.cat(xs, -1)

    def stack(self, xs: Sequence[Array], axis: int) -> Array:
        return torch.stack(list(xs), axis)

    def flip(self, x: Array) -> Array:
        return x.flip(0)

    def largest(self, x: Array, axis: int) -> Array:
        return x.amax(axis, keepdim=True)

    def gather(self, x: Array, rows: Array, count: int) -> Array:
        return x.new_zeros(count, x.shape[1]).index_add(0, rows, x)


def common_features(novels: Sequence[Iterable[Sequence[str]]], least: int) -> Vocabulary:
    """The features that occur `least` times and in several novels, so that no one book's names are learnt."""
    total: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    for bags in novels:
        counts = Counter(feature for bag in bags for feature in bag)
        total.update(counts)
        spread.update(counts.keys())
    several = min(4, (len(novels) + 1) // 2)
    return Vocabulary(sorted(one for one in total if total[one] >= least and spread[one] >= several))


def fit(
    name: str,
    layers: TorchLayers,
    loss: Callable[[TorchLayers, Batch], Array],
    epoch: Callable[[], Sequence[Batch]],
    *,
    epochs: int,
    rate: float,
    decay: float,
    seed: int = 0,
) -> dict[str, Array]:
    """Minimise `loss` over the batches that each call of `epoch` draws, and return the weights."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # Vanishing probabilities would slow the processor down many times.
    optimiser = None
    for number in trange(epochs, desc=name, disable=None, leave=False):
        batches = epoch()
        for step, batch in enumerate(batches):
            loss(layers, batch).backward()
            weights = list(layers.weights.values())
            optimiser = optimiser or torch.optim.AdamW(
                weights, betas=(0.9, 0.98), weight_decay=decay, fused=True
            )
            done = (number + (step + 1) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = rate * min(done * 20, (1 + math.cos(math.pi * done)) / 2)
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
    torch.set_flush_denormal(False)
    return {name: weight.detach().numpy() for name, weight in layers.weights.items()}

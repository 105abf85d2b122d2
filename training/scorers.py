"""Fits a `Scorer` to choices among options."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from annotator.suggest.scorer import Features, Scorer

_SPREAD = 3  # A feature must occur in this many novels, so that no name or habit of one book is learnt.


class Choice(NamedTuple):
    options: list[Features]
    right: int | None  # None stands for "no" to a single option. It scores 0.
    shared: Sequence[str] = ()


class Settings(NamedTuple):
    width: int
    epochs: int
    dropout: float  # The share of the features that each step leaves out.


class _Numbered(NamedTuple):
    """A choice with a number for each feature. The first bag holds the shared ones."""

    bags: list[Sequence[int]]
    right: int | None


def yes_or_no(features: Features, yes: bool) -> Choice:
    return Choice([features], 0 if yes else None)


def fit(novels: Iterable[Iterable[Choice]], settings: Settings) -> Scorer:
    features, renumbered, choices = _number(novels)
    order = np.random.default_rng(0).permutation(len(choices))
    size = max(16, min(256, len(choices) // 150))
    batches = [
        _Batch([choices[at] for at in order[first : first + size]], renumbered)
        for first in range(0, len(order), size)
    ]

    torch.manual_seed(0)
    rows = (torch.randn(len(features) + 1, settings.width + 1) * 0.03).requires_grad_()
    output = (torch.randn(settings.width) * 0.2).requires_grad_()
    optimizer = torch.optim.AdamW([rows, output], lr=0.008, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, max(1, settings.epochs * len(batches)))
    for _ in range(settings.epochs):
        for at in torch.randperm(len(batches)).tolist():
            optimizer.zero_grad()
            batches[at].loss(rows, output, settings.dropout).backward()
            optimizer.step()
            schedule.step()
    return Scorer(features, rows.detach().numpy(), np.append(output.detach().numpy(), 1))


def _number(novels: Iterable[Iterable[Choice]]) -> tuple[list[str], NDArray[np.int32], list[_Numbered]]:
    """The features that are kept, the row of each feature's number (0 if it is dropped), and the choices."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    choices: list[_Numbered] = []
    used: list[int] = []
    novel_count = 0
    for novel in novels:
        numbered = [
            _Numbered([array("i", map(numbers.__getitem__, bag)) for bag in (c.shared, *c.options)], c.right)
            for c in novel
        ]
        used += set().union(*(bag for choice in numbered for bag in choice.bags))
        choices += numbered
        novel_count += 1
    spread = np.bincount(np.array(used, int), minlength=len(numbers))
    features = sorted(name for name, number in numbers.items() if spread[number] >= min(_SPREAD, novel_count))
    rows = np.zeros(len(numbers), np.int32)
    rows[[numbers[name] for name in features]] = np.arange(1, len(features) + 1)
    return features, rows, choices


class _Bags:
    def __init__(self, bags: Sequence[Sequence[int]], renumbered: NDArray[np.int32]) -> None:
        rows = renumbered[np.concatenate([np.asarray(bag, np.int32) for bag in bags])]
        kept_before = np.append(0, np.cumsum(rows > 0))
        self._rows = torch.tensor(rows[rows > 0])
        self._starts = torch.tensor(kept_before[np.cumsum([0, *map(len, bags[:-1])])], dtype=torch.int32)

    def sums(self, rows: torch.Tensor, dropout: float) -> torch.Tensor:
        kept = (torch.rand(len(self._rows)) >= dropout) / (1 - dropout)
        return torch.nn.functional.embedding_bag(
            self._rows, rows, self._starts, mode="sum", per_sample_weights=kept
        )


class _Batch:
    def __init__(self, choices: Sequence[_Numbered], renumbered: NDArray[np.int32]) -> None:
        self._shared = _Bags([choice.bags[0] for choice in choices], renumbered)
        self._options = _Bags([bag for choice in choices for bag in choice.bags[1:]], renumbered)
        self._choice = torch.tensor([at for at, choice in enumerate(choices) for _ in choice.bags[1:]])
        self._column = torch.tensor([at for choice in choices for at in range(1, len(choice.bags))])
        self._right = torch.tensor([0 if choice.right is None else 1 + choice.right for choice in choices])
        self._blank = torch.full((len(choices), int(self._column.max()) + 1), -1e4)
        self._blank[torch.tensor([len(choice.bags) == 2 for choice in choices]), 0] = 0

    def loss(self, rows: torch.Tensor, output: torch.Tensor, dropout: float) -> torch.Tensor:
        sums = self._options.sums(rows, dropout) + self._shared.sums(rows, dropout)[self._choice] + rows[0]
        scores = sums[:, :-1].relu() @ output + sums[:, -1]
        table = self._blank.index_put((self._choice, self._column), scores)
        return torch.nn.functional.cross_entropy(table, self._right)

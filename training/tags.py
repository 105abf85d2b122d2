"""Trains the network that finds referring expressions and types."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from annotator.scheme import Annotations, Quotation
from annotator.suggest import tagger
from annotator.suggest.layers import Array, save_model
from annotator.suggest.names import NameMatcher
from annotator.suggest.passages import find_places, read_passage
from training.torch_layers import TorchLayers, common_features, fit

Target = tuple[int, int, int]  # The first and the last place of the tag, and whether it names the speaker.

_EPOCHS = 5
_BATCH = 48


def train_tags(novels: Sequence[tuple[str, Annotations]], out: Path) -> None:
    examples = [_examples(text, gold) for text, gold in novels]
    vocabulary = common_features(
        [(bag for line, _ in novel for bag in line.features) for novel in examples], 12
    )
    lines = [line for novel in examples for line, _ in novel]
    targets = np.array([target for novel in examples for _, target in novel])
    groups = [
        (bags, barred, targets[numbers]) for numbers, bags, barred in tagger.batch_lines(lines, vocabulary)
    ]
    random = np.random.default_rng(0)

    def epoch() -> list[list[Array]]:
        batches = [
            [torch.from_numpy(array[rows]) for array in group]
            for group in groups
            for rows in np.array_split(random.permutation(len(group[0])), -(-len(group[0]) // _BATCH))
        ]
        return [batches[at] for at in random.permutation(len(batches))]

    layers = TorchLayers(len(vocabulary.numbers), dropout=0.07)
    weights = fit("Tags", layers, _loss, epoch, epochs=_EPOCHS, rate=0.008, decay=0.05)
    save_model(out / tagger.WEIGHTS, vocabulary, [weights])


def _examples(text: str, gold: Annotations) -> list[tuple[tagger.Line, Target]]:
    names = NameMatcher(gold.characters)
    places = find_places(text, [quotation.parts for quotation in gold.quotations])
    lines = (tagger.read_line(text, read_passage(text, place, names)) for place in places)
    pairs = zip(lines, gold.quotations, strict=True)
    return [(line, target) for line, quotation in pairs if (target := _target(line, quotation))]


def _target(line: tagger.Line, quotation: Quotation) -> Target | None:
    if not quotation.referring_expression:
        return (0, 0, 0) if quotation.type == "Implicit" else None
    span = quotation.referring_expression[0]
    places = [
        at
        for at, token in enumerate(line.tokens)
        if token and token.word[0] not in ".,;:!?()—¶" and span.start < token.end and token.start < span.end
    ]
    return (places[0], places[-1], quotation.type == "Explicit") if places else None


def _loss(layers: TorchLayers, batch: list[Array]) -> Array:
    bags, barred, targets = batch
    first, last, explicit = targets.T
    starts, ends, naming = tagger.score_lines(layers, bags, barred)
    named = naming[torch.arange(len(first)), first]
    return (
        cross_entropy(starts, first, reduction="sum")
        + cross_entropy(ends, last, reduction="sum")
        + binary_cross_entropy_with_logits(named, explicit.float(), (first > 0).float(), reduction="sum")
    ) / _BATCH

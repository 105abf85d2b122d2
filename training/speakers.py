"""Trains the network that follows a conversation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from annotator.scheme import Annotations, Quotation
from annotator.suggest import conversation, weights
from annotator.suggest.cues import Cues, find_cues
from annotator.suggest.layers import Array, Vocabulary, save_model
from annotator.suggest.passages import Token
from annotator.suggest.roster import Roster
from annotator.suggest.scene import Reading, Scene
from annotator.suggest.tags import Tag
from annotator.suggest.window import (
    PAST,
    Party,
    Window,
    build_window,
    choose_candidates,
    describe,
    mark_parties,
)
from training.torch_layers import TorchLayers, common_features, fit

_NETWORKS = 3
_EPOCHS = 20
_LENGTH = 56
# The share of the named tags that an epoch hides, which gives more hard cases to learn from.
_DISGUISED = 0.2


class _Novel(NamedTuple):
    roster: Roster
    versions: list[list[Cues]]  # Of each quotation: as written, then disguised.
    parties: list[Party]


def train_speakers(novels: Sequence[tuple[str, Annotations]], out: Path) -> None:
    """`out` holds the tag network already."""
    with weights.using(out):
        prepared = [_prepare(text, gold) for text, gold in novels]
    vocabulary = common_features([_bags(novel) for novel in prepared], 120)
    random = np.random.default_rng(0)

    def epoch() -> list[tuple[Window, Array]]:
        windows = [window for novel in prepared for window in _windows(novel, vocabulary, random)]
        return [windows[at] for at in random.permutation(len(windows))]

    fitted = []
    for seed in range(_NETWORKS):
        layers = TorchLayers(len(vocabulary.numbers), dropout=0.15)
        fitted.append(fit("Speakers", layers, _loss, epoch, epochs=_EPOCHS, rate=0.003, decay=0.7, seed=seed))
    save_model(out / conversation.WEIGHTS, vocabulary, fitted)


def _prepare(text: str, gold: Annotations) -> _Novel:
    scene = Scene(text, gold.characters, gold.quotations)
    readings = scene.read(range(len(gold.quotations)))
    versions = [
        [reading.cues, *_disguises(text, scene.roster, reading, quotation)]
        for reading, quotation in zip(readings, gold.quotations, strict=True)
    ]
    return _Novel(scene.roster, versions, [(q.speaker, q.addressees) for q in gold.quotations])


def _disguises(text: str, roster: Roster, reading: Reading, quotation: Quotation) -> Iterator[Cues]:
    """The quotation with "she" for the name in its tag, and with no tag at all."""
    passage, tag, _ = reading
    subject = tag.subject
    if subject is None or quotation.speaker not in subject.characters:
        return

    def rewritten(changes: dict[Token, Token | None], new: Tag) -> Cues:
        def change(tokens: list[Token]) -> list[Token]:
            return [kept for token in tokens if (kept := changes.get(token, token))]

        between = list(map(change, passage.between))
        changed = passage._replace(
            before=change(passage.before), between=between, after=change(passage.after)
        )
        return find_cues(text, roster, changed, new)

    if word := {"M": "he", "F": "she"}.get(roster.genders[quotation.speaker]):
        pronoun = Token(word, subject.start, subject.end)
        yield rewritten({subject: pronoun}, Tag("Anaphoric", tag.spans, pronoun))
    for tokens in (*passage.between, passage.after):
        paragraph = tokens[: next((at for at, token in enumerate(tokens) if token.word == "¶"), None)]
        if subject in paragraph and len(paragraph) < 7:
            yield rewritten(dict.fromkeys(paragraph), Tag())


def _bags(novel: _Novel) -> Iterator[Sequence[str]]:
    roles = Counter(
        (a.who, a.role) for cues, *_ in novel.versions[: PAST + _LENGTH] for a in cues.appearances
    )
    for cues, *_ in novel.versions:
        yield from (cues.features, *cues.gendered)
        for appearance in cues.appearances:
            yield from (appearance.features, describe(novel.roster, appearance.who, roles))
    yield from (describe(novel.roster, who, roles) * 5 for who in novel.roster.characters)


def _windows(
    novel: _Novel, vocabulary: Vocabulary, random: np.random.Generator
) -> Iterator[tuple[Window, Array]]:
    share = _DISGUISED * 2 * random.random()
    cues = [
        versions[random.integers(1, len(versions)) if versions[1:] and random.random() < share else 0]
        for versions in novel.versions
    ]
    for start in range(-int(random.integers(_LENGTH)), len(cues), _LENGTH):
        first, stop = max(0, start), start + _LENGTH
        origin = max(0, first - PAST)
        # Only earlier answers may bring a candidate in, or being listed would give the speaker away.
        if cast := choose_candidates(novel.roster, cues[first:stop], novel.parties[origin:first]):
            window = build_window(novel.roster, cues[origin:first], cues[first:stop], cast, vocabulary)
            marks = mark_parties(novel.parties[origin:stop], cast)
            yield Window(*map(torch.from_numpy, window)), torch.from_numpy(marks)


def _loss(layers: TorchLayers, batch: tuple[Window, Array]) -> Array:
    window, marks = batch
    speaks, hears = marks[-len(window.quotations) :].unbind(-1)

    def speaker_loss(scores: Array) -> Array:
        return -(scores.log_softmax(-1) * speaks).sum()

    states, rounds = conversation.read(layers, window)
    loss = sum(
        weight
        * (
            speaker_loss(s[..., 0])
            + 0.3 * binary_cross_entropy_with_logits(s[..., 1], hears, reduction="sum")
        )
        for weight, s in zip([0.15] * (len(rounds) - 1) + [1], rounds, strict=True)
    )
    recalled = conversation.recall(layers, window.behind, marks, window.families)
    states, scores = conversation.choose_speaker(layers, states, recalled)
    audiences, members = conversation.choose_addressees(layers, states, recalled, speaks)
    misses = binary_cross_entropy_with_logits(members, hears[..., None].expand_as(members), reduction="none")
    audience_loss = -(audiences.log_softmax(-1) - misses.sum(1)).logsumexp(-1).sum()
    return (loss + speaker_loss(scores) + 0.7 * audience_loss) / _LENGTH

"""Appendix B of the PDNC paper: learn each character's style from the quotations that name them, and spread out.

The paper sets its threshold and its stopping point by the test labels. Here both come from named quotations
that are held back.
"""

import re
import string
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from annotator.scheme import Annotations, Candidate, CharacterId
from annotator.suggest.attribution import complete
from annotator.suggest.layers import Array
from annotator.suggest.lexicon import COMMON_WORDS, PRONOUNS, words_of
from annotator.suggest.phrases import PRONOUN_KINDS, kind_of
from annotator.suggest.scene import Reading, Scene, answered_speaker

_FUNCTION_WORDS = sorted(COMMON_WORDS | PRONOUN_KINDS.keys())
_SIGNS = string.ascii_lowercase + "<>%|{}[]/\\@#~+-*=$^&_()’,.?!:;'\""
_LEAST_EXAMPLES = 3
_MOST_ROUNDS, _PATIENCE = 20, 3
_STRENGTHS = (0.3, 3.0)  # Of the regularisation, inverted.
_STYLE_WEIGHT = 0.02  # Some 300 standardised columns would drown the words, whose rows have length 1.


def rank(scene: Scene, wanted: range) -> Iterator[Sequence[Candidate]]:
    readings = scene.read(range(len(scene.quotations)))
    named = [
        answered_speaker(q) or _named(scene, reading)
        for q, reading in zip(scene.quotations, readings, strict=True)
    ]
    examples = Counter(filter(None, named))
    labels = np.array([who if who and examples[who] >= _LEAST_EXAMPLES else "" for who in named], object)
    people: list[CharacterId] = []
    if len(set(labels) - {""}) > 1:
        people, odds = _self_train(_features(scene, readings, named), labels)
    for number in wanted:
        if who := named[number]:
            yield [Candidate(who, 0.95, "Named in the tag")]
        elif people:
            yield [
                Candidate(people[at], round(float(odds[number, at]), 3), "Style")
                for at in np.argsort(-odds[number])[:9]
            ]
        else:
            yield [Candidate(who, 0.3, "Named most often") for who, _ in examples.most_common(1)]


def _named(scene: Scene, reading: Reading) -> CharacterId | None:
    subject = reading.tag.subject
    bearers = () if subject is None else scene.roster.narrators if subject.word == "i" else subject.characters
    return bearers[0] if bearers else None


def _features(scene: Scene, readings: Sequence[Reading], named: Sequence[CharacterId | None]) -> Any:
    speeches = [" ".join(part.of(scene.text) for part in quotation.parts) for quotation in scene.quotations]
    valence: dict[str, float] = SentimentIntensityAnalyzer().lexicon
    measured = StandardScaler().fit_transform(
        [[*_style(speech), *_feeling(speech, valence)] for speech in speeches]
    )
    bags = (
        [[word for word in words_of(speech) if word not in COMMON_WORDS] for speech in speeches],
        [_tag_words(scene, reading, who) for reading, who in zip(readings, named, strict=True)],
        list(_mentioned(scene)),
        [list(_listeners(named, number)) for number in range(len(named))],
    )
    counted = (
        TfidfVectorizer(analyzer=lambda bag: [*bag, ""], sublinear_tf=True).fit_transform(each)
        for each in bags
    )
    return sparse.hstack([measured.clip(-4, 4) * _STYLE_WEIGHT, *counted], "csr")


def _style(speech: str) -> list[float]:
    """The paper's Table 8."""
    words, size = words_of(speech), max(len(speech), 1)
    total, letters = max(len(words), 1), Counter(speech.lower())
    used, lengths = Counter(words), Counter(map(len, words))
    return [
        np.log1p(size),
        *(sum(map(test, speech)) / size for test in (str.isdigit, str.isalpha, str.isupper, "\t".__eq__)),
        *(letters[sign] / size for sign in _SIGNS),
        np.log1p(total),
        size / (len(re.findall(r"[.!?]+\s", speech)) + 1),
        sum(map(len, words)) / total,
        sum(lengths[length] for length in (1, 2, 3)) / total,
        *(lengths[length] / total for length in range(1, 21)),
        len(used) / total,
        *(used[word] / total for word in _FUNCTION_WORDS),
    ]


def _feeling(speech: str, valence: dict[str, float]) -> list[float]:
    values = np.array([valence.get(word, 0) for word in words_of(speech)] or [0])
    return [values.mean(), values.clip(0).mean(), values.clip(None, 0).mean(), abs(values).mean()]


def _tag_words(scene: Scene, reading: Reading, named: CharacterId | None) -> list[str]:
    """A name gives way to its pronoun, since no quotation that is left to decide has a name."""
    subject = reading.tag.subject
    words = [word for span in reading.tag.spans for word in words_of(span.of(scene.text))]
    gender = scene.roster.genders.get(named or "") or (subject and PRONOUNS.get(subject.word))
    name = words_of(scene.text[subject.start : subject.end]) if subject and named else []
    return [*(word for word in words if word not in name and word not in PRONOUNS), f"<{gender}>"]


def _mentioned(scene: Scene) -> Iterator[list[str]]:
    """The paper takes each quotation's mentions from gold. Here they are those that Quoth suggests."""
    for quotation in complete(scene.text, Annotations(scene.characters, tuple(scene.quotations))).quotations:
        yield [f"{kind_of(scene.text, m.span)} {who}" for m in quotation.mentions for who in m.referents]


def _listeners(named: Sequence[CharacterId | None], number: int) -> Iterator[str]:
    """Whom the tags name nearby. The paper has no such feature, but its gold mentions tell as much."""
    for other in range(max(0, number - 12), min(len(named), number + 13)):
        if other != number and named[other]:
            yield f"near {named[other]}"
    for step in (-1, 1):
        for other in range(number + step, min(max(number + 9 * step, -1), len(named)), step):
            if named[other]:
                yield from [f"{'you' if (other - number) % 2 else 'we'} {named[other]}"] * 4
                break


def _self_train(features: Any, labels: Array) -> tuple[list[CharacterId], Array]:
    seeds = np.flatnonzero(labels != "")
    rest = np.flatnonzero(labels == "")
    held_back = np.concatenate([np.flatnonzero(labels == who)[2::5] for who in sorted(set(labels[seeds]))])
    start = np.setdiff1d(seeds, held_back)

    def accuracy(model: LogisticRegression) -> float:
        return float((model.predict(features[held_back]) == labels[held_back]).mean())

    strength = max(_STRENGTHS, key=lambda each: accuracy(_fit(features, start, labels, each)))
    guessed, added = labels.copy(), rest[:0]
    best, waited = (-1.0, added, guessed), 0
    for _ in range(_MOST_ROUNDS):
        model = _fit(features, np.concatenate([start, added]), guessed, strength)
        best, waited = (
            ((score, added, guessed), 0) if (score := accuracy(model)) > best[0] else (best, waited + 1)
        )
        if waited == _PATIENCE:
            break
        odds = model.predict_proba(features)
        choices, sureness = model.classes_[odds.argmax(1)], odds.max(1)
        right = held_back[choices[held_back] == labels[held_back]]
        added = rest[sureness[rest] >= (sureness[right].mean() if len(right) else 1)]
        guessed = np.where(labels == "", choices, labels)
    model = _fit(features, np.concatenate([seeds, best[1]]), best[2], strength)
    return list(model.classes_), model.predict_proba(features)


def _fit(features: Any, rows: Array, labels: Array, strength: float) -> LogisticRegression:
    """Oversampling, by weight: each speaker's examples are repeated half-way, on a log scale, up to the commonest's."""
    counts = Counter(labels[rows])
    repeats = [round((max(counts.values()) / counts[who]) ** 0.5) for who in labels[rows]]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return LogisticRegression(C=strength, max_iter=60).fit(features[rows], labels[rows], repeats)

"""Trains Elson and McKeown's learners, and finds the best setting for each category on held-back novels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from annotator.scheme import Annotations, Candidate
from annotator.suggest import weights
from annotator.suggest.layers import Array
from annotator.suggest.scene import Scene
from annotator.suggest.speakers.categories import WEIGHTS, describe_candidates
from annotator.suggest.speakers.discourse import Discourse, Setting, read_through
from annotator.suggest.speakers.learners import COMBINATIONS, NORMS, Logistic, Rule, RuleList, Solver, Tree
from annotator.suggest.speakers.syntax import LEARNED, categorise

Example = tuple[Array, int | None]  # The candidates' features, and the speaker's row.
_THRESHOLDS = (0, 0.02, 0.08)
_MOST_RULES = 25


def train_categories(novels: Sequence[tuple[str, Annotations]], out: Path) -> None:
    with weights.using(out):
        examples = [_examples(text, gold) for text, gold in novels]
    solvers = {}
    for category in LEARNED:
        everything = [example for novel in examples for example in novel[category]]
        trial = [example for at, novel in enumerate(examples) if at % 4 for example in novel[category]]
        held_back = [example for novel in examples[::4] for example in novel[category]]
        if _is_enough(everything):
            best = _best(trial if _is_enough(trial) else everything, held_back or everything)
            kinds = {type(learner) for learner in best.learners}
            best.learners = [learner for learner in _fit(everything, best.norm) if type(learner) in kinds]
            solvers[category] = best
    (out / WEIGHTS).write_bytes(msgspec.json.encode(solvers))


def _is_enough(examples: Sequence[Example]) -> bool:
    return any(right is not None and len(features) > 1 for features, right in examples)


def _examples(text: str, gold: Annotations) -> dict[str, list[Example]]:
    found: defaultdict[str, list[Example]] = defaultdict(list)

    def record(discourse: Discourse, setting: Setting) -> list[Candidate]:
        category, speaker = categorise(discourse, setting), gold.quotations[len(discourse.speakers)].speaker
        if category.name in LEARNED:
            people, features = describe_candidates(discourse, setting, category)
            if people:
                found[category.name].append((features, people.index(speaker) if speaker in people else None))
        return []

    list(read_through(Scene(text, gold.characters, gold.quotations), range(len(gold.quotations)), record))
    return found


def _best(trial: Sequence[Example], held_back: Sequence[Example]) -> Solver:
    results = []
    for norm in NORMS:
        learners = _fit(trial, norm)
        rows, borders = (
            _stacked(held_back, norm),
            np.cumsum([len(features) for features, _ in held_back])[:-1],
        )
        scores = [np.split(learner.probabilities(rows), borders) for learner in learners]
        for chosen, solver in _settings(norm):
            solver.learners = [learners[at] for at in chosen]
            guesses = (solver.reconcile(own)[0] for own in zip(*(scores[at] for at in chosen), strict=True))
            hits = sum(
                guess is not None and guess == right
                for guess, (_, right) in zip(guesses, held_back, strict=True)
            )
            results.append((hits, solver.threshold, solver))
    return max(results, key=lambda result: result[:2])[2]


def _settings(norm: str) -> Iterator[tuple[tuple[int, ...], Solver]]:
    for alone in range(3):
        yield (alone,), Solver(norm, [], "label")
        yield (alone,), Solver(norm, [], "hybrid")
        yield from (((alone,), Solver(norm, [], "single", threshold=limit)) for limit in _THRESHOLDS)
    for several in (*combinations(range(3), 2), (0, 1, 2)):
        for combination in COMBINATIONS:
            yield from ((several, Solver(norm, [], "combined", combination, limit)) for limit in _THRESHOLDS)


def _stacked(examples: Sequence[Example], norm: str) -> Array:
    return np.vstack([features - NORMS[norm](features) for features, _ in examples])


def _fit(examples: Sequence[Example], norm: str) -> list[Logistic | Tree | RuleList]:
    rows = _stacked(examples, norm)
    speaks = np.concatenate([np.arange(len(features)) == right for features, right in examples])
    logistic = LogisticRegression(max_iter=300).fit(rows, speaks)
    return [
        Logistic(logistic.coef_[0].round(4).tolist(), round(float(logistic.intercept_[0]), 4)),
        _tree(rows, speaks, depth=9),
        _rule_list(rows, speaks),
    ]


def _tree(rows: Array, speaks: Array, depth: int) -> Tree:
    fitted = DecisionTreeClassifier(criterion="entropy", max_depth=depth, min_samples_leaf=30, random_state=0)
    tree = fitted.fit(rows, speaks).tree_
    shares = tree.value[:, 0, -1] * speaks.any()
    columns = (
        tree.feature,
        tree.threshold.round(5),
        tree.children_left,
        tree.children_right,
        shares.round(4),
    )
    return Tree(list(zip(*(column.tolist() for column in columns), strict=True)))


def _rule_list(rows: Array, speaks: Array) -> RuleList:
    """Sequential covering: each rule is the purest leaf of a small tree on what the earlier ones left."""
    rules: list[Rule] = []
    while speaks.any() and len(rules) < _MOST_RULES:
        rule = max(_leaves(_tree(rows, speaks, depth=4), 0, []), key=lambda leaf: leaf.probability)
        left = ~rule.covers(rows)
        if rule.probability < 0.1 or not left.any():
            break
        rules.append(rule)
        rows, speaks = rows[left], speaks[left]
    return RuleList([*rules, Rule([], round(float(speaks.mean()), 4))])


def _leaves(tree: Tree, node: int, conditions: list[tuple[int, bool, float]]) -> Iterator[Rule]:
    feature, limit, below, above, probability = tree.nodes[node]
    if below < 0:
        yield Rule(conditions, probability)
    else:
        yield from _leaves(tree, below, [*conditions, (feature, False, limit)])
        yield from _leaves(tree, above, [*conditions, (feature, True, limit)])

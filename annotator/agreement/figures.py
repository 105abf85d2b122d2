"""From observations to their tables of agreement."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from annotator.agreement.headline import Headline, Scope, headline
from annotator.agreement.measures import Measure, Unit, measure, measure_patterns, pattern_of
from annotator.agreement.observations import MEASURED, Observation
from annotator.agreement.sides import PersonId
from annotator.scheme.attributes import ATTRIBUTE_TABLE, AttributeDefinition

ANSWERED = tuple(each for each in ATTRIBUTE_TABLE if each.kind not in ("span", "grouping"))
_SUGGESTED = tuple(each for each in MEASURED if each in ANSWERED or each not in ATTRIBUTE_TABLE)

Table = dict[str, Measure]


class Confusion(Struct, frozen=True):
    one: str
    other: str
    count: int


class Figures(Struct, frozen=True):
    headline: Headline
    overall: Table
    without_accepted: Table
    by_chapter: dict[str, Table]
    unaided_chapters: list[str]  # Those of `by_chapter` in which nobody had suggested answers.
    by_type: dict[str, Table]
    by_pair: dict[str, Table]
    confused: list[Confusion]
    with_majority: dict[
        str, float
    ]  # For three or more annotators: how often each has the majority's speaker.


def _by_attribute(observations: Iterable[Observation]) -> defaultdict[str, list[Observation]]:
    groups = defaultdict(list)
    for seen in observations:
        groups[seen.attribute].append(seen)
    return groups


def table(observations: Iterable[Observation], attributes: Iterable[AttributeDefinition] = MEASURED) -> Table:
    """With intervals that resample conversations, since errors come in runs."""
    groups = _by_attribute(observations)
    return {
        each.name: measure(
            (seen.answers for seen in groups[each.name]),
            each.scale,
            ((seen.novel, seen.conversation) for seen in groups[each.name]),
        )
        for each in attributes
    }


def _brief_table(observations: Iterable[Observation]) -> Table:
    groups = _by_attribute(observations)
    return {
        each.name: measure(
            (seen.answers for seen in groups[each.name]), each.scale, [0] * len(groups[each.name])
        )
        for each in ANSWERED
    }


def _by_pair(observations: Iterable[Observation]) -> dict[str, Table]:
    groups = _by_attribute(observations)
    annotators = sorted({name for seen in groups["speaker"] for name in seen.answers})

    def columns(attribute: AttributeDefinition) -> dict[str, list[tuple[str, ...] | None]]:
        units = [dict(pattern_of(seen.answers, attribute.scale)) for seen in groups[attribute.name]]
        return {name: [unit.get(name) for unit in units] for name in annotators}

    tables: defaultdict[str, Table] = defaultdict(dict)
    for attribute in ANSWERED:
        given = columns(attribute)
        for one, other in combinations(annotators, 2):
            pairs = Counter(zip(given[one], given[other], strict=True))
            tables[f"{one} and {other}"][attribute.name] = measure_patterns(
                {
                    (0, ((one, a), (other, b))): n
                    for (a, b), n in pairs.items()
                    if a is not None and b is not None
                },
                attribute.scale,
            )
    return {pair: own for pair, own in tables.items() if own["speaker"].n}


def figures(
    observations: Sequence[Observation], chapters: Sequence[str], names: Mapping[PersonId, str], scope: Scope
) -> Figures:
    by_chapter, by_type = defaultdict(list), defaultdict(list)
    for seen in observations:
        by_chapter[f"{seen.chapter + 1}. {chapters[seen.chapter]}"].append(seen)
        by_type[seen.type or "Type disputed"].append(seen)
    speakers = [seen.answers for seen in observations if seen.attribute == "speaker"]
    confusions = Counter(
        pair for unit in speakers for pair in combinations(sorted({v[0] for v in unit.values()}), 2)
    )
    overall, unaided = table(observations), table(seen for seen in observations if seen.unaided)
    return Figures(
        headline(observations, overall, unaided, scope),
        overall,
        table((replace(seen, answers=seen.own_answers) for seen in observations), _SUGGESTED),
        {label: _brief_table(group) for label, group in by_chapter.items()},
        [label for label, group in by_chapter.items() if all(seen.unaided for seen in group)],
        {label: _brief_table(group) for label, group in by_type.items()},
        _by_pair(observations),
        [Confusion(names.get(a, a), names.get(b, b), n) for (a, b), n in confusions.most_common(10)],
        {name: round(same / votes, 4) for name, (same, votes) in sorted(with_majority(speakers).items())},
    )


def with_majority(units: Iterable[Unit]) -> dict[str, tuple[int, int]]:
    """For each annotator: how often they give the answer that most of three or more give, and out of how many."""
    same: Counter[str] = Counter()
    votes: Counter[str] = Counter()
    for unit in (unit for unit in units if len(unit) > 2):
        ((winner, count),) = Counter(unit.values()).most_common(1)
        if 2 * count > len(unit):
            votes.update(unit.keys())
            same.update(name for name, value in unit.items() if value == winner)
    return {name: (same[name], votes[name]) for name in votes}

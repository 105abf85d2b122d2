"""From a comparison to its tables of agreement."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from annotator.agreement.comparison import Comparison, Item
from annotator.agreement.measures import Measure, Scale, Unit, Value, measure
from annotator.agreement.sides import Answer, PersonId
from annotator.scheme import Span

SCALES: dict[str, Scale] = {
    "span": "spans",
    "grouping": "open",
    "speaker": "nominal",
    "addressees": "sets",
    "type": "nominal",
    "referring_expression": "open",
    "mentions": "open",
    "mention_spans": "spans",
    "mention_referents": "sets",
}
_ASKED_OF_A_QUOTATION = ("speaker", "addressees", "type", "referring_expression", "mentions")

Table = dict[str, Measure]


class Observation(Struct, frozen=True, array_like=True, gc=False):
    """One thing that two or more annotators answered. A round keeps these, so its figures can be recomputed."""

    start: int  # Of its item.
    chapter: int
    type: str  # Of the quotation, where the annotators agree on it.
    attribute: str
    answers: dict[str, Value]
    accepted: bool  # Everyone merely accepted a suggestion.


class Confusion(Struct, frozen=True):
    one: str
    other: str
    count: int


class Figures(Struct, frozen=True):
    overall: Table
    without_accepted: Table
    by_chapter: dict[str, Table]
    by_type: dict[str, Table]
    by_pair: dict[str, Table]
    confused: list[Confusion]
    with_majority: dict[
        str, float
    ]  # For three or more annotators: how often each has the majority's speaker.


def observe(comparison: Comparison, items: Iterable[Item] | None = None) -> list[Observation]:
    chosen = comparison.items if items is None else items
    return [seen for item in chosen if item.state != "unfinished" for seen in _observe(comparison, item)]


def _observe(comparison: Comparison, item: Item) -> Iterator[Observation]:
    names = [side.name for side in comparison.sides]
    types = {answer.type or "" for own in item.answers for answer in own}
    kind = types.pop() if len(types) == 1 else ""

    def seen(attribute: str, answers: Mapping[int, Value], accepted: bool = False) -> Observation:
        by_name = {names[side]: value for side, value in answers.items()}
        return Observation(item.span.start, item.chapter, kind, attribute, by_name, accepted)

    yield seen("span", {s: _spans(p for a in item.answers[s] for p in a.parts) for s in item.heard})
    if item.pairings:
        speaking = sum(map(bool, item.answers))
        counts = {s: (str(len(own)),) for s, own in enumerate(item.answers) if own}
        regrouped = "grouping" in item.differences and len(set(counts.values())) == 1
        yield seen("grouping", {s: (str(s),) for s in counts} if regrouped and speaking > 1 else counts)
    for paired in item.paired():
        accepted = set.intersection(*(set(answer.given.suggested) for answer in paired.values()))
        for attribute in _ASKED_OF_A_QUOTATION[:-1]:
            values = {side: _value(answer, attribute) for side, answer in paired.items()}
            yield seen(attribute, values, attribute in accepted)
    if any(answer.mentions for own in item.answers for answer in own):
        votes = comparison.mention_votes(item.answers)
        accepted_all = all("mentions" in a.given.suggested for own in item.answers for a in own)
        votes = {span: vote for span, vote in votes.items() if len(vote) > 1}
        voters = {side for vote in votes.values() for side in vote}
        marked = {
            side: {span: vote[side] for span, vote in votes.items() if vote.get(side)} for side in voters
        }
        yield seen("mention_spans", {side: _spans(own) for side, own in marked.items()}, accepted_all)
        whole = {
            side: tuple(f"{s.start}-{s.end} {sorted(who)}" for s, who in own.items())
            for side, own in marked.items()
        }
        yield seen("mentions", whole, accepted_all)
        for vote in votes.values():
            linked = {side: tuple(sorted(who)) for side, who in vote.items() if who}
            yield seen("mention_referents", linked, accepted_all)


def _spans(spans: Iterable[Span]) -> Value:
    return tuple([f"{start}-{end}" for start, end in sorted(spans)])


def _value(answer: Answer, attribute: str) -> Value:
    value = getattr(answer, attribute)
    return tuple(sorted(value)) if isinstance(value, frozenset) else (cast(str, value or ""),)


def table(
    observations: Iterable[Observation], *, only: Iterable[str] = SCALES, intervals: bool = True
) -> Table:
    units: defaultdict[str, list[Unit]] = defaultdict(list)
    for seen in observations:
        units[seen.attribute].append(seen.answers)
    return {name: measure(units[name], SCALES[name], intervals=intervals) for name in only}


def figures(
    observations: Sequence[Observation], chapters: Sequence[str], names: Mapping[PersonId, str]
) -> Figures:
    main = [seen for seen in observations if seen.attribute in _ASKED_OF_A_QUOTATION]
    by_chapter, by_type = defaultdict(list), defaultdict(list)
    for seen in sorted(main, key=lambda seen: seen.start):
        by_chapter[f"{seen.chapter + 1}. {chapters[seen.chapter]}"].append(seen)
        by_type[seen.type or "Type disputed"].append(seen)
    speakers = [seen.answers for seen in main if seen.attribute == "speaker"]
    annotators = sorted({name for unit in speakers for name in unit})
    by_pair = {
        f"{one} and {other}": [
            replace(seen, answers={name: seen.answers[name] for name in (one, other)})
            for seen in main
            if one in seen.answers and other in seen.answers
        ]
        for one, other in combinations(annotators, 2)
    }

    def tables(groups: Mapping[str, list[Observation]]) -> dict[str, Table]:
        return {
            label: table(group, only=_ASKED_OF_A_QUOTATION, intervals=False)
            for label, group in groups.items()
            if group
        }

    confusions = Counter(
        pair for unit in speakers for pair in combinations(sorted({v[0] for v in unit.values()}), 2)
    )
    return Figures(
        overall=table(observations),
        without_accepted=table((seen for seen in observations if not seen.accepted), only=list(SCALES)[2:]),
        by_chapter=tables(by_chapter),
        by_type=tables(by_type),
        by_pair=tables(by_pair),
        confused=[Confusion(names.get(a, a), names.get(b, b), n) for (a, b), n in confusions.most_common(10)],
        with_majority=with_majority(speakers),
    )


def with_majority(units: Sequence[Unit]) -> dict[str, float]:
    votes: defaultdict[str, list[bool]] = defaultdict(list)
    for unit in units:
        ((winner, count),) = Counter(unit.values()).most_common(1)
        if len(unit) > 2 and 2 * count > len(unit):
            for name, value in unit.items():
                votes[name].append(value == winner)
    return {name: round(sum(own) / len(own), 4) for name, own in sorted(votes.items())}

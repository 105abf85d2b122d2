"""The one table of agreement that goes into a paper, with the paragraph that says how it was made."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from annotator.agreement.measures import RESAMPLES, Measure
from annotator.agreement.observations import CONVERSATION_GAP, MEASURED, Observation
from annotator.scheme.attributes import AttributeDefinition
from annotator.scheme.wording import counted

_COEFFICIENTS = {
    "cohen_kappa": "Cohen’s κ",
    "krippendorff_alpha": "Krippendorff’s α",
    "f1": "F1",
    "observed": "Observed agreement",
}


class Scope(Struct, frozen=True):
    """What the observations are of."""

    covered: int  # The chapters that two annotators have been through, with speech or without.
    chapters: int
    blind: bool
    corrected: bool = False  # A lead has changed who is who: for blind answers, since they were stored.


class Estimate(Struct, frozen=True):
    coefficient: str
    value: float | None  # Undefined where everyone always gives one answer.
    interval: tuple[float, float] | None  # It needs two conversations.
    observed: float | None
    n: int
    conversations: int
    chapters: int
    annotators: int


class HeadlineRow(Struct, frozen=True):
    attribute: str
    label: str
    unit: str  # What n counts.
    always_suggested: bool  # The draft gives these in every chapter, so no figure is free of it.
    overall: Estimate | None
    unaided: Estimate | None  # In the chapters without suggested answers.


class Headline(Struct, frozen=True):
    rows: list[HeadlineRow]
    covered: int
    chapters: int
    novels: int
    blind: bool
    corrected: bool
    methods: str

    def table(self) -> Iterator[list[str | int | float]]:
        """A header, and a row for each attribute in each set of chapters."""
        yield [
            *("Attribute", "Chapters", "Coefficient", "Value", "95% low", "95% high", "Observed"),
            *("n", "Unit", "Conversations", "Chapters covered", "Annotators"),
        ]
        for row in self.rows:
            for where, each in (("all", row.overall), ("without suggestions", row.unaided)):
                if each:
                    figures = (each.value, *(each.interval or (None, None)), each.observed)
                    shown = ("" if figure is None else round(figure, 4) for figure in figures)
                    counts = (each.n, row.unit, each.conversations, each.chapters, each.annotators)
                    yield [row.label, where, each.coefficient, *shown, *counts]


def headline(
    observations: Sequence[Observation],
    overall: Mapping[str, Measure],
    unaided: Mapping[str, Measure],
    scope: Scope,
) -> Headline:
    rows = []
    for attribute in (each for each in MEASURED if each.kind != "mentions"):
        own = [seen for seen in observations if seen.attribute == attribute.name]
        drafted = attribute.kind in ("span", "grouping")
        apart = [] if drafted else [seen for seen in own if seen.unaided]
        rows.append(
            HeadlineRow(
                attribute.name,
                attribute.label,
                "mentions" if attribute.name == "mention_referents" else "quotations",
                drafted,
                _estimate(attribute, own, overall[attribute.name]),
                _estimate(attribute, apart, unaided[attribute.name]),
            )
        )
    novels = len({seen.novel for seen in observations})
    methods = _methods(observations, rows, scope) if observations else ""
    return Headline(rows, scope.covered, scope.chapters, novels, scope.blind, scope.corrected, methods)


def _chapters(observations: Sequence[Observation]) -> int:
    return len({(seen.novel, seen.chapter) for seen in observations})


def _conversations(observations: Sequence[Observation]) -> int:
    return len({(seen.novel, seen.conversation) for seen in observations})


def _annotators(observations: Sequence[Observation]) -> int:
    return len(set[str]().union(*(seen.answers for seen in observations)))


def _estimate(attribute: AttributeDefinition, own: Sequence[Observation], found: Measure) -> Estimate | None:
    if not own:
        return None
    annotators = _annotators(own)
    name = {
        "nominal": "cohen_kappa" if annotators == 2 else "krippendorff_alpha",
        "sets": "krippendorff_alpha",
        "spans": "f1",
        "open": "observed",
    }[attribute.scale]
    return Estimate(
        _COEFFICIENTS[name] + " (MASI)" * (attribute.scale == "sets"),
        getattr(found, name),
        found.intervals.get(name),
        found.observed,
        found.n,
        _conversations(own),
        _chapters(own),
        annotators,
    )


def _methods(observations: Sequence[Observation], rows: list[HeadlineRow], scope: Scope) -> str:
    places = [seen for seen in observations if seen.attribute == "span"]
    sizes = sorted({len(seen.answers) for seen in places})
    each = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
    novels, covered = len({seen.novel for seen in places}), _chapters(places)
    unaided = _chapters([seen for seen in places if seen.unaided])
    by_coefficient: dict[str, list[str]] = {}
    for row in rows:
        if row.overall:
            by_coefficient.setdefault(row.overall.coefficient, []).append(row.label.lower())
    used = (
        f"{name.replace('Observed', 'observed')} for {_listed(own)}" for name, own in by_coefficient.items()
    )
    sentences = [
        f"In all, {_annotators(places)} annotators labelled {counted(len(places), 'quotation')} "
        f"in {scope.covered:,} of the "
        f"{counted(scope.chapters, 'chapter')} of {'the novel' if novels == 1 else f'{novels} novels'}, "
        f"with {each} annotators for each.",
        "Agreement is measured on the answers that each gave before they could see another’s or the gold."
        if scope.blind
        else "Agreement is measured on their answers as they now stand, which may have changed after discussion.",
        _suggestions(observations, unaided, covered),
        f"We report {'; '.join(used)}.",
        "Characters were matched across annotators by their origin in the draft and their names"
        + (", and an adjudicator corrected some matches afterwards." if scope.corrected else "."),
        "Units are pooled over the novels, and each novel’s characters are categories of their own."
        * (novels > 1),
        f"Intervals are 95% percentile intervals from {RESAMPLES:,} bootstrap resamples of the "
        f"{counted(_conversations(places), 'conversation')}, a conversation being a run of quotations in one "
        f"chapter with at most {CONVERSATION_GAP:,} characters between neighbours."
        * (_conversations(places) > 1),
    ]
    return " ".join(filter(None, sentences))


def _suggestions(observations: Sequence[Observation], unaided: int, covered: int) -> str:
    if unaided == covered:
        return "They were given automatically marked spans, and no suggested answers."
    if unaided:
        return (
            "They corrected one automatic draft, which raises agreement, so we also give it for the "
            f"{counted(unaided, 'chapter')} in which spans were marked but no answers were suggested."
        )
    if any(not seen.own_answers for seen in observations):
        return "They corrected one automatic draft in every chapter, so the figures overstate independent agreement."
    return ""


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

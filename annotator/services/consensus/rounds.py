"""A round freezes a report, and shows the annotators each other's answers on its disputed items."""

from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from annotator.agreement.figures import Figures, Observation, figures, observe, with_majority
from annotator.agreement.report import Report, report
from annotator.agreement.settlement import Case, Settlement
from annotator.models import Assignment, Novel, User
from annotator.models.consensus import Round
from annotator.scheme import InputError, Span
from annotator.services.assignments import reopen_assignment
from annotator.services.consensus.comparing import settle


class _Blind(msgspec.Struct):
    observations: list[Observation]
    names: dict[str, str]


def rounds_of(novel: Novel) -> QuerySet[Round]:
    return novel.rounds.defer("report", "blind")


def finished_chapters(settlement: Settlement) -> set[int]:
    """Those that at least two annotators have answered, and nobody has still to."""
    items = settlement.comparison.items
    return {i.chapter for i in items if i.state != "unfinished"} - {i.chapter for i in items if i.waiting}


def open_round(novel: Novel, by: User, *, unfinished_too: bool = False) -> Round:
    """Those who have submitted get their layers back, so that they can change their answers."""
    latest = rounds_of(novel).last()
    settlement = settle(novel)
    comparison = settlement.comparison
    begun = {item.chapter for item in comparison.items if item.state != "unfinished"}
    chapters = begun if unfinished_too else finished_chapters(settlement)
    if not chapters:
        raise InputError(
            "No chapter is finished by all its annotators yet."
            if begun
            else "No quotation has two answers yet."
        )
    covered = {seen.start for seen in _blind(novel).observations}
    fresh = (item for item in comparison.items if item.chapter in chapters and item.span.start not in covered)
    blind = _Blind(observe(comparison, fresh), person_names(settlement))
    disputes = sum(case.outcome == "open" and case.item.chapter in chapters for case in settlement.cases)
    frozen = msgspec.json.encode(report(comparison, chapters)).decode()
    with transaction.atomic():
        Novel.objects.select_for_update().get(pk=novel.pk)
        if rounds_of(novel).last() != latest:
            raise InputError("A round was opened a moment ago.")
        layers = [int(side.key) for side in comparison.sides]
        if disputes:
            for assignment in Assignment.objects.filter(layer__in=layers, layer__owner__isnull=False):
                if assignment.submitted_at:
                    reopen_assignment(assignment)
        return novel.rounds.create(
            number=latest.number + 1 if latest else 1,
            opened_by=by,
            chapters=sorted(chapters),
            layers=layers,
            disputes=disputes,
            report=frozen,
            blind=msgspec.json.encode(blind).decode(),
        )


def report_of(round: Round) -> Report:
    return msgspec.json.decode(round.report, type=Report)


def disputed_spans(settlement: Settlement, round: Round) -> set[Span]:
    """The present spans of the items that a round found disputed."""
    found = (settlement.comparison.find(Span(one.start, one.end)) for one in report_of(round).disagreements)
    return {item.span for item in found if item}


def rounds_of_agreement(novel: Novel, settlement: Settlement) -> list[int | None]:
    """For each case, the first round to cover it or, if it was disputed, the last one in which it was."""
    rounds = [(round, disputed_spans(settlement, round)) for round in novel.rounds.defer("blind")]

    def agreed_in(case: Case) -> int | None:
        disputed = [round.number for round, spans in rounds if case.item.span in spans]
        covering = (round.number for round, _ in rounds if case.item.chapter in round.chapters)
        return disputed[-1] if disputed else next(covering, None)

    return [agreed_in(case) for case in settlement.cases]


def person_names(settlement: Settlement) -> dict[str, str]:
    return {character.id: character.name for character in settlement.characters()}


def figures_of(novel: Novel, *, blind: bool) -> Figures:
    """Blind figures take each item as it stood when a round first covered it. The others are today's."""
    if blind:
        kept = _blind(novel)
        observations, names = kept.observations, kept.names
    else:
        settlement = settle(novel)
        observations, names = observe(settlement.comparison), person_names(settlement)
    return figures(observations, _titles(novel), names)


def majority_rates(settlement: Settlement) -> dict[str, float]:
    comparison = settlement.comparison
    voted = observe(comparison, (item for item in comparison.items if len(item.heard) > 2))
    return with_majority([seen.answers for seen in voted if seen.attribute == "speaker"])


def _titles(novel: Novel) -> Sequence[str]:
    return [chapter.title for chapter in novel.chapters]


def _blind(novel: Novel) -> _Blind:
    kept = [msgspec.json.decode(each, type=_Blind) for each in novel.rounds.values_list("blind", flat=True)]
    return _Blind(
        [o for each in kept for o in each.observations], {k: v for e in kept for k, v in e.names.items()}
    )

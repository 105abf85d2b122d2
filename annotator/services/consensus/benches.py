"""Who may see which differences: the lead all, an annotator those of their rounds, and later those with gold."""

from dataclasses import dataclass

from annotator.agreement.comparison import Comparison
from annotator.agreement.settlement import Case, PersonCase, Settlement
from annotator.agreement.sides import Side
from annotator.models import Assignment, Layer, Novel
from annotator.scheme import InputError, Span
from annotator.services.consensus.comparing import settle, side_of
from annotator.services.consensus.rounds import disputed_spans, report_of, rounds_of
from annotator.services.consensus.summaries import summaries
from annotator.services.gold import current_gold, imported_gold


@dataclass(frozen=True)
class Bench:
    novel: Novel
    settlement: Settlement
    cases: list[Case]
    people: list[PersonCase]
    own_side: int | None = None  # The viewer's. Only the lead has none.
    discussed: bool = True

    def case_at(self, span: Span) -> Case:
        item = self.settlement.comparison.find(span)
        wanted = item.span if item else span
        if case := next((case for case in self.cases if case.item.span == wanted), None):
            return case
        raise InputError("There is nothing to compare here any more.")


def lead_bench(novel: Novel) -> Bench:
    settlement = settle(novel)
    return Bench(novel, settlement, settlement.cases, settlement.people)


def latest_round_of(layer: Layer) -> int | None:
    numbers = (round.number for round in rounds_of(layer.novel).reverse() if layer.pk in round.layers)
    return next(numbers, None)


def round_bench(layer: Layer) -> Bench:
    """The items that the layer's latest round found disputed, and that its annotator has answered."""
    novel, number = layer.novel, latest_round_of(layer)
    if number is None:
        raise InputError("No round is open for you yet.")
    round = novel.rounds.defer("blind").get(number=number)
    settlement = settle(novel, only=round.layers)  # Anyone who was assigned since is still blind.
    keys = [side.key for side in settlement.comparison.sides]
    if str(layer.pk) not in keys:
        raise InputError("Your lead has taken your answers out of this comparison.")
    own = keys.index(str(layer.pk))
    spans = disputed_spans(settlement, round)
    listed = {settlement.comparison.person_of.get(person.id) for person in report_of(round).characters}
    cases = [case for case in settlement.cases if case.item.span in spans and own in case.item.heard]
    return Bench(
        novel, settlement, cases, [case for case in settlement.people if case.person.id in listed], own
    )


def may_see_gold(layer: Layer) -> bool:
    """Gold gives away the others' answers, so it waits until nobody is blind and nothing is open."""
    novel = layer.novel
    if (
        layer.kind != Layer.Kind.ANNOTATOR
        or Assignment.objects.filter(layer__novel=novel, blind=True).exists()
    ):
        return False
    summary = summaries([novel])[novel.pk]
    return imported_gold(novel) is not None or (summary.settled > 0 and not summary.open_disputes)


def gold_bench(layer: Layer) -> Bench:
    if not may_see_gold(layer):
        raise InputError(
            "You can compare your answers with gold once everyone has submitted and it is settled."
        )
    novel = layer.novel
    gold = current_gold(novel)
    sides = [side_of(layer, layer.name), Side("gold", "Gold", gold.annotations, finished=not gold.unfinished)]
    settlement = Settlement(Comparison(novel.text, sides, novel.chapters))
    cases = [case for case in settlement.cases if case.outcome == "open"]
    return Bench(novel, settlement, cases, [], own_side=0, discussed=False)

"""How far each novel's consensus has come."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Max

from annotator.models import Layer, Novel
from annotator.models.consensus import Action, Round, Tally
from annotator.services.consensus.comparing import settle, stamp_of


@dataclass(frozen=True)
class Summary:
    round: int = 0
    open_disputes: int = 0
    unfinished: int = 0
    settled: int = 0
    imported_gold: bool = False

    @property
    def is_complete(self) -> bool:
        return self.settled > 0 and not self.open_disputes and not self.unfinished


def summaries(novels: Iterable[Novel]) -> dict[int, Summary]:
    """Counts are left at 0 until a round is opened, something is decided, or everyone has submitted."""
    novels = list(novels)
    layers, actions = defaultdict(list), defaultdict(list)
    for layer in Layer.objects.filter(novel__in=novels).select_related("assignment"):
        layers[layer.novel_id, layer.kind].append(layer)
    for novel_id, action in Action.objects.filter(novel__in=novels, undone=False).values_list("novel", "pk"):
        actions[novel_id].append(action)
    rounds = dict(
        Round.objects.filter(novel__in=novels).values_list("novel").annotate(Max("number")).order_by()
    )
    tallies = Tally.objects.in_bulk([novel.pk for novel in novels])
    found = {}
    for novel in novels:
        own = layers[novel.pk, Layer.Kind.ANNOTATOR]
        counts = (0, 0, 0)
        if (
            novel.pk in rounds
            or actions[novel.pk]
            or (own and not any(each.assignment.blind for each in own))
        ):
            stamp, tally = stamp_of(own, actions[novel.pk]), tallies.get(novel.pk)
            tally = tally if tally and tally.stamp == stamp else _recount(novel, stamp)
            counts = (tally.open_disputes, tally.unfinished, tally.settled)
        found[novel.pk] = Summary(rounds.get(novel.pk, 0), *counts, bool(layers[novel.pk, Layer.Kind.GOLD]))
    return found


def _recount(novel: Novel, stamp: str) -> Tally:
    settlement = settle(novel)
    settled = sum(case.outcome not in ("open", "unfinished") for case in settlement.cases)
    counts = {"open_disputes": settlement.count("open"), "unfinished": settlement.count("unfinished")}
    return Tally.objects.update_or_create(
        novel=novel, defaults={"stamp": stamp, "settled": settled} | counts
    )[0]

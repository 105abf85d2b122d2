"""How far each novel's consensus has come, for pages that cannot wait for a long comparison."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from django.db.models import Count

from annotator.models import Job, Layer, Novel
from annotator.models.consensus import NovelTally, Round
from annotator.services.consensus.following import TooMuchWorkError, stamp_of, update_gold
from annotator.services.consensus.tallies import Summary
from annotator.services.consensus.tasks import start_comparing

_LIMIT = 1_500_000  # About a chapter with thirty annotators. `following` says how work is counted.
_AT_ONCE = 4  # Novels that one page brings up to date.


@dataclass(frozen=True)
class Consensus:
    summary: Summary
    round: int = 0
    job: Job | None = None  # It is comparing the layers, and until it ends the summary is empty.


def consensus_of(novels: Iterable[Novel]) -> dict[int, Consensus]:
    """A novel is not compared until someone has submitted, or a lead has looked at its gold."""
    novels = list(novels)
    layers = defaultdict(list)
    for layer in Layer.objects.filter(novel__in=novels).select_related("assignment"):
        layers[layer.novel_id].append(layer)
    rounds = dict(
        Round.objects.filter(novel__in=novels).values_list("novel").annotate(Count("pk")).order_by()
    )
    tallies = NovelTally.objects.defer("people", "identities").in_bulk([novel.pk for novel in novels])
    found, updated = {}, 0
    for novel in novels:
        own, round, tally = layers[novel.pk], rounds.get(novel.pk, 0), tallies.get(novel.pk)
        if tally and tally.stamp == stamp_of(novel, own, round):
            found[novel.pk] = Consensus(msgspec.json.decode(tally.summary, type=Summary), round)
        elif tally or round or any(map(_has_something_for_gold, own)):
            updated += 1
            try:
                found[novel.pk] = Consensus(update_gold(novel, limit=_LIMIT * (updated <= _AT_ONCE)), round)
            except TooMuchWorkError:
                found[novel.pk] = Consensus(Summary(), round, start_comparing(novel))
        else:
            found[novel.pk] = Consensus(Summary())
    return found


def _has_something_for_gold(layer: Layer) -> bool:
    if layer.kind == Layer.Kind.GOLD:
        return layer.revision > 0
    return layer.kind == Layer.Kind.ANNOTATOR and not layer.assignment.blind

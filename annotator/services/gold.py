"""A novel's gold: an imported layer, or else what its annotators agreed and its lead decided."""

from typing import NamedTuple

from annotator.agreement.decisions import Supersede
from annotator.models import Layer, Novel
from annotator.scheme import Annotations
from annotator.services.consensus.comparing import annotators_layers, decisions_of, settle
from annotator.services.consensus.rounds import rounds_of_agreement
from annotator.services.layers import read_layer


class Gold(NamedTuple):
    annotations: Annotations
    open_disputes: int = 0  # These two are left out of it.
    unfinished: int = 0


def imported_gold(novel: Novel) -> Layer | None:
    layer = novel.layers.filter(kind=Layer.Kind.GOLD).first()
    superseded = layer and any(d.choice == Supersede(layer.revision) for d in decisions_of(novel))
    return None if superseded else layer


def has_gold(novel: Novel) -> bool:
    """Whether there can be any yet. This is much quicker than working it out."""
    if novel.layers.filter(kind=Layer.Kind.GOLD).exists() or novel.actions.filter(undone=False).exists():
        return True
    return sum(layer.quotations.filter(status="confirmed").exists() for layer in annotators_layers(novel)) > 1


def current_gold(novel: Novel) -> Gold:
    if layer := imported_gold(novel):
        return Gold(read_layer(layer).answers())
    settlement = settle(novel)
    gold = settlement.gold(rounds_of_agreement(novel, settlement))
    return Gold(gold, settlement.count("open"), settlement.count("unfinished"))

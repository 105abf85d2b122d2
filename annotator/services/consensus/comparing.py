"""A novel's layers and decisions as the agreement package takes them."""

import hashlib
from collections import OrderedDict
from collections.abc import Collection, Sequence
from threading import Lock

import msgspec

from annotator.agreement.comparison import Comparison
from annotator.agreement.decisions import Choice, Decision, SetAside
from annotator.agreement.persons import Move
from annotator.agreement.settlement import Settlement
from annotator.agreement.sides import Side
from annotator.models import Layer, Novel
from annotator.services.layers import read_layer

_CHOICES = msgspec.json.Decoder(list[Choice])
_KEPT = 3  # Comparisons. A lead's every step needs the same one again.
_comparisons: OrderedDict[str, Comparison] = OrderedDict()
_lock = Lock()


def annotators_layers(novel: Novel) -> list[Layer]:
    return list(novel.layers.filter(kind=Layer.Kind.ANNOTATOR).select_related("assignment"))


def decisions_of(novel: Novel) -> list[Decision]:
    actions = novel.actions.filter(undone=False).values_list("choices", "by__username", "round")
    return [
        Decision(choice, by, round) for choices, by, round in actions for choice in _CHOICES.decode(choices)
    ]


def set_aside(decisions: Sequence[Decision]) -> set[str]:
    latest = {d.choice.side: d.choice.aside for d in decisions if isinstance(d.choice, SetAside)}
    return {side for side, aside in latest.items() if aside}


def settle(novel: Novel, only: Collection[int] | None = None) -> Settlement:
    """Among all the annotators' layers that are not set aside, or `only` those with these ids."""
    decisions = decisions_of(novel)
    aside = set_aside(decisions)
    layers = [
        layer
        for layer in annotators_layers(novel)
        if str(layer.pk) not in aside and (only is None or layer.pk in only)
    ]
    return Settlement(
        compare(novel, layers, [d.choice for d in decisions if isinstance(d.choice, Move)]), decisions
    )


def stamp_of(layers: Sequence[Layer], *more: object) -> str:
    """Changes whenever any of the layers does."""
    states = [(layer.pk, layer.name, layer.revision, layer.changed_at) for layer in layers]
    return hashlib.sha256(msgspec.json.encode([states, more])).hexdigest()


def compare(novel: Novel, layers: Sequence[Layer], moves: Sequence[Move] = ()) -> Comparison:
    draft = list(novel.layers.filter(kind=Layer.Kind.DRAFT))
    stamp = stamp_of([*layers, *draft], novel.pk, novel.stored_chapters, moves)
    with _lock:
        comparison = _comparisons.pop(stamp, None)
    if comparison is None:
        sides = [side_of(layer, name) for layer, name in zip(layers, distinct_names(layers), strict=True)]
        drafted = read_layer(draft[0]) if draft and any(side.from_draft for side in sides) else None
        comparison = Comparison(novel.text, sides, novel.chapters, draft=drafted, moves=moves)
    with _lock:
        _comparisons[stamp] = comparison
        while len(_comparisons) > _KEPT:
            _comparisons.popitem(last=False)
    return comparison


def side_of(layer: Layer, name: str) -> Side:
    assignment, annotations = layer.assignment, read_layer(layer)
    return Side(
        str(layer.pk),
        name,
        annotations,
        scope=assignment.span,
        finished=not assignment.blind,
        from_draft=any(character.origin for character in annotations.characters),
    )


def distinct_names(layers: Sequence[Layer]) -> list[str]:
    """One person's assignments share a name, and count as one annotator. Imported layers never do."""
    names = [layer.name for layer in layers]
    return [
        f"{layer.name} (layer {layer.pk})"
        if layer.owner_id is None and names.count(layer.name) > 1
        else layer.name
        for layer in layers
    ]

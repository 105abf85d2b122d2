"""Accepting a layer as gold: one decision for all its answers so far, and a standing one for those to come."""

from collections.abc import Collection

from msgspec.structs import replace

from annotator.agreement.verdicts import Accepted, Territory, Verdict, basis_of_item, fused
from annotator.models import Layer
from annotator.scheme import Span
from annotator.services.consensus.comparing import new_id
from annotator.services.consensus.following import stored_people
from annotator.services.consensus.gold_edits import GoldEdit
from annotator.services.consensus.records import accepted_key, read_verdicts
from annotator.services.layers import read_quotations


def accept(edit: GoldEdit, layer: Layer, acceptance: Accepted) -> None:
    """It takes the place of the accepted layers that have no chapter beyond its own."""
    layers, side = edit.layers, acceptance.side
    if side in layers.records.accepted:
        return
    chapters = layers.revisions[layer].keys()
    within = {str(other.pk) for other in layers.annotators if layers.revisions[other].keys() <= chapters}
    stop_accepting(edit, within)
    edit.records[accepted_key(side)] = acceptance
    for window in layers.windows(chapters):
        verdicts = read_verdicts(layers.gold, layers.span_of(window))
        kept = {key: verdict for key, verdict in verdicts.items() if key not in edit.records}
        settlement = layers.comparer(window)(verdicts=kept, accepted={side: acceptance})
        cases = [case for case in settlement.cases if case.outcome == "accepted"]
        new = [
            Verdict(fused(item.parts), basis_of_item(settlement.comparison, item, item.parts), side)
            for item in (case.item for case in cases)
        ]
        taken = Territory(new, None, layers.novel.text)
        edit.records |= {f"verdict:{new_id()}": verdict for verdict in new}
        edit.quotations |= {q.id: None for q in settlement.followers if taken.holds(q)}
        quotations = (replace(q, id=new_id()) for case in cases for q in case.following)
        edit.quotations |= {quotation.id: quotation for quotation in quotations}
        edit.make_room(settlement.followers)
    if layer in layers.compared:
        _take_names(edit, layers.compared.index(layer))


def _take_names(edit: GoldEdit, side: int) -> None:
    """Or else the names that the layer brings would be questions, as changes under a decision."""
    for person in stored_people(edit.layers.novel):
        own = person.entries[side]
        if own and person.outcome in ("open", "accepted") and "changed" not in person.differences:
            edit.characters[person.id] = replace(own[0], id=person.id)


def stop_accepting(edit: GoldEdit, sides: Collection[str]) -> None:
    """What a lead has decided there since stays."""
    layers = edit.layers
    if not (stopped := layers.records.accepted.keys() & sides):
        return
    edit.records |= dict.fromkeys(map(accepted_key, stopped))
    verdicts = read_verdicts(layers.gold, Span(0, layers.novel.length))
    own = {key: verdict for key, verdict in verdicts.items() if verdict.accepted in stopped}
    taken = Territory(own.values(), None, layers.novel.text)
    edit.records |= dict.fromkeys(own)
    edit.quotations |= {q.id: None for q in read_quotations(layers.gold) if taken.holds(q)}

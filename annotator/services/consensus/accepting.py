"""Accepting a layer as gold: one decision for all its answers so far, and a standing one for those to come."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from annotator.agreement.settlement import Settlement
from annotator.agreement.verdicts import Accepted, Territory, Verdict, basis_of_item, fused
from annotator.models import Layer
from annotator.scheme import InputError, Span
from annotator.services.consensus.comparing import new_id
from annotator.services.consensus.following import stored_people
from annotator.services.consensus.gold_edits import GoldEdit
from annotator.services.consensus.records import accepted_key, read_verdicts
from annotator.services.layers import read_quotations


def accept(edit: GoldEdit, layer: Layer, acceptance: Accepted) -> None:
    """In its chapters, it takes the place of the layers that were accepted before."""
    layers, side = edit.layers, acceptance.side
    if layer not in layers.compared:
        raise InputError(f"{layer} is set aside. Bring them back first.")
    if side in layers.records.accepted:
        return
    chapters = layers.revisions[layer].keys()
    within = {str(other.pk) for other in layers.annotators if layers.revisions[other].keys() <= chapters}
    stop_accepting(edit, within)
    edit.records[accepted_key(side)] = acceptance
    verdicts = read_verdicts(layers.gold, Span(0, layers.novel.length))
    _remove(
        edit, {k: v for k, v in verdicts.items() if v.accepted and layers.chapters_under(v.parts) <= chapters}
    )
    for window in layers.windows(chapters):
        span = layers.span_of(window)
        kept = {k: v for k, v in verdicts.items() if k not in edit.records and span.overlaps(v.parts[0])}
        _decide(edit, layers.comparer(window)(verdicts=kept, accepted={side: acceptance}), side)
    _take_names(edit, layers.compared.index(layer))


def stop_accepting(edit: GoldEdit, sides: Collection[str]) -> None:
    """What a lead has decided there since stays."""
    layers = edit.layers
    if stopped := layers.records.accepted.keys() & sides:
        edit.records |= dict.fromkeys(map(accepted_key, stopped))
        verdicts = read_verdicts(layers.gold, Span(0, layers.novel.length))
        _remove(edit, {key: verdict for key, verdict in verdicts.items() if verdict.accepted in stopped})


def _remove(edit: GoldEdit, verdicts: Mapping[str, Verdict]) -> None:
    if verdicts:
        under = Territory(verdicts.values(), None, edit.layers.novel.text)
        edit.records |= dict.fromkeys(verdicts)
        edit.quotations |= {q.id: None for q in read_quotations(edit.layers.gold) if under.holds(q)}


def _decide(edit: GoldEdit, settlement: Settlement, side: str) -> None:
    cases = [case for case in settlement.cases if case.outcome == "accepted" and not case.verdicts]
    verdicts = [
        Verdict(fused(item.parts), basis_of_item(settlement.comparison, item, item.parts), side)
        for item in (case.item for case in cases)
    ]
    under = Territory(verdicts, None, edit.layers.novel.text)
    edit.records |= {f"verdict:{new_id()}": verdict for verdict in verdicts}
    edit.quotations |= {q.id: None for q in settlement.followers if under.holds(q)}
    quotations = (replace(q, id=new_id()) for case in cases for q in case.following)
    edit.quotations |= {quotation.id: quotation for quotation in quotations}
    edit.make_room(settlement.followers)


def _take_names(edit: GoldEdit, side: int) -> None:
    """Or else the names that the layer brings would be questions, as changes under a decision."""
    for person in stored_people(edit.layers.novel):
        own = person.entries[side]
        is_free = "changed" not in person.differences and person.id not in edit.layers.merged_into
        if own and is_free and person.outcome in ("open", "accepted"):
            edit.characters[person.id] = replace(own[0], id=person.id)

"""A lead's edits of gold in the workspace. Whatever they touch stops following the annotators."""

from msgspec.structs import replace

from annotator.agreement.sides import cores
from annotator.models import Novel, User
from annotator.scheme import Provenance
from annotator.services.consensus.comparing import NovelLayers
from annotator.services.consensus.following import caught_up
from annotator.services.consensus.gold_edits import GoldEdit, latest_round
from annotator.services.consensus.people import entries_beneath, still_settled
from annotator.services.consensus.records import Named, named_key
from annotator.services.consensus.undoing import revert_by_id
from annotator.services.layers import mark_changed
from annotator.services.workspace.edits import (
    CharacterChange,
    NewEdit,
    QuotationChange,
    StaleEditError,
    rows_by_key,
    write_edit,
)
from annotator.services.workspace.rows import quotation_row


def edit_gold(novel: Novel, edit: NewEdit, by: User) -> None:
    with caught_up(novel) as layers:
        gold = layers.gold
        if gold.edits.filter(uuid=edit.id).exists():
            return
        if edit.reverts:
            revert_by_id(layers, edit.reverts, by, edit.id)
            return
        provenance = Provenance("decided", (by.username,), latest_round(gold))
        characters = [change for change in edit.changes if isinstance(change, CharacterChange)]
        quotations = [
            replace(change, value=change.value and replace(change.value, provenance=provenance))
            for change in edit.changes
            if isinstance(change, QuotationChange)
        ]
        before_edit = entries_beneath(layers) if characters else {}
        old = rows_by_key(gold.quotations.all(), [change.key for change in quotations])
        mark_changed(gold)
        logged = write_edit(gold, replace(edit, changes=[*characters, *quotations]), by)

        records = GoldEdit(layers)
        before = {key: [quotation_row("", row.value).value] for key, row in old.items()}
        touched = ([*before.get(c.key, ()), *filter(None, [c.value])] for c in quotations)
        records.add_verdicts([cores(own, novel.text) for own in touched if own])
        if edit.seen is not None:
            replaced = rows_by_key(
                gold.records.all(), [key for key, new in records.records.items() if not new]
            )
            since = gold.edits.filter(pk__gt=edit.seen).exclude(by=by).exclude(by=None)
            unseen = {str(uuid) for uuid in since.values_list("uuid", flat=True)}
            if any(row.version in unseen for row in replaced.values()):
                rows = (quotation_row(row.version, row.value) for row in old.values())
                raise StaleEditError(
                    "Another lead has decided these words since you saw them.", quotations=rows
                )
        beneath = entries_beneath(NovelLayers(layers.novel)) if characters else {}
        records.records |= still_settled(layers.records.named, before_edit, beneath)
        for change in characters:
            records.records[named_key(change.key)] = Named(
                change.key, beneath.get(change.key, {}), bool(change.value), not change.value
            )
        records.write_records(logged)

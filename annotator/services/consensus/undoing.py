"""Undo and redo in gold. Only what is the leads' is put back; the rest follows the annotators by itself."""

from uuid import UUID

import msgspec
from django.db import transaction

from annotator.agreement.verdicts import Imported, Territory, Verdict
from annotator.models import Novel, User
from annotator.models.edits import Edit, LoggedChange
from annotator.scheme import Character, InputError, Quotation, Span
from annotator.services.consensus.comparing import NovelLayers
from annotator.services.consensus.following import caught_up
from annotator.services.consensus.gold_edits import GoldEdit, territory_of
from annotator.services.consensus.records import IMPORTED, RECORD, Aside, Named, named_key, read_verdicts
from annotator.services.layers import read_quotations
from annotator.services.workspace.edits import StaleEditError, rows_by_key, uses_of
from annotator.services.workspace.history import revertible

_CHANGED = "Another lead has changed this since, so it cannot be put back."
_PASSED = 200  # The most steps that are tried.


class Stepped(msgspec.Struct, frozen=True):
    span: Span | None  # A place that has changed.
    label: str


def step(
    novel: Novel, by: User, *, redo: bool, past_conflicts: bool = False, only: int | None = None
) -> Stepped:
    """Undo or redo one edit of the lead's own. With `only`, nothing is done if that edit is not the next."""
    with caught_up(novel) as layers:
        targets = list(revertible(layers.gold, by)[redo][: _PASSED if past_conflicts else 1])
        if only is not None and [target.pk for target in targets] != [only]:
            return Stepped(None, "")
        for target in targets:
            try:
                with transaction.atomic():
                    return Stepped(_revert(GoldEdit(layers), target, by), target.label)
            except StaleEditError:
                if not past_conflicts:
                    raise
        raise InputError(
            f"There is nothing {'more ' * bool(targets)}of yours to {'redo' if redo else 'undo'}."
        )


def revert_by_id(layers: NovelLayers, target_id: UUID, by: User, edit_id: UUID) -> None:
    own = layers.gold.edits.filter(by=by, reverted_by=None).exclude(step=Edit.Step.FIXED)
    if not (target := own.filter(uuid=target_id).first()):
        raise InputError("In gold, you can undo only your own edits, and each only once.")
    edit = GoldEdit(layers)
    edit.id = edit_id
    _revert(edit, target, by)


def _revert(edit: GoldEdit, target: Edit, by: User) -> Span | None:
    changes = list(target.changes.all())
    touched = _revert_records(edit, [change for change in changes if change.kind == "record"])
    if touched:
        hull = Span(min(touched).start, max(span.end for span in touched))
        _revert_quotations(edit, [change for change in changes if change.kind == "quotation"], hull)
    _check_someone_is_left(edit)
    _revert_characters(edit, [change for change in changes if change.kind == "character"])
    try:
        edit.write(target.label, by, reverts=target.uuid)
    except InputError as error:  # It was valid once, so what is in its way came later.
        raise StaleEditError(_CHANGED) from error
    return min(touched) if touched and IMPORTED not in edit.records else None


def _check_someone_is_left(edit: GoldEdit) -> None:
    aside = {record.side for record in edit.records.values() if isinstance(record, Aside)}
    if aside and all(str(layer.pk) in aside for layer in edit.layers.compared):
        raise StaleEditError(_CHANGED)


def _revert_records(edit: GoldEdit, changes: list[LoggedChange]) -> list[Span]:
    rows = rows_by_key(edit.layers.gold.records.all(), [change.key for change in changes])
    for change in changes:
        row = rows.get(change.key)
        if (row.version if row else None) != (change.version_after if change.after else None):
            raise StaleEditError(_CHANGED)
        edit.records[change.key] = RECORD.decode(change.before) if change.before else None
        edit.versions["record", change.key] = change.version_before
    return territory_of([*edit.records.values(), *(RECORD.decode(row.value) for row in rows.values())])


def _revert_quotations(edit: GoldEdit, changes: list[LoggedChange], hull: Span) -> None:
    layers = edit.layers
    text, verdicts = layers.novel.text, read_verdicts(layers.gold, hull)
    others = [verdict for key, verdict in verdicts.items() if key not in edit.records]
    restored = [record for record in edit.records.values() if isinstance(record, Verdict)]
    theirs, own = Territory(others, None, text), Territory(restored, None, text)
    if any(map(theirs.decided.touch, territory_of(restored))):
        raise StaleEditError(_CHANGED)
    imported = edit.records.get(IMPORTED, layers.records.imported)
    now = Territory(verdicts.values(), layers.records.imported, text)
    then = Territory(restored, imported if isinstance(imported, Imported) else None, text)

    stored = {quotation.id: quotation for quotation in read_quotations(layers.gold, hull)}
    decided, changed = Territory(verdicts.values(), None, text), {change.key for change in changes}
    if any(
        own.holds(q) and now.holds(q) and not decided.holds(q) and q.id not in changed
        for q in stored.values()
    ):
        raise StaleEditError(_CHANGED)  # It has been imported since.
    edit.quotations |= {key: None for key, q in stored.items() if then.holds(q) and not now.holds(q)}
    rows = rows_by_key(layers.gold.quotations.all(), [change.key for change in changes])
    for change in changes:
        is_decided = change.key in stored and now.holds(stored[change.key])
        if (rows[change.key].version if is_decided else None) != (
            change.version_after if change.after else None
        ):
            raise StaleEditError(_CHANGED)
        before = msgspec.json.decode(change.before, type=Quotation) if change.before else None
        if before and then.holds(before):
            if theirs.holds(before):
                raise StaleEditError(_CHANGED)
            edit.quotations[change.key] = before
            edit.versions["quotation", change.key] = change.version_before
        elif is_decided:
            edit.quotations[change.key] = None
    edit.make_room(quotation for quotation in stored.values() if not now.holds(quotation))


def _revert_characters(edit: GoldEdit, changes: list[LoggedChange]) -> None:
    gold, stored = edit.layers.gold, edit.layers.gold_characters
    for change in changes:
        if change.key in edit.layers.records.named and named_key(change.key) not in edit.records:
            continue  # They came with an import, and another lead has settled them since.
        edit.characters[change.key] = (
            msgspec.json.decode(change.before, type=Character) if change.before else None
        )
    for who in (who for who, character in edit.characters.items() if character is None and who in stored):
        is_named = any(row.value.id not in edit.quotations for row in uses_of(gold, who))
        if is_named or any(c.merged_into == who and c.id not in edit.characters for c in stored.values()):
            edit.characters[who] = stored[who]
    # Gold may have dropped someone, as nobody needed them, whom the restored items name or list.
    listed = {
        record.person for record in edit.records.values() if isinstance(record, Named) and record.listed
    }
    while missing := edit.missing_characters() | (listed - stored.keys() - edit.characters.keys()):
        for who in missing:
            last = LoggedChange.objects.filter(edit__layer=gold, kind="character", key=who).latest("pk")
            edit.characters[who] = msgspec.json.decode(last.after or last.before, type=Character)

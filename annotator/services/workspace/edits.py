"""The one way in which a layer is changed.

An edit only says which items get which values. What a join, a split or a merge means is the
client's business; the server makes sure that each edit applies once, to the versions that its
author saw, and leaves a valid layer.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, TypeVar
from uuid import UUID

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from msgspec import Meta, Struct

from annotator.models import Layer, StoredCharacter, StoredQuotation, User
from annotator.models.edits import Edit, LoggedChange
from annotator.models.layers import StoredItem
from annotator.scheme import Character, CharacterId, InputError, Quotation, Span
from annotator.scheme.coverage import chapter_at
from annotator.scheme.validity import check_apart, check_character, check_quotation
from annotator.services.layers import mark_changed, read_characters, read_quotations
from annotator.services.workspace.reading import assignment_of, editable_span
from annotator.services.workspace.rows import (
    CharacterRow,
    QuotationRow,
    character_row,
    quotation_row,
    quotation_rows,
)

MAX_CHANGES = 20_000
Key = Annotated[str, Meta(pattern=r"^[^\x00]{1,64}(?![\s\S])")]
Version = Annotated[str, Meta(pattern=r"^[0-9a-f-]{0,36}(?![\s\S])")]
Stored = TypeVar("Stored", bound=StoredItem)
_KEYS_AT_A_TIME = 5000  # SQLite limits the values in one query.


class _Change(Struct, frozen=True, tag_field="kind", kw_only=True):
    key: Key
    base: Version | None  # The version that the author saw; null for an item that did not exist.
    # The edit's id, unless this is an undo: that puts the earlier version back with the earlier value.
    version: Version | None = None


class CharacterChange(_Change, frozen=True, tag="character"):
    value: Character | None  # Null removes it.


class QuotationChange(_Change, frozen=True, tag="quotation"):
    value: Quotation | None


class NewEdit(Struct, frozen=True):
    id: UUID
    label: Annotated[str, Meta(pattern=r"^[^\x00]{1,200}(?![\s\S])")]
    changes: Annotated[list[CharacterChange | QuotationChange], Meta(min_length=1, max_length=MAX_CHANGES)]
    reverts: UUID | None = None  # The edit that this one undoes, or the undo that it redoes.
    # In gold, the chapter's `seen`. Words that another lead has since called "not speech" have no item to conflict on.
    seen: Annotated[int, Meta(ge=0, le=2**62)] | None = None


class EditConflict(Struct, frozen=True):
    """The edit's items as they now are. One that is absent does not exist."""

    detail: str
    characters: list[CharacterRow]
    quotations: list[QuotationRow]


class StaleEditError(Exception):
    """What was to be changed is no longer as its author saw it."""

    def __init__(
        self, detail: str, characters: Iterable[CharacterRow] = (), quotations: Iterable[QuotationRow] = ()
    ) -> None:
        super().__init__(detail)
        self.conflict = EditConflict(detail, list(characters), list(quotations))


def apply_edit(layer: Layer, edit: NewEdit, *, by: User) -> None:
    """Apply all of `edit` or none of it. An edit that was applied before is acknowledged and left alone."""
    try:
        with transaction.atomic():
            _lock_for(layer, by)
            write_edit(layer, edit, by)
    except (StaleEditError, InputError, IntegrityError):
        # A retry always ends here, at the latest when it is logged, so a first try need not ask.
        if not layer.edits.filter(uuid=edit.id).exists():
            raise


def _lock_for(layer: Layer, by: User) -> None:
    """Submitting and handing on raise the revision, so while it is unchanged, what was loaded still holds."""
    if not mark_changed(layer, revision=layer.revision):
        mark_changed(layer)
        layer = Layer.objects.select_related("assignment").get(pk=layer.pk)
    assignment = assignment_of(layer)
    if layer.owner_id != by.pk or (assignment and assignment.submitted_at):
        raise InputError("This work is submitted, or is not yours. A lead can reopen it.")


def write_edit(layer: Layer, edit: NewEdit, by: User | None, *, undoable: bool = True) -> Edit:
    """Check, store and log an edit. The caller holds the layer's lock, and has made sure who may edit."""
    characters = [change for change in edit.changes if isinstance(change, CharacterChange)]
    quotations = [change for change in edit.changes if isinstance(change, QuotationChange)]
    old_characters = _stored(layer.characters.all(), characters) if characters else {}
    old_quotations = _stored(layer.quotations.all(), quotations)
    _check_bases(edit, old_characters, old_quotations)

    new_characters = [
        StoredCharacter.of(layer, change.value, _version(edit, change))
        for change in characters
        if change.value
    ]
    if characters:
        write_rows(layer.characters.all(), old_characters, new_characters)
    _check_quotations(layer, [change.value for change in quotations if change.value], old_quotations)
    new_quotations = [
        StoredQuotation.of(layer, change.value, _version(edit, change))
        for change in quotations
        if change.value
    ]
    write_rows(layer.quotations.all(), old_quotations, new_quotations)
    _check_overlaps(layer, quotations, old_quotations)
    if characters:
        _check_characters(layer, characters)

    if quotations and layer.kind == Layer.Kind.ANNOTATOR:
        rows = (*old_quotations.values(), *new_quotations)
        touched = {chapter_at(layer.novel.chapters, row.start) for row in rows}
        layer.coverage.filter(chapter__in=touched).update(revision=F("revision") + 1)

    logged = _log(layer, edit, by, undoable)
    LoggedChange.objects.bulk_create(
        logged_changes(logged, "character", old_characters, new_characters)
        + logged_changes(logged, "quotation", old_quotations, new_quotations),
        batch_size=1000,
    )
    return logged


def uses_of(layer: Layer, who: CharacterId) -> list[QuotationRow]:
    """The quotations that name this entry as speaker, addressee or referent."""
    likely = layer.quotations.filter(value__contains=msgspec.json.encode(who).decode()).order_by("start")
    return [row for row in quotation_rows(likely) if who in row.value.characters()]


def _version(edit: NewEdit, change: _Change) -> str:
    return str(edit.id) if change.version is None else change.version


def _stored(
    rows: QuerySet[Stored], changes: Sequence[CharacterChange | QuotationChange]
) -> dict[str, Stored]:
    keys = {change.key for change in changes}
    if len(keys) < len(changes):
        raise InputError("An edit can change each item only once.")
    if any(change.value and change.value.id != change.key for change in changes):
        raise InputError("A change's key must be the id of its value.")
    return rows_by_key(rows, keys)


def rows_by_key(rows: QuerySet[Stored], keys: Collection[str]) -> dict[str, Stored]:
    return {row.key: row for some in _in_batches(keys) for row in rows.filter(key__in=some)}


def _in_batches(keys: Collection[str]) -> list[list[str]]:
    ordered = sorted(keys)
    return [ordered[at : at + _KEYS_AT_A_TIME] for at in range(0, len(ordered), _KEYS_AT_A_TIME)]


def _check_bases(
    edit: NewEdit, characters: dict[str, StoredCharacter], quotations: dict[str, StoredQuotation]
) -> None:
    for change in edit.changes:
        row = (characters if isinstance(change, CharacterChange) else quotations).get(change.key)
        if change.base != (row.version if row else None):
            raise StaleEditError(
                "This was changed elsewhere since you saw it.",
                [character_row(row.version, row.value) for row in characters.values()],
                [quotation_row(row.version, row.value) for row in quotations.values()],
            )


def write_rows(rows: QuerySet[Stored], old: dict[str, Stored], new: list[Stored]) -> None:
    for removed in _in_batches(old.keys() - {row.key for row in new}):
        rows.filter(key__in=removed).delete()
    columns = [field.name for field in rows.model._meta.fields if field.name not in ("id", "layer", "key")]
    rows.bulk_create(
        new, batch_size=1000, update_conflicts=True, unique_fields=["layer", "key"], update_fields=columns
    )


def _check_quotations(layer: Layer, quotations: list[Quotation], old: dict[str, StoredQuotation]) -> None:
    if not quotations:
        return
    # Whoever is named already must be listed, so the commonest edits need not read the list.
    known = {who for row in old.values() for who in quotation_row("", row.value).value.characters()}
    if any(not quotation.characters() <= known for quotation in quotations):
        known = set(layer.characters.values_list("key", flat=True))
    assigned = editable_span(layer)
    for quotation in quotations:
        check_quotation(quotation, length=layer.novel.length, characters=known)
        if not assigned.start <= quotation.span.start < assigned.end:
            raise InputError("This quotation lies outside the chapters that you were assigned.")


def _check_overlaps(layer: Layer, changes: list[QuotationChange], old: dict[str, StoredQuotation]) -> None:
    def parts_before(key: str) -> tuple[Span, ...]:
        return quotation_row("", old[key].value).value.parts if key in old else ()

    moved = [c.value.span for c in changes if c.value and c.value.parts != parts_before(c.key)]
    if moved:
        around = read_quotations(layer, Span(min(moved).start, max(span.end for span in moved)))
        check_apart(part for quotation in around for part in quotation.parts)


def _check_characters(layer: Layer, changes: list[CharacterChange]) -> None:
    characters = {character.id: character for character in read_characters(layer)}
    for change in changes:
        if change.value:
            check_character(change.value, characters)
        elif any(other.merged_into == change.key for other in characters.values()):
            raise InputError("Another character is merged into this one. Separate them first.")
        elif uses := uses_of(layer, change.key):
            raise InputError(f"This character is still named in {len(uses)} of the quotations.")


def _log(layer: Layer, edit: NewEdit, by: User | None, undoable: bool) -> Edit:
    step, reverted = Edit.Step.DO if undoable else Edit.Step.FIXED, None
    if edit.reverts:
        reverted = layer.edits.filter(uuid=edit.reverts).first()
        if reverted is None:
            raise InputError("The edit to be undone was never saved.")
        step = Edit.Step.REDO if reverted.step == Edit.Step.UNDO else Edit.Step.UNDO
    return Edit.objects.create(
        layer=layer, uuid=edit.id, by=by, label=edit.label, step=step, reverts=reverted
    )


def logged_changes(edit: Edit, kind: str, old: dict[str, Stored], new: list[Stored]) -> list[LoggedChange]:
    changes = {key: LoggedChange(version_before=row.version, before=row.value) for key, row in old.items()}
    for row in new:
        change = changes.setdefault(row.key, LoggedChange())
        change.version_after, change.after = row.version, row.value
    for key, change in changes.items():
        change.edit, change.kind, change.key = edit, kind, key
    return list(changes.values())

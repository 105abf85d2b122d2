"""Reading the log of edits: what can be undone and redone, and what happened to one quotation."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, cast
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from msgspec import Struct

from annotator.models import Layer
from annotator.models.edits import Edit, LoggedChange
from annotator.services.workspace.rows import CharacterRow, QuotationRow, character_row, quotation_row

UNDO_PAGE = 30  # The client asks again when it has used these up.
Step = Literal["do", "undo", "redo"]


class CharacterDifference(Struct, frozen=True, tag_field="kind", tag="character"):
    key: str
    before: CharacterRow | None
    after: CharacterRow | None


class QuotationDifference(Struct, frozen=True, tag_field="kind", tag="quotation"):
    key: str
    before: QuotationRow | None
    after: QuotationRow | None


class PastEdit(Struct, frozen=True):
    id: UUID
    label: str
    step: Step
    by: str
    made_at: datetime
    changes: list[CharacterDifference | QuotationDifference]


class UndoStacks(Struct, frozen=True):
    """The edits that undo and redo would revert, the next one last."""

    undo: list[PastEdit]
    redo: list[PastEdit]


class QuotationHistory(Struct, frozen=True):
    edits: list[PastEdit]  # The latest first, each with only its change to this quotation.


def undo_stacks(layer: Layer) -> UndoStacks:
    standing = layer.edits.filter(reverted_by=None).order_by("-pk")
    last_done = layer.edits.filter(step=Edit.Step.DO).order_by("-pk").values_list("pk", flat=True).first()
    undo = standing.exclude(step=Edit.Step.UNDO)[:UNDO_PAGE]
    redo = standing.filter(step=Edit.Step.UNDO, pk__gt=last_done or 0)[:UNDO_PAGE]
    every = LoggedChange.objects.all()
    return UndoStacks(_past(undo, every)[::-1], _past(redo, every)[::-1])


def quotation_history(layer: Layer, key: str) -> QuotationHistory:
    own = LoggedChange.objects.filter(kind="quotation", key=key)
    return QuotationHistory(_past(layer.edits.filter(pk__in=own.values("edit")).order_by("-pk"), own))


def _past(edits: QuerySet[Edit], changes: QuerySet[LoggedChange]) -> list[PastEdit]:
    return [
        PastEdit(
            edit.uuid,
            edit.label,
            cast(Step, edit.step),
            edit.by.username,
            edit.made_at,
            _differences(edit.changes.all()),
        )
        for edit in edits.select_related("by").prefetch_related(Prefetch("changes", changes))
    ]


def _differences(changes: Iterable[LoggedChange]) -> list[CharacterDifference | QuotationDifference]:
    return [
        CharacterDifference(
            change.key,
            character_row(change.version_before, change.before) if change.before else None,
            character_row(change.version_after, change.after) if change.after else None,
        )
        if change.kind == "character"
        else QuotationDifference(
            change.key,
            quotation_row(change.version_before, change.before) if change.before else None,
            quotation_row(change.version_after, change.after) if change.after else None,
        )
        for change in changes
    ]

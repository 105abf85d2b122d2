"""Reading the log of edits: what can be undone and redone, and what happened to one quotation."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, cast
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from msgspec import Struct

from annotator.models import Layer, User
from annotator.models.edits import Edit, LoggedChange
from annotator.services.workspace.rows import CharacterRow, QuotationRow, character_row, quotation_row

_ITEMS = ("character", "quotation")
UNDO_PAGE = 30  # The client asks again when it has used these up.
Step = Literal["do", "undo", "redo", "fixed"]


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


def revertible(layer: Layer, user: User) -> tuple[QuerySet[Edit], QuerySet[Edit]]:
    """What undo and redo would revert, the next first. Leads share gold, so there each has their own."""
    edits = layer.edits.filter(by=user) if layer.kind == Layer.Kind.GOLD else layer.edits.all()
    standing = edits.filter(reverted_by=None).order_by("-pk")
    last_done = edits.filter(step=Edit.Step.DO).order_by("-pk").values_list("pk", flat=True).first()
    undo = standing.filter(step__in=[Edit.Step.DO, Edit.Step.REDO])
    return undo, standing.filter(step=Edit.Step.UNDO, pk__gt=last_done or 0)


def undo_stacks(layer: Layer, user: User) -> UndoStacks:
    every = LoggedChange.objects.filter(kind__in=_ITEMS)
    undo, redo = (_past(edits[:UNDO_PAGE], every)[::-1] for edits in revertible(layer, user))
    return UndoStacks(undo, redo)


def quotation_history(layer: Layer, key: str) -> QuotationHistory:
    own = LoggedChange.objects.filter(kind="quotation", key=key)
    return QuotationHistory(_past(layer.edits.filter(pk__in=own.values("edit")).order_by("-pk"), own))


def _past(edits: QuerySet[Edit], changes: QuerySet[LoggedChange]) -> list[PastEdit]:
    return [
        PastEdit(
            edit.uuid,
            edit.label,
            cast(Step, edit.step),
            edit.by.username if edit.by else "Quoth",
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

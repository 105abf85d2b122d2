"""Giving annotators their own copies of a novel's draft."""

import math
import random
from bisect import bisect_right
from collections.abc import Collection
from typing import Literal

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from annotator.models import Assignment, Layer, Novel, User
from annotator.scheme import ATTRIBUTES, Annotations, InputError, Mention, Quotation, Span
from annotator.services.drafts import draft_jobs
from annotator.services.layers import create_layer, mark_changed, read_layer

Aid = Literal["all", "sample", "none"]  # Where attributes are suggested; "sample" leaves some chapters out.
UNAIDED_SHARE = 0.2


@transaction.atomic
def assign_novel(
    novel: Novel,
    annotator: User,
    *,
    first_chapter: int = 0,
    last_chapter: int | None = None,
    aid: Aid = "all",
) -> Assignment:
    """Give `annotator` a private copy of the draft, for the whole novel or a range of its chapters."""
    novel = Novel.objects.select_for_update().get(pk=novel.pk)
    chapters = novel.chapters
    last_chapter = len(chapters) - 1 if last_chapter is None else last_chapter
    if not 0 <= first_chapter <= last_chapter < len(chapters):
        raise InputError(
            f"Choose a first and a last chapter, in that order, from the novel's {len(chapters)}."
        )
    assigned = range(first_chapter, last_chapter + 1)
    _check_available(novel, annotator, assigned)
    unaided = sorted(set(assigned) & _unaided_chapters(novel, aid))
    if unaided and (job := draft_jobs([novel]).get(novel.pk)) and job.is_unfinished:
        raise InputError("Chapters without suggestions need the finished draft. Try again in a moment.")
    span = Span(chapters[first_chapter].span.start, chapters[last_chapter].span.end)
    copy = _copy_of_draft(novel, span, set(unaided))
    layer = create_layer(novel, Layer.Kind.ANNOTATOR, annotator.username, copy, owner=annotator)
    return Assignment.objects.create(
        layer=layer, first_chapter=first_chapter, last_chapter=last_chapter, unaided_chapters=unaided
    )


@transaction.atomic
def adopt_work(
    novel: Novel, annotations: Annotations, *, name: str = "", annotator: User | None = None
) -> Assignment:
    """Make work done elsewhere an annotator's layer. Without an annotator, it counts as submitted."""
    novel = Novel.objects.select_for_update().get(pk=novel.pk)
    assigned = range(len(novel.chapters))
    if annotator:
        _check_available(novel, annotator, assigned)
    name = annotator.username if annotator else name[:200]
    layer = create_layer(novel, Layer.Kind.ANNOTATOR, name, annotations, owner=annotator)
    return Assignment.objects.create(
        layer=layer,
        first_chapter=0,
        last_chapter=assigned[-1],
        submitted_at=None if annotator else timezone.now(),
        blind=annotator is not None,
    )


@transaction.atomic
def start_practice(novel: Novel, user: User) -> Layer:
    """The user's private copy of the draft, for trying the workspace."""
    Novel.objects.select_for_update().get(pk=novel.pk)
    return novel.layers.filter(kind=Layer.Kind.PRACTICE, owner=user).first() or create_layer(
        novel, Layer.Kind.PRACTICE, "Practice", _copy_of_draft(novel, Span(0, novel.length), ()), owner=user
    )


@transaction.atomic
def submit_assignment(assignment: Assignment) -> None:
    mark_changed(assignment.layer)
    assignment.submitted_at = assignment.submitted_at or timezone.now()
    assignment.blind = False
    assignment.save(update_fields=["submitted_at", "blind"])


@transaction.atomic
def reopen_assignment(assignment: Assignment) -> None:
    mark_changed(assignment.layer)
    assignment.submitted_at = None
    assignment.save(update_fields=["submitted_at"])


@transaction.atomic
def reassign(assignment: Assignment, annotator: User) -> None:
    """Hand a layer, with the work so far, to someone who has not annotated those chapters."""
    layer = assignment.layer
    novel = Novel.objects.select_for_update().get(pk=layer.novel_id)
    _check_available(novel, annotator, range(assignment.first_chapter, assignment.last_chapter + 1))
    layer.owner, layer.name = annotator, annotator.username
    layer.save(update_fields=["owner", "name"])
    reopen_assignment(assignment)


@transaction.atomic
def withdraw_assignment(assignment: Assignment) -> None:
    """Take back an assignment that was made by mistake. One that holds any work is never deleted."""
    layer = Layer.objects.select_for_update().get(pk=assignment.layer_id)
    if layer.revision > 1 or layer.quotations.exclude(status="suggested").exists():
        raise InputError(f"{layer} has begun, so this assignment stays. You can hand it to someone else.")
    layer.delete()


def _check_available(novel: Novel, annotator: User, chapters: range) -> None:
    if not novel.project.memberships.filter(user=annotator).exists():
        raise InputError(f"{annotator} is not a member of this project.")
    own = Assignment.objects.filter(layer__novel=novel, layer__owner=annotator)
    if own.filter(first_chapter__lte=chapters[-1], last_chapter__gte=chapters[0]).exists():
        raise InputError(f"{annotator} is already assigned to some of these chapters.")


def _unaided_chapters(novel: Novel, aid: Aid) -> set[int]:
    every = range(len(novel.chapters))
    if aid != "sample":
        return set(every) if aid == "none" else set()
    # Seeded by the novel: agreement without suggestions needs the same chapters for every annotator.
    return set(random.Random(novel.pk).sample(every, math.ceil(UNAIDED_SHARE * len(every))))


def _copy_of_draft(novel: Novel, span: Span, unaided: Collection[int]) -> Annotations:
    layer = novel.layers.select_for_update().filter(kind=Layer.Kind.DRAFT).first()
    if layer is None:
        raise InputError("This novel has no draft yet. Wait for it, or start one.")
    draft = read_layer(layer, span).merged()
    starts = [chapter.span.start for chapter in novel.chapters]
    return Annotations(
        # The name is part of the origin because a later draft may give the same id to someone else.
        tuple(
            replace(character, origin=f"{character.id}:{character.name}") for character in draft.characters
        ),
        tuple(
            _as_suggestion(quotation, aided=bisect_right(starts, quotation.span.start) - 1 not in unaided)
            for quotation in draft.quotations
            if quotation.span.start >= span.start
        ),
    )


def _as_suggestion(quotation: Quotation, *, aided: bool) -> Quotation:
    if not aided:
        blank = tuple(Mention(mention.span) for mention in quotation.mentions)
        return Quotation(quotation.id, quotation.parts, mentions=blank)
    return replace(
        quotation,
        mentions=tuple(replace(mention, suggested=True) for mention in quotation.mentions),
        confirmed=False,
        suggested=ATTRIBUTES,
        flagged=False,
        note="",
        provenance=None,
    )

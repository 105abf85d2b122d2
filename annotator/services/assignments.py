"""Giving annotators their own copies of a novel's draft."""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

import msgspec
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from annotator.agreement.sides import Given
from annotator.models import Assignment, Coverage, Layer, Novel, User
from annotator.scheme import ATTRIBUTES, Annotations, InputError, Mention, Quotation, Span
from annotator.scheme.coverage import chapter_at
from annotator.services.consensus.blindness import (
    chapters_with_work,
    expose,
    record_review,
    seen_by,
    store_blind_answers,
)
from annotator.services.consensus.comparing import NovelLayers, locked
from annotator.services.drafts import draft_jobs
from annotator.services.layers import create_layer, mark_changed, read_layer

# Where attributes are suggested. "tenth" leaves out a tenth of the chapters, and "sample" a fifth.
Aid = Literal["all", "tenth", "sample", "none"]
LONG_NOVEL = 10  # Chapters.


def assign_novel(
    novel: Novel,
    annotator: User,
    *,
    first_chapter: int = 0,
    last_chapter: int | None = None,
    aid: Aid = "all",
) -> Assignment:
    """Give `annotator` a private copy of the draft, for the whole novel or a range of its chapters."""
    with locked(novel) as layers:
        novel, chapters = layers.novel, layers.novel.chapters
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
        copy = _copy_of_draft(novel, layers.span_of(assigned), set(unaided))
        return _add_layer(layers, annotator.username, copy, assigned, annotator, unaided)


def adopt_work(
    novel: Novel,
    annotations: Annotations,
    *,
    name: str = "",
    annotator: User | None = None,
    chapters: Sequence[int] = (),
) -> Assignment:
    """Make work done elsewhere an annotator's layer, for the whole novel.

    Without an annotator to carry on, it counts as submitted, and covers just its `chapters` if they are given.
    """
    with locked(novel) as layers:
        novel, everything = layers.novel, layers.whole_novel
        if annotator:
            _check_available(novel, annotator, everything)
            return _add_layer(layers, annotator.username, annotations, everything, annotator)
        annotated = {chapter_at(novel.chapters, quotation.span.start) for quotation in annotations.quotations}
        covered = sorted(annotated.union(chapters)) if chapters else everything
        assignment = _add_layer(layers, name[:200], annotations, covered, None)
        submit_assignment(assignment)
        return assignment


def _add_layer(
    layers: NovelLayers,
    name: str,
    annotations: Annotations,
    chapters: Sequence[int],
    annotator: User | None,
    unaided: Sequence[int] = (),
) -> Assignment:
    """An annotator's layer records the spans that they were given, so that taking one out is an answer."""
    novel = layers.novel
    if annotator:
        record_review(layers, annotator)
    layer = create_layer(novel, Layer.Kind.ANNOTATOR, name, annotations, owner=annotator)
    seen = seen_by(annotator, novel) if annotator else set()
    by_chapter = defaultdict(list)
    for quotation in annotations.quotations:
        by_chapter[chapter_at(novel.chapters, quotation.span.start)].append(quotation)

    def given(chapter: int) -> str:
        return msgspec.json.encode(Given.of(by_chapter[chapter], novel.text)).decode() if annotator else ""

    def is_unaided(chapter: int) -> bool:
        """Only English has live suggestions, but a draft may have been imported with answers."""
        is_blank = novel.language != "en" and not any(quotation.speaker for quotation in by_chapter[chapter])
        return chapter in unaided or is_blank

    Coverage.objects.bulk_create(
        Coverage(layer=layer, chapter=n, given=given(n), unaided=is_unaided(n), blind=n not in seen)
        for n in chapters
    )
    return Assignment.objects.create(
        layer=layer, first_chapter=chapters[0], last_chapter=chapters[-1], unaided_chapters=list(unaided)
    )


@transaction.atomic
def start_practice(novel: Novel, user: User) -> Layer:
    """The user's private copy of the draft, for trying the workspace."""
    Novel.objects.select_for_update().get(pk=novel.pk)
    return novel.layers.filter(kind=Layer.Kind.PRACTICE, owner=user).first() or create_layer(
        novel, Layer.Kind.PRACTICE, "Practice", _copy_of_draft(novel, Span(0, novel.length), ()), owner=user
    )


def submit_assignment(assignment: Assignment) -> None:
    """Submitting stores the blind answers, so they do not depend on a round being opened."""
    with locked(assignment.layer.novel) as layers:
        layer = _as_it_is(layers, assignment)
        if layer.owner_id != assignment.layer.owner_id:
            raise InputError("This work has been handed to someone else.")
        mark_changed(layer)
        terms = layer.assignment
        terms.submitted_at, terms.blind, terms.in_round = terms.submitted_at or timezone.now(), False, False
        terms.save(update_fields=["submitted_at", "blind", "in_round"])
        store_blind_answers(layers, layer)
    assignment.refresh_from_db(fields=["submitted_at", "blind", "in_round"])


@transaction.atomic
def reopen_assignment(assignment: Assignment, *, for_round: bool = False) -> None:
    mark_changed(assignment.layer)
    assignment.submitted_at, assignment.in_round = None, for_round
    assignment.save(update_fields=["submitted_at", "in_round"])


def reassign(assignment: Assignment, annotator: User) -> None:
    """Hand a layer, with the work so far, to someone who has not annotated those chapters."""
    with locked(assignment.layer.novel) as layers:
        layer = _as_it_is(layers, assignment)
        chapters = range(assignment.first_chapter, assignment.last_chapter + 1)
        _check_available(layers.novel, annotator, chapters)
        record_review(layers, annotator)
        # Work from a file may have skipped some of them.
        Coverage.objects.bulk_create(
            [Coverage(layer=layer, chapter=n) for n in chapters], ignore_conflicts=True
        )
        # The work so far is stored as its author's. From here on, each of the two knows another's answers.
        begun = chapters_with_work(layer)
        for user in filter(None, (layer.owner, annotator)):
            expose(layers, user, begun)
        store_blind_answers(layers, layer, seen_by(annotator, layers.novel))
        assignment.layer.owner, assignment.layer.name = annotator, annotator.username
        assignment.layer.save(update_fields=["owner", "name"])
        assignment.blind = True
        assignment.save(update_fields=["blind"])
        reopen_assignment(assignment)


def withdraw_assignment(assignment: Assignment) -> None:
    """Take back an assignment that was made by mistake. One that holds any work is never deleted."""
    with locked(assignment.layer.novel) as layers:
        layer = _as_it_is(layers, assignment)
        if layer.edits.exists() or layer.quotations.exclude(status="suggested").exists():
            raise InputError(f"{layer} has begun, so this assignment stays. You can hand it to someone else.")
        layer.delete()


def _as_it_is(layers: NovelLayers, assignment: Assignment) -> Layer:
    if layer := next((layer for layer in layers.annotators if layer.pk == assignment.layer_id), None):
        return layer
    raise InputError("This assignment has been withdrawn.")


def _check_available(novel: Novel, annotator: User, chapters: range) -> None:
    if not novel.project.memberships.filter(user=annotator).exists():
        raise InputError(f"{annotator} is not a member of this project.")
    own = Assignment.objects.filter(layer__novel=novel, layer__owner=annotator)
    if own.filter(first_chapter__lte=chapters[-1], last_chapter__gte=chapters[0]).exists():
        raise InputError(f"{annotator} is already assigned to some of these chapters.")


def _unaided_chapters(novel: Novel, aid: Aid) -> set[int]:
    # Seeded by the novel: agreement without suggestions needs the same chapters for every annotator.
    every, chance = range(len(novel.chapters)), random.Random(novel.pk)
    if aid == "sample":
        return set(chance.sample(every, math.ceil(len(every) / 5)))
    if aid != "tenth":
        return set(every) if aid == "none" else set()
    # One with speech from each stretch of about ten, so that any part of the novel has its share.
    starts = novel.layers.filter(kind=Layer.Kind.DRAFT).values_list("quotations__start", flat=True)
    spoken = {chapter_at(novel.chapters, start) for start in starts if start is not None}
    count, order = max(1, round(len(every) / 10)), chance.sample(every, len(every))
    stretches = ([n for n in order if n * count // len(every) == at] for at in range(count))
    return {next(filter(spoken.__contains__, stretch), stretch[0]) for stretch in stretches}


def _copy_of_draft(novel: Novel, span: Span, unaided: Collection[int]) -> Annotations:
    layer = novel.layers.select_for_update().filter(kind=Layer.Kind.DRAFT).first()
    if layer is None:
        raise InputError("This novel has no draft yet. Wait for it, or start one.")
    draft = read_layer(layer, span).merged()
    return Annotations(
        # The name is part of the origin because a later draft may give the same id to someone else.
        tuple(
            replace(character, origin=f"{character.id}:{character.name}") for character in draft.characters
        ),
        tuple(
            _as_suggestion(quotation, aided=chapter_at(novel.chapters, quotation.span.start) not in unaided)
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

"""Which answers are blind. They are stored once, and whoever has been able to see another's gives no more."""

from collections import defaultdict
from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from annotator.models import Coverage, Layer, Novel, StoredQuotation, User
from annotator.models.edits import LoggedChange
from annotator.scheme import Annotations
from annotator.scheme.coverage import chapter_at
from annotator.services.consensus.comparing import NovelLayers, given_in, locked
from annotator.services.consensus.gold_edits import territory_of
from annotator.services.consensus.records import RECORD
from annotator.services.layers import read_quotations


def store_blind_answers(layers: NovelLayers, layer: Layer, chapters: Collection[int] | None = None) -> None:
    """Store the answers in these chapters that are still blind. No later answer there counts as blind.

    Without `chapters`, as on submitting, those that are not begun stay blind.
    """
    still_blind = {*layer.coverage.filter(blind=True).values_list("chapter", flat=True)}
    wanted = still_blind if chapters is None else still_blind.intersection(chapters)
    if not wanted:
        return
    novel, window, finished = layers.novel, range(min(wanted), max(wanted) + 1), not layer.assignment.blind
    by_chapter = defaultdict(list)
    for quotation in read_quotations(layer, layers.span_of(window)):
        by_chapter[chapter_at(novel.chapters, quotation.span.start)].append(quotation)
    given = given_in([layer], window).get(layer.pk)
    drafted = {chapter_at(novel.chapters, part.start) for part in (given.parts if given else ())}
    answered = sorted(
        chapter
        for chapter in wanted
        if any(quotation.confirmed for quotation in by_chapter[chapter])
        or (not by_chapter[chapter] and (finished or chapter in drafted))
    )
    if answered:
        quotations = tuple(replace(q, note="") for chapter in answered for q in by_chapter[chapter])
        layer.blind_answers.create(
            annotator=layers.names[layer],
            chapters=answered,
            finished=finished,
            annotations=msgspec.json.encode(Annotations(layers.characters[layer], quotations)).decode(),
            persons={entry.id: layers.links[layer][entry.id] for entry in layers.characters[layer]},
        )
    layer.coverage.filter(chapter__in=answered if chapters is None else wanted).update(blind=False)


def expose(layers: NovelLayers, user: User, chapters: Collection[int]) -> None:
    """Record, before it happens, that someone can see another's answers or gold in these chapters."""
    if new := set(chapters) - seen_by(user, layers.novel):
        layers.novel.exposures.create(user=user, chapters=sorted(new))
    for layer in layers.annotators:
        if layer.owner_id == user.pk:
            store_blind_answers(layers, layer, chapters)


def seen_by(user: User, novel: Novel) -> set[int]:
    """The chapters in which they are not blind."""
    return set[int]().union(*novel.exposures.filter(user=user).values_list("chapters", flat=True))


def chapters_with_work(layer: Layer) -> set[int]:
    rows = StoredQuotation.objects.filter(layer=layer).exclude(status="suggested")
    starts = [*rows.values_list("start", flat=True)]
    if layer.kind == Layer.Kind.GOLD:
        # What has been undone or replaced could be read until then, so the log counts too.
        logged = LoggedChange.objects.filter(edit__layer=layer, kind="record").exclude(after="")
        values = [*layer.records.values_list("value", flat=True), *logged.values_list("after", flat=True)]
        for span in territory_of(map(RECORD.decode, set(values))):
            starts += (max(span.start, c.span.start) for c in layer.novel.chapters if c.span.overlaps(span))
    edited = Coverage.objects.filter(layer=layer, revision__gt=0).values_list("chapter", flat=True)
    return {chapter_at(layer.novel.chapters, start) for start in starts}.union(edited)


def record_review(layers: NovelLayers, user: User) -> None:
    """A lead can read every layer. Call this before they lose that right, so that they cannot pass for blind."""
    if Novel.objects.filter(pk=layers.novel.pk).reviewable_by(user).exists():
        others = (layer for layer in layers.annotators if layer.owner_id != user.pk)
        expose(layers, user, chapters_with_work(layers.gold).union(*map(chapters_with_work, others)))


def end_blindness_of_a_lead(layer: Layer, user: User) -> None:
    """Before an edit: a lead who has submitted can read the others' answers, also those still to come."""
    if layer.assignment.blind or not layer.coverage.filter(blind=True).exists():
        return
    if Novel.objects.filter(pk=layer.novel_id).reviewable_by(user).exists():
        with locked(layer.novel) as layers:
            store_blind_answers(layers, layer, layers.whole_novel)

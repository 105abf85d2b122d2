"""A layer's annotations as they are exported, studied and scored, with what they leave out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from annotator.agreement.matching import matched_sides
from annotator.agreement.persons import compare_lists
from annotator.agreement.settlement import is_unfinished
from annotator.models import Layer, Novel, StoredQuotation
from annotator.models.consensus import GoldRecord
from annotator.scheme import Annotations, Span
from annotator.scheme.coverage import chapter_at
from annotator.services.consensus.following import caught_up, update_gold
from annotator.services.layers import read_layer


@dataclass(frozen=True)
class Work:
    annotations: Annotations
    chapters: list[int]  # Those that it has got to. It says nothing of the others.
    complete: list[int]  # Those of them in which nothing is missing.
    gaps: list[Span] = field(default_factory=list)  # The quotations that are missing.
    open_disputes: int = 0
    unfinished: int = 0


def has_gold(novel: Novel) -> bool:
    """Whether there can be any yet. This is much quicker than bringing it up to date."""
    if GoldRecord.objects.filter(layer__novel=novel).exclude(key__startswith="link:").exists():
        return True
    answers = StoredQuotation.objects.filter(status="confirmed")
    return (
        sum(answers.filter(layer=layer).exists() for layer in novel.layers.filter(kind=Layer.Kind.ANNOTATOR))
        > 1
    )


def gold_layer(novel: Novel) -> Layer:
    update_gold(novel)
    return novel.layers.get(kind=Layer.Kind.GOLD)


def current_gold(novel: Novel) -> Work:
    with caught_up(novel) as layers:
        summary, gold = update_gold(novel), read_layer(layers.gold)
        gaps = [Span(*gap) for gap in novel.cases.gaps().values_list("start", "end")]
    finished = Annotations(
        gold.characters, tuple(q for q in gold.quotations if not is_unfinished(q))
    ).merged()
    return Work(finished, summary.in_gold, summary.settled, gaps, summary.open_disputes, summary.unfinished)


def work_in(layer: Layer) -> Work:
    """What a person has confirmed or, of a draft, everything."""
    annotations, chapters = read_layer(layer), layer.novel.chapters
    covered = list(range(len(chapters)))
    if layer.kind == Layer.Kind.DRAFT:
        return Work(annotations.merged(), covered, covered)
    if layer.kind == Layer.Kind.ANNOTATOR:
        covered = list(layer.coverage.values_list("chapter", flat=True))
    answers = annotations.answers()
    gaps = [quotation.span for quotation in annotations.quotations if not quotation.confirmed]
    begun = {chapter_at(chapters, quotation.span.start) for quotation in answers.quotations}
    unfinished = {chapter_at(chapters, gap.start) for gap in gaps}
    reached = [chapter for chapter in covered if chapter in begun or chapter not in unfinished]
    return Work(answers, reached, [chapter for chapter in covered if chapter not in unfinished], gaps)


def joined(works: Sequence[Work]) -> Work:
    """One annotator's work on several ranges of a novel's chapters, with one character list."""
    if len(works) == 1:
        return works[0]
    sides = matched_sides({str(number): work.annotations for number, work in enumerate(works)})
    quotations = [
        replace(quotation.recast(side.persons.__getitem__), id=f"{side.key}-{quotation.id}"[:64])
        for side in sides
        for quotation in side.annotations.quotations
    ]
    characters = tuple(person.proposed() for person in compare_lists(sides, ()))
    return Work(
        Annotations(characters, tuple(sorted(quotations, key=lambda quotation: quotation.parts))),
        sorted(chapter for work in works for chapter in work.chapters),
        sorted(chapter for work in works for chapter in work.complete),
        sorted(gap for work in works for gap in work.gaps),
    )

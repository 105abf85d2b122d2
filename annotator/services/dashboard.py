"""Where each novel and each assignment stands."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

from django.db.models import Q

from annotator.models import Assignment, Job, Layer, Novel, User
from annotator.services.consensus.benches import latest_round_of, may_see_gold
from annotator.services.consensus.summaries import Summary, summaries
from annotator.services.drafts import draft_jobs
from annotator.services.layers import Progress, progress_of, read_quotations

STAGES = ("Drafting", "Ready to assign", "Annotating", "Consensus", "Gold")


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    layer: Layer
    progress: Progress
    chapters: str

    @cached_property
    def round(self) -> int | None:
        return latest_round_of(self.layer)

    @cached_property
    def may_see_gold(self) -> bool:
        return may_see_gold(self.layer)

    @property
    def is_untouched(self) -> bool:
        return self.layer.revision == 1 and not self.progress.confirmed


@dataclass(frozen=True)
class Standing:
    novel: Novel
    job: Job | None
    draft: Layer | None
    works: list[Work]
    may_review: bool
    consensus: Summary

    @property
    def stage(self) -> str:
        if self.consensus.is_complete or (self.consensus.imported_gold and not self.works):
            return "Gold"
        if self.works:
            blind = any(work.assignment.blind for work in self.works)
            return "Annotating" if blind and not self.consensus.round else "Consensus"
        return "Ready to assign" if self.draft else "Drafting"

    @property
    def flags(self) -> int:
        return sum(work.progress.flagged for work in self.works)


@dataclass(frozen=True)
class Flag:
    layer: Layer
    offset: int
    words: str
    note: str


def own_work(user: User, **filters: object) -> list[Work]:
    return _works(Q(layer__in=Layer.objects.owned_by(user), **filters))


def standings(novels: Iterable[Novel], lead: User) -> list[Standing]:
    novels = list(novels)
    works = defaultdict(list)
    for work in _works(Q(layer__novel__in=novels)):
        works[work.layer.novel_id].append(work)
    jobs = draft_jobs(novels)
    drafts = {
        layer.novel_id: layer for layer in Layer.objects.filter(novel__in=novels, kind=Layer.Kind.DRAFT)
    }
    reviewed = set(Novel.objects.reviewed_by(lead).values_list("pk", flat=True))
    counts = summaries(novel for novel in novels if novel.pk in reviewed)
    return [
        Standing(
            n, jobs.get(n.pk), drafts.get(n.pk), works[n.pk], n.pk in reviewed, counts.get(n.pk, Summary())
        )
        for n in novels
    ]


def flags_of(novel: Novel, lead: User) -> list[Flag]:
    """What the annotators are unsure of, in the order of the text."""
    flags = [
        Flag(
            layer,
            quotation.span.start,
            shorten(quotation.span.of(novel.text), 90, placeholder="…"),
            quotation.note,
        )
        for layer in Layer.objects.visible_to(lead).filter(novel=novel, kind=Layer.Kind.ANNOTATOR)
        for quotation in read_quotations(layer, flagged=True)
    ]
    return sorted(flags, key=lambda flag: flag.offset)


def _works(which: Q) -> list[Work]:
    assignments = list(
        Assignment.objects.filter(which).select_related("layer__novel__project", "layer__owner")
    )
    progress = progress_of(assignment.layer for assignment in assignments)
    return [Work(each, each.layer, progress[each.layer_id], _chapters(each)) for each in assignments]


def _chapters(assignment: Assignment) -> str:
    chapters = assignment.layer.novel.chapters
    first, last = assignment.first_chapter, assignment.last_chapter
    if (first, last) == (0, len(chapters) - 1):
        return "Whole novel"
    return chapters[first].title if first == last else f"{chapters[first].title} to {chapters[last].title}"

"""Where each novel and each assignment stands."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

from django.db.models import Q
from msgspec.structs import astuple

from annotator.models import Assignment, Job, Layer, Novel, User
from annotator.services.consensus.annotator_disputes import latest_round_of, may_see_gold
from annotator.services.consensus.summaries import Consensus, consensus_of
from annotator.services.consensus.tallies import Summary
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
        round = latest_round_of(self.layer)
        return round.number if round else None

    @cached_property
    def may_see_gold(self) -> bool:
        novel = self.layer.novel
        return bool(self.assignment.submitted_at) and may_see_gold(
            self.layer, consensus_of([novel])[novel.pk].summary
        )

    @property
    def is_untouched(self) -> bool:
        return not self.progress.confirmed and not self.layer.edits.exists()


@dataclass(frozen=True)
class Standing:
    novel: Novel
    job: Job | None
    draft: Layer | None
    gold: Layer | None
    works: list[Work]
    may_review: bool
    consensus: Consensus

    @property
    def at_work(self) -> list[str]:
        """Those whose assignments are open, other than for a round."""
        aside = self.consensus.summary.aside
        works = (work for work in self.works if str(work.layer.pk) not in aside)
        open = (work for work in works if not work.assignment.submitted_at and not work.assignment.in_round)
        return list(dict.fromkeys(work.layer.name for work in open))

    @property
    def in_round(self) -> bool:
        return any(work.assignment.in_round for work in self.works)

    @property
    def stage(self) -> str:
        summary = self.consensus.summary
        if self.at_work:
            return "Consensus" if self.consensus.round and summary.open_disputes else "Annotating"
        if summary.is_complete:
            return "Gold"
        if self.works or summary.in_gold or self.consensus.job:
            return "Consensus"
        return "Ready to assign" if self.draft else "Drafting"

    @property
    def by_annotator(self) -> list[tuple[str, Progress]]:
        """With one person's assignments added up."""
        own = defaultdict(list)
        for work in self.works:
            own[work.layer.name, work.layer.owner_id or -work.layer.pk].append(astuple(work.progress))
        return [(name, Progress(*map(sum, zip(*counts, strict=True)))) for (name, _), counts in own.items()]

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
    single = Layer.objects.filter(novel__in=novels, kind__in=[Layer.Kind.DRAFT, Layer.Kind.GOLD])
    layers = {(layer.novel_id, layer.kind): layer for layer in single}
    reviewed = set(Novel.objects.reviewed_by(lead).values_list("pk", flat=True))
    counts = consensus_of(novel for novel in novels if novel.pk in reviewed)
    return [
        Standing(
            n,
            jobs.get(n.pk),
            layers.get((n.pk, Layer.Kind.DRAFT)),
            layers.get((n.pk, Layer.Kind.GOLD)),
            works[n.pk],
            n.pk in reviewed,
            counts.get(n.pk, Consensus(Summary())),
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
    return [Work(each, each.layer, progress[each.layer_id], chapters_in_words(each)) for each in assignments]


def chapters_in_words(assignment: Assignment) -> str:
    chapters = assignment.layer.novel.chapters
    first, last = assignment.first_chapter, assignment.last_chapter
    if (first, last) == (0, len(chapters) - 1):
        return "Whole novel"
    return chapters[first].title if first == last else f"{chapters[first].title} to {chapters[last].title}"

"""The disputes page for a lead: every case of a novel, with everyone's answers and gold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from annotator.agreement.settlement import Case
from annotator.models import Assignment, Layer, Novel, User
from annotator.models.consensus import NovelTally
from annotator.models.edits import Edit
from annotator.scheme import InputError, Quotation, Span
from annotator.services.consensus.comparing import locked
from annotator.services.consensus.disputes import (
    GONE,
    DisputeDetail,
    DisputeList,
    DisputeSide,
    Listing,
    context_of,
    in_context,
    thread_of,
    with_comments,
)
from annotator.services.consensus.entries import ENTRY, PersonEntry
from annotator.services.consensus.following import update_gold
from annotator.services.consensus.rounds import Answers
from annotator.services.consensus.tallies import Summary
from annotator.services.layers import read_characters
from annotator.services.workspace.history import revertible

_AUDITED = 100


def next_steps(gold: Layer, lead: User) -> list[Edit | None]:
    """What the lead's undo and redo would revert."""
    return [edits.first() for edits in revertible(gold, lead)]


@dataclass
class LeadDisputes:
    novel: Novel
    lead: User

    def listed(self, listing: Listing = "disputes") -> DisputeList:
        novel = self.novel
        update_gold(novel)
        cases = {
            "disputes": novel.cases.filter(is_dispute=True),
            "audit": novel.cases.filter(confidence__lt=1).order_by("confidence", "start")[:_AUDITED],
            "unfinished": novel.cases.filter(outcome="unfinished"),
            "all": novel.cases.all(),
        }[listing]
        entries = [ENTRY.decode(entry) for entry in cases.values_list("entry", flat=True)]
        tally = NovelTally.objects.defer("identities").get(novel=novel)
        summary = msgspec.json.decode(tally.summary, type=Summary)
        people = msgspec.json.decode(tally.people, type=list[PersonEntry])
        gold = novel.layers.get(kind=Layer.Kind.GOLD)
        characters = {person.id: person.character for person in people} | {
            c.id: c for c in read_characters(gold)
        }
        undo, redo = (edit.label if edit else None for edit in next_steps(gold, self.lead))
        return DisputeList(
            self._sides(summary),
            [chapter.title for chapter in novel.chapters],
            list(characters.values()),
            with_comments(novel, entries),
            people,
            undo,
            redo,
            summary,
        )

    def _sides(self, summary: Summary) -> list[DisputeSide]:
        names = Counter(name for _, name in summary.sides)
        own = Assignment.objects.filter(layer__in=[key for key, name in summary.sides if names[name] > 1])
        begins = {str(each.layer_id): self.novel.chapters[each.first_chapter].title for each in own}
        return [DisputeSide(key, name, False, begins.get(key, "")) for key, name in summary.sides]

    def detail(self, span: Span) -> DisputeDetail:
        text = self.novel.text
        if not 0 <= span.start < span.end <= len(text):
            raise InputError(GONE)
        with locked(self.novel) as layers:
            (window,) = layers.windows(layers.chapters_under([context_of(text, span)]))
            compare = layers.comparer(window)
        settlement = compare()
        comparison, case = settlement.comparison, settlement.case_at(span)
        if case is None:
            raise InputError(GONE)

        def shown(other: Case) -> Iterable[Quotation]:
            """Gold or, where it has a gap, someone's answer drawn as a mere suggestion."""
            first = (q for side in other.item.heard[:1] for q in comparison.quotations_of(other.item, side))
            return (
                (replace(q, confirmed=False, suggested=()) for q in first)
                if other.gold is None
                else other.gold
            )

        item, near = case.item, context_of(text, case.item.span)
        others = (other for other in settlement.cases if other is not case and other.item.span.overlaps(near))
        detail = in_context(
            text, item.span, Answers.of(comparison, item), (q for o in others for q in shown(o))
        )
        gold = case.gold and tuple(self._as_stored(settlement.stored(case), case.gold))
        remarks = thread_of(self.novel, item.span, [each.span for each in comparison.items])
        return replace(detail, basis=settlement.basis(case), gold=gold, remarks=remarks)

    @staticmethod
    def _as_stored(stored: Iterable[Quotation], wanted: Iterable[Quotation]) -> Iterable[Quotation]:
        """What follows the annotators gets its id, and the round of its provenance, when it is stored."""
        by_parts = {quotation.parts: quotation for quotation in stored}
        for quotation in wanted:
            own = by_parts.get(quotation.parts, quotation)
            yield replace(quotation, id=own.id, provenance=own.provenance)

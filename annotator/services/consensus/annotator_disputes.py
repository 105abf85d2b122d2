"""The disputes page for an annotator: what a round has revealed to them, and later how they differ from gold."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from annotator.agreement.places import present_span
from annotator.agreement.settlement import Settlement, is_unfinished
from annotator.agreement.sides import Side
from annotator.agreement.verdicts import fused
from annotator.models import Assignment, Layer
from annotator.models.consensus import Round
from annotator.models.edits import LoggedChange
from annotator.scheme import Annotations, Character, InputError, Quotation, Span
from annotator.services.consensus.blindness import expose
from annotator.services.consensus.comparing import NovelLayers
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
from annotator.services.consensus.entries import ENTRY, entries_of
from annotator.services.consensus.following import caught_up, update_gold
from annotator.services.consensus.rounds import Answers, Revealed
from annotator.services.consensus.tallies import Summary
from annotator.services.layers import read_characters, read_layer, read_quotations

_OWN = "own:{}".format  # The viewer's own entries stand beside the round's persons.


def latest_round_of(layer: Layer) -> Round | None:
    """The last that its present annotator took part in with it."""
    for round in layer.novel.rounds.defer("report", "revealed").reverse():
        if layer.pk in round.layers:
            sides = msgspec.json.decode(round.revealed, type=Revealed).sides
            if any((side.key, side.user) == (str(layer.pk), layer.owner_id) for side in sides):
                return round
    return None


class RoundDisputes:
    """The others' answers are those that the round stored. Only the viewer's own layer is read as it is now."""

    def __init__(self, layer: Layer) -> None:
        if (round := latest_round_of(layer)) is None:
            raise InputError("No round is open for you yet.")
        self.layer, self.novel, self.round, self.key = layer, layer.novel, round, str(layer.pk)
        stored = round.revealed_disputes.values_list("entry", flat=True)
        self.entries = [entry for entry in map(ENTRY.decode, stored) if self.key in entry.basis]
        self.spans = [entry.span for entry in self.entries]

    def listed(self, listing: Listing = "disputes") -> DisputeList:
        revealed = msgspec.json.decode(self.round.revealed, type=Revealed)
        asked = next(side.people for side in revealed.sides if side.key == self.key)
        named = {who for entry in self.entries for who in entry.people}.union(asked)
        own = Annotations(read_characters(self.layer)).merged().characters
        changed = self._changed()
        return DisputeList(
            [DisputeSide(side.key, side.name, side.key == self.key) for side in revealed.sides],
            [chapter.title for chapter in self.novel.chapters],
            [
                *(c for c in revealed.characters if c.id in named),
                *(Character(_OWN(c.id), c.name) for c in own),
            ],
            with_comments(
                self.novel, [replace(entry, reopened=entry.span in changed) for entry in self.entries]
            ),
            [person for person in revealed.people if person.id in asked],
        )

    def detail(self, span: Span) -> DisputeDetail:
        if (found := present_span(self.spans, span)) is None:
            raise InputError(GONE)
        text, row = self.novel.text, self.round.revealed_disputes.filter(start=found.start)[0]
        nearby = read_layer(self.layer, context_of(text, found)).merged().quotations
        own = [quotation.recast(_OWN) for quotation in nearby]
        here = [quotation for quotation in own if any(part.overlaps(found) for part in quotation.parts)]
        answers = msgspec.json.decode(row.answers, type=Answers)
        detail = in_context(text, found, answers, (quotation for quotation in own if quotation not in here))
        current = tuple(here) if found in self._changed() else None
        return replace(detail, current=current, remarks=thread_of(self.novel, found, self.spans))

    def _changed(self) -> set[Span | None]:
        """The disputes in which the viewer's answer is no longer the one that the round shows."""
        since = LoggedChange.objects.filter(edit__layer=self.layer, edit__made_at__gt=self.round.opened_at)
        ends: dict[str, list[str]] = {}
        for key, before, after in since.filter(kind="quotation").values_list("key", "before", "after"):
            ends.setdefault(key, [before, after])[1] = after
        changed = set()
        for values in ends.values():
            quotations = [msgspec.json.decode(value, type=Quotation) for value in values if value]
            plain = {replace(quotation, note="", flagged=False, suggested=()) for quotation in quotations}
            if len(quotations) == 1 or len(plain) == 2:
                changed |= {present_span(self.spans, quotation.span) for quotation in quotations}
        return changed


def are_all_submitted(layer: Layer, aside: Iterable[str] = ()) -> bool:
    """Its own assignment, and the others that share a chapter with it."""
    own = layer.assignment
    sharing = Assignment.objects.filter(
        layer__novel=layer.novel_id, first_chapter__lte=own.last_chapter, last_chapter__gte=own.first_chapter
    )
    return bool(own.submitted_at) and not sharing.filter(submitted_at=None).exclude(layer__in=aside).exists()


def may_see_gold(layer: Layer, summary: Summary) -> bool:
    """Gold gives away the others' answers, so it waits until nobody can change theirs and nothing is open."""
    if layer.kind != Layer.Kind.ANNOTATOR:
        return False
    chapters = set(range(layer.assignment.first_chapter, layer.assignment.last_chapter + 1))
    is_settled = chapters.isdisjoint(summary.with_disputes) and not summary.open_people
    return is_settled and not chapters.isdisjoint(summary.in_gold) and are_all_submitted(layer, summary.aside)


class GoldDisputes:
    def __init__(self, layer: Layer) -> None:
        self.layer, self.novel = layer, layer.novel

    def listed(self, listing: Listing = "disputes") -> DisputeList:
        settlement, differing = self._compared(None)
        entries = [replace(entry, basis={}) for entry in entries_of(settlement) if entry.span in differing]
        own, gold = settlement.comparison.sides
        named = {who for entry in entries for who in entry.people}
        characters = {own.persons[c.id]: c.name for c in own.annotations.characters}
        characters |= {c.id: c.name for c in gold.annotations.characters if c.id in named}
        return DisputeList(
            [DisputeSide(own.key, own.name, True), DisputeSide(gold.key, gold.name, False)],
            [chapter.title for chapter in self.novel.chapters],
            [Character(who, name) for who, name in characters.items()],
            entries,
            [],
        )

    def detail(self, span: Span) -> DisputeDetail:
        if not 0 <= span.start < span.end <= self.novel.length:
            raise InputError(GONE)
        settlement, differing = self._compared(context_of(self.novel.text, span))
        comparison, case = settlement.comparison, settlement.case_at(span)
        if case is None or case.item.span not in differing:
            raise InputError(GONE)
        others = (
            q for item in comparison.items if item is not case.item for q in comparison.quotations_of(item, 0)
        )
        return in_context(
            comparison.text, case.item.span, Answers.of(comparison, case.item).without_notes(), others
        )

    def _compared(self, within: Span | None) -> tuple[Settlement, set[Span]]:
        """The layer beside gold, and the items in which they differ. A gap in gold is no difference."""
        novel = self.novel
        with caught_up(novel) as layers:
            summary = update_gold(novel)
            layer = next((each for each in layers.annotators if each == self.layer), None)
            if layer is None or layer.owner is None or not may_see_gold(layer, summary):
                raise InputError(
                    "You can compare your answers with gold once it is settled, and while everyone’s work on "
                    "your chapters is submitted."
                )
            covered = set(layers.revisions[layer])
            expose(layers, layer.owner, covered)
            wanted = covered & layers.chapters_under([within]) if within else covered
            if not wanted:
                raise InputError(GONE)
            window = range(min(wanted), max(wanted) + 1)
            start, end = layers.span_of(window)
            cases = novel.cases.filter(start__lt=end, end__gt=start)
            gaps = [Span(*gap) for gap in cases.filter(outcome="unfinished").values_list("start", "end")]
            sides = _beside_gold(layers, layer, window, summary.in_gold)
            if not within and str(layer.pk) not in summary.aside:  # Then gold differs only in disputes.
                disputes = [Span(*span) for span in cases.filter(is_dispute=True).values_list("start", "end")]
                sides = [_narrowed(side, fused(disputes)) for side in sides]
        settlement = Settlement(novel.text, sides, novel.chapters)
        items = (item for item in settlement.comparison.items if item.state == "disputed")
        return settlement, {item.span for item in items if present_span(gaps, item.span) is None}


def _beside_gold(layers: NovelLayers, layer: Layer, window: range, in_gold: list[int]) -> list[Side]:
    start, end = layers.span_of(window)
    quotations = read_quotations(layers.gold, start__gte=start, start__lt=end)
    finished = tuple(quotation for quotation in quotations if not is_unfinished(quotation))
    gold = Annotations(tuple(layers.gold_characters.values()), finished).merged()
    own = layers.sides(window, [layer])
    return [*own, Side("gold", "Gold", gold, layers.gold_survivors, chapters=in_gold, finished=True)]


def _narrowed(side: Side, spans: Sequence[Span]) -> Side:
    """Its unfinished quotations stay, since they tell which chapters it has finished."""
    kept = (q for q in side.annotations.quotations if q.status != "confirmed" or present_span(spans, q.span))
    return replace(side, annotations=Annotations(side.annotations.characters, tuple(kept)))

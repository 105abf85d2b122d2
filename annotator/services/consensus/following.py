"""Brings gold up to date with the annotators. Saves only mark their chapters; whoever reads gold calls this."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from annotator.agreement.comparison import Item
from annotator.agreement.places import present_span
from annotator.agreement.settlement import Case, Settlement
from annotator.agreement.verdicts import digest
from annotator.models import Layer, Novel
from annotator.models.consensus import ChapterTally, NovelTally, RoundDispute, StoredCase
from annotator.scheme import Annotations, Mention, Provenance, Quotation, Span
from annotator.services.consensus.comparing import NovelLayers, locked, new_id
from annotator.services.consensus.entries import PersonEntry, entries_of
from annotator.services.consensus.gold_edits import GoldEdit
from annotator.services.consensus.people import proposed_characters, settle_people
from annotator.services.consensus.tallies import ChapterCounts, Summary, summarise

# Work is counted in characters of text for each layer that is read. A million take about a tenth of a second.
_BATCH = 2_000_000  # Saves wait while a batch is compared.
_WRITING = 4  # Writing gold and the list costs as much as reading this many layers.
_COUNTS = msgspec.json.Decoder(ChapterCounts)


class TooMuchWorkError(Exception):
    """More has changed than the caller can wait for."""


def stamp_of(novel: Novel, layers: Iterable[Layer], rounds: int) -> str:
    """Changes whenever gold may have to."""
    states = [(layer.pk, layer.revision) for layer in layers if layer.kind != Layer.Kind.PRACTICE]
    return digest([states, rounds, novel.stored_chapters])


def current_stamp(novel: Novel) -> str:
    return stamp_of(novel, novel.layers.only("novel", "kind", "revision"), novel.rounds.count())


def update_gold(
    novel: Novel, *, limit: float = float("inf"), progress: Callable[[float], object] = lambda done: None
) -> Summary:
    """Compare the chapters that have changed, and write what the annotators settle there into gold."""
    tallies = NovelTally.objects.filter(novel=novel)
    while (
        summary := tallies.filter(stamp=current_stamp(novel)).values_list("summary", flat=True).first()
    ) is None:
        with locked(novel) as layers:
            follower = _Follower(layers)
            stale = follower.stale_chapters()
            if sum(map(follower.work, stale)) > limit:
                raise TooMuchWorkError
            batch = follower.first_batch(stale)
            for window in layers.windows(batch):
                follower.compare(window)
            if len(batch) == len(stale):
                return follower.finish()
        progress(1 - len(stale) / len(novel.chapters))
    return msgspec.json.decode(summary, type=Summary)


@contextmanager
def caught_up(novel: Novel) -> Iterator[NovelLayers]:
    """A transaction in which gold is up to date and no layer changes."""
    update_gold(novel)  # The bulk of it, in batches between which others can save.
    with locked(novel) as layers:
        if not NovelTally.objects.filter(novel=novel, stamp=current_stamp(layers.novel)).exists():
            update_gold(layers.novel)
            layers = NovelLayers(layers.novel)
        yield layers


def stored_people(novel: Novel) -> list[PersonEntry]:
    stored = NovelTally.objects.values_list("people", flat=True).get(novel=novel)
    return msgspec.json.decode(stored, type=list[PersonEntry])


def chapter_counts(novel: Novel) -> list[ChapterCounts]:
    return [_COUNTS.decode(counts) for counts in novel.chapter_tallies.values_list("counts", flat=True)]


class _Follower:
    def __init__(self, layers: NovelLayers) -> None:
        self.layers, self.novel = layers, layers.novel
        self.tally = NovelTally.objects.defer("people", "summary").get_or_create(novel=self.novel)[0]
        self.rounds: defaultdict[int, list[int]] = defaultdict(list)  # Those that cover each chapter.
        self.took_part: dict[int, set[str]] = {}
        for number, chapters, sides in self.novel.rounds.values_list("number", "chapters", "layers"):
            self.took_part[number] = set(map(str, sides))
            for chapter in chapters:
                self.rounds[chapter].append(number)
        self.readers: defaultdict[int, list[object]] = defaultdict(list)
        for layer in layers.compared:
            accepted = layers.records.accepted.get(str(layer.pk))
            state = digest([layer.pk, layers.names[layer], layer.assignment.blind, accepted])
            for chapter, revision in layers.revisions[layer].items():
                self.readers[chapter].append((state, revision))

    def stamp(self, chapter: int) -> str:
        return digest([self.novel.chapters[chapter].span, self.readers[chapter], self.rounds[chapter]])

    def work(self, chapter: int) -> int:
        start, end = self.novel.chapters[chapter].span
        return (end - start) * (len(self.readers[chapter]) + _WRITING)

    def first_batch(self, chapters: Sequence[int]) -> Sequence[int]:
        work = 0
        for at, chapter in enumerate(chapters):
            work += self.work(chapter)
            if at and work > _BATCH:
                return chapters[:at]
        return chapters

    def stale_chapters(self) -> list[int]:
        self._forget_those_with_changed_persons()
        stamps = dict(self.novel.chapter_tallies.values_list("chapter", "stamp"))
        if len(stamps) > len(self.novel.chapters):  # The lead has joined chapters.
            self.novel.chapter_tallies.filter(chapter__gte=len(self.novel.chapters)).delete()
        return [chapter for chapter in self.layers.whole_novel if stamps.get(chapter) != self.stamp(chapter)]

    def _forget_those_with_changed_persons(self) -> None:
        """A merge or a new match changes the answers wherever those persons are named, and nowhere else."""
        layers, now = self.layers, {}
        for layer in layers.compared:
            persons = layers.identities[layer].persons
            survivors = Annotations(layers.characters[layer]).survivors()
            now[str(layer.pk)] = {who: (survivor, persons[survivor]) for who, survivor in survivors.items()}
        now["gold"] = {
            who: (who, survivor) for who, survivor in layers.gold_survivors.items() if who != survivor
        }
        if (encoded := msgspec.json.encode(now).decode()) == self.tally.identities:
            return
        then = msgspec.json.decode(self.tally.identities, type=dict[str, dict[str, tuple[str, str]]])
        merges = {*then.pop("gold", {}).values()} ^ {*now["gold"].values()}
        changed = {who for merge in merges for who in merge}
        for side, own in then.items():
            changed |= {was[1] for who, was in own.items() if now.get(side, {}).get(who, was) != was}
        if changed:
            tallies = self.novel.chapter_tallies.values_list("chapter", "counts")
            counts = ((chapter, _COUNTS.decode(own)) for chapter, own in tallies)
            naming = [n for n, own in counts if not changed.isdisjoint([*own.usage.people, *own.in_gold])]
            self.novel.chapter_tallies.filter(chapter__in=naming).update(stamp="")
        self.tally.identities = encoded
        self.tally.save(update_fields=["identities"])

    def compare(self, window: range) -> None:
        settlement, span = self.layers.settlement(window), self.layers.span_of(window)
        self._follow(settlement, span)
        self.novel.cases.filter(start__gte=span.start, start__lt=span.end).delete()
        rows = (
            StoredCase(
                novel_id=self.novel.pk,
                chapter=entry.chapter,
                start=entry.span.start,
                end=entry.span.end,
                outcome=case.outcome,
                is_dispute=_is_dispute(case),
                confidence=_confidence(case.item) if case.outcome == "agreed" else None,
                entry=msgspec.json.encode(entry).decode(),
            )
            for case, entry in zip(settlement.cases, entries_of(settlement), strict=True)
        )
        StoredCase.objects.bulk_create(rows, batch_size=1000)
        by_chapter = defaultdict(list)
        running_in: defaultdict[int, set[str]] = defaultdict(set)
        for case in settlement.cases:
            by_chapter[case.item.chapter].append(case)
            if case.item.span.end > self.novel.chapters[case.item.chapter].span.end:
                for chapter in self.layers.chapters_under([case.item.span]) - {case.item.chapter}:
                    running_in[chapter].add(case.outcome)
        counts = (ChapterCounts.of(by_chapter[n], settlement.comparison.sides, running_in[n]) for n in window)
        ChapterTally.objects.bulk_create(
            [
                ChapterTally(
                    novel_id=self.novel.pk,
                    chapter=n,
                    stamp=self.stamp(n),
                    counts=msgspec.json.encode(own).decode(),
                )
                for n, own in zip(window, counts, strict=True)
            ],
            update_conflicts=True,
            unique_fields=["novel", "chapter"],
            update_fields=["stamp", "counts"],
        )

    def _follow(self, settlement: Settlement, span: Span) -> None:
        layers, edit = self.layers, GoldEdit(self.layers)
        stored = {quotation.parts[0].start: quotation for quotation in settlement.followers}
        disputed_in = self._disputed_in(span, settlement.cases)
        for case in settlement.cases:
            heard = {settlement.comparison.sides[side].key for side in case.item.heard}
            rounds = filter(None, (disputed_in.get(case.item.span), *self.rounds[case.item.chapter]))
            round = next((number for number in rounds if heard <= self.took_part[number]), None)
            for quotation in case.following:
                old = stored.pop(quotation.parts[0].start, None)
                new = _credited(replace(quotation, id=old.id if old else new_id()), round)
                if old and _essence(old) == _essence(new) and _still_true(old, new, case, settlement):
                    continue
                edit.quotations[new.id] = new
                if old and _essence(old.recast(layers.person)) == _essence(new):
                    edit.keeps_version.add(new.id)  # The same answer need not disturb a lead who has it open.
        edit.quotations |= {quotation.id: None for quotation in stored.values()}
        if missing := edit.missing_characters():
            added = {who: c for who, c in proposed_characters(layers).items() if who in missing}
            edit.characters |= added
            layers.gold_characters.update(added)
        edit.follow()

    def _disputed_in(self, span: Span, cases: Collection[Case]) -> dict[Span, int]:
        """For each case that a round has held, the last that did."""
        if not any(self.rounds.values()):
            return {}
        rows = RoundDispute.objects.filter(round__novel=self.novel, start__lt=span.end, end__gt=span.start)
        spans = [case.item.span for case in cases]
        held = rows.order_by("round__number").values_list("start", "end", "round__number")
        return {own: number for start, end, number in held if (own := present_span(spans, Span(start, end)))}

    def finish(self) -> Summary:
        edit, chapters = GoldEdit(self.layers), chapter_counts(self.novel)
        people = settle_people(self.layers, chapters, edit)
        edit.follow()
        if None in edit.characters.values():  # Whoever has left gold is nobody's namesake any more.
            self.layers = NovelLayers(self.novel)
            return self.finish()
        summary = summarise(self.layers, chapters, people)
        self.tally.stamp = current_stamp(self.novel)
        self.tally.summary, self.tally.people = (
            msgspec.json.encode(each).decode() for each in (summary, people)
        )
        self.tally.save(update_fields=["stamp", "summary", "people"])
        return summary


def _credited(quotation: Quotation, round: int | None) -> Quotation:
    provenance = quotation.provenance
    if provenance is None or provenance.how == "accepted":
        return quotation
    return replace(quotation, provenance=Provenance(provenance.how, provenance.by, round))


def _essence(quotation: Quotation) -> Quotation:
    """Without the order of its people, and without how it came about."""
    mentions = (Mention(mention.span, tuple(sorted(mention.referents))) for mention in quotation.mentions)
    return replace(
        quotation,
        addressees=tuple(sorted(quotation.addressees)),
        mentions=tuple(sorted(mentions, key=lambda mention: mention.span)),
        suggested=(),
        confidence=None,
        provenance=None,
    )


def _still_true(old: Quotation, new: Quotation, case: Case, settlement: Settlement) -> bool:
    """Of a provenance. Those that 0.1.0 recorded name all who voted, and may name a round that one missed."""
    was, now = old.provenance, new.provenance
    if was is None or now is None:
        return False
    voters = tuple(settlement.comparison.sides[side].name for side in case.item.heard)
    return was.how == now.how and was.by in (now.by, voters) and now.round in (was.round, None)


def _is_dispute(case: Case) -> bool:
    is_ruled = any(not verdict.accepted for verdict in case.verdicts.values())
    return case.item.state == "disputed" or case.outcome == "open" or case.reopened or is_ruled


def _confidence(item: Item) -> float | None:
    given = [answer.given for own in item.answers for answer in own]
    if not all("speaker" in quotation.suggested for quotation in given):
        return None
    return min((q.confidence for q in given if q.confidence is not None), default=None)

"""The counts that say how far a chapter's and a novel's consensus has come."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from annotator.agreement.figures import with_majority
from annotator.agreement.persons import Usage
from annotator.agreement.settlement import Case
from annotator.agreement.sides import PersonId, Side
from annotator.models import Layer
from annotator.scheme.coverage import chapter_at
from annotator.scheme.wording import counted
from annotator.services.consensus.comparing import NovelLayers
from annotator.services.consensus.entries import PersonEntry


def is_for_a_round(case: Case) -> bool:
    """The annotators differ, and no lead has closed the matter."""
    return case.item.state == "disputed" and case.outcome in ("open", "majority")


class ChapterCounts(Struct):
    outcomes: dict[str, int]
    reopened: int
    disputed: int  # Where the annotators differ, whatever has become of it.
    undecided: int  # Those of them that a round would hold.
    compared: bool  # Some quotation has two answers.
    waiting: bool  # Someone has yet to answer one.
    usage: Usage
    in_gold: set[PersonId]
    decided_for: set[PersonId]  # Those whom the leads' quotations name.
    with_majority: dict[str, tuple[int, int]]
    running_in: set[str] = set()  # The outcomes of the cases that begin in an earlier chapter.

    @classmethod
    def of(cls, cases: Sequence[Case], sides: Sequence[Side], running_in: set[str]) -> "ChapterCounts":
        items = [case.item for case in cases]
        decided = set[PersonId]().union(*(q.characters() for case in cases for q in case.decided))
        speakers = (
            {sides[side].name: answer.values["speaker"] for side, answer in paired.items()}
            for item in items
            if len(item.heard) > 2
            for paired in item.paired()
        )
        return cls(
            dict(Counter(case.outcome for case in cases)),
            sum(case.reopened for case in cases),
            sum(item.state == "disputed" for item in items),
            sum(map(is_for_a_round, cases)),
            any(item.state != "unfinished" for item in items),
            any(item.waiting for item in items),
            Usage.of(items, sides),
            decided.union(*(q.characters() for case in cases for q in case.following)),
            decided,
            with_majority(speakers),
            running_in,
        )

    @property
    def gaps(self) -> int:
        return self.outcomes.get("open", 0) + self.outcomes.get("unfinished", 0)

    @property
    def is_lacking(self) -> bool:
        return bool(self.gaps or self.running_in & {"open", "unfinished"})


class Summary(Struct, frozen=True):
    outcomes: dict[str, int] = {}  # Of the quotations.
    open_people: int = 0
    reopened: int = 0  # Decisions that need another look.
    disputed: int = 0
    undecided: int = 0
    with_majority: dict[str, float] = {}
    sides: list[tuple[str, str]] = []  # The key and name of each layer that is compared.
    imported: bool = False
    aside: list[str] = []
    accepted: list[str] = []
    chapters: int = 0
    # The indexes of chapters.
    settled: list[int] = []
    in_gold: list[int] = []  # Settled, or in part.
    with_disputes: list[int] = []
    compared: list[int] = []
    finished: list[int] = []  # By at least two annotators, and nobody has still to.

    @property
    def open_disputes(self) -> int:
        return self.outcomes.get("open", 0) + self.open_people

    @property
    def unfinished(self) -> int:
        return self.outcomes.get("unfinished", 0)

    @property
    def is_complete(self) -> bool:
        return bool(self.settled) and len(self.settled) == self.chapters and not self.open_people

    @property
    def progress(self) -> str:
        return f"{len(self.settled):,} of {counted(self.chapters, 'chapter')} settled"


def summarise(
    layers: NovelLayers, chapters: Sequence[ChapterCounts], people: Sequence[PersonEntry]
) -> Summary:
    outcomes: Counter[str] = Counter()
    same: Counter[str] = Counter()
    votes: Counter[str] = Counter()
    for counts in chapters:
        outcomes.update(counts.outcomes)
        for name, (agreeing, voted) in counts.with_majority.items():
            same[name] += agreeing
            votes[name] += voted
    records, settled = layers.records, _settled(layers, chapters)
    return Summary(
        dict(outcomes),
        sum(person.outcome == "open" for person in people),
        sum(each.reopened for each in chapters) + sum(person.reopened for person in people),
        sum(each.disputed for each in chapters),
        sum(each.undecided for each in chapters),
        {name: round(same[name] / votes[name], 4) for name in sorted(votes)},
        [(side.key, side.name) for side in layers.lists],
        records.imported is not None,
        sorted(records.aside),
        sorted(records.accepted),
        len(chapters),
        sorted(settled),
        [n for n, each in enumerate(chapters) if n in settled or sum(each.outcomes.values()) > each.gaps],
        [n for n, each in enumerate(chapters) if each.outcomes.get("open") or "open" in each.running_in],
        [n for n, each in enumerate(chapters) if each.compared],
        [n for n, each in enumerate(chapters) if each.compared and not each.waiting],
    )


def imported_chapters(layers: NovelLayers) -> set[int]:
    spans = layers.records.imported.spans if layers.records.imported else ()
    chapters = layers.novel.chapters
    return {n for span in spans for n in layers.chapters_under([span]) if span.contains(chapters[n].span)}


def _settled(layers: NovelLayers, chapters: Sequence[ChapterCounts]) -> set[int]:
    """Those that an import or an annotator covers, and in which gold has no gap."""
    imported = imported_chapters(layers)
    assigned = {n for layer in layers.compared for n in layers.revisions[layer]}
    whole = {n for n, each in enumerate(chapters) if not each.is_lacking}
    settled = whole & (imported | {n for n in assigned if chapters[n].outcomes})
    if not settled:
        return settled
    # A chapter without speech has nothing to answer, so it is settled once its annotators are through.
    at_work = {n for layer in layers.compared if layer.assignment.blind for n in layers.revisions[layer]}
    silent = {n for n in assigned & whole if not chapters[n].outcomes}
    settled |= silent if assigned <= settled | silent else silent - at_work
    rest = set(layers.whole_novel) - settled
    if rest and not rest & assigned and rest <= whole and _are_silent(layers, rest):
        return settled | rest  # Such as front matter, which nobody need be given.
    return settled


def _are_silent(layers: NovelLayers, chapters: set[int]) -> bool:
    draft = layers.novel.layers.filter(kind=Layer.Kind.DRAFT).first()
    starts = draft.quotations.values_list("start", flat=True) if draft else ()
    return bool(draft) and not any(chapter_at(layers.novel.chapters, start) in chapters for start in starts)

"""Gathers changes to gold, and writes them as one edit."""

import uuid
from collections.abc import Iterable, Sequence

from annotator.agreement.comparison import Comparison
from annotator.agreement.places import overlapping
from annotator.agreement.sides import cores, overlap
from annotator.agreement.verdicts import Imported, Verdict, basis_of_item, fused
from annotator.models import Layer, User
from annotator.models.edits import Edit, LoggedChange
from annotator.scheme import Character, Quotation, Span
from annotator.services.consensus.comparing import NovelLayers, new_id
from annotator.services.consensus.records import RECORD, Record, read_verdicts, record_row
from annotator.services.layers import mark_changed
from annotator.services.workspace.edits import (
    CharacterChange,
    NewEdit,
    QuotationChange,
    logged_changes,
    rows_by_key,
    write_edit,
    write_rows,
)


class GoldEdit:
    """New values by key. None removes an item. The caller holds the novel's lock, so no version is stale."""

    def __init__(self, layers: NovelLayers) -> None:
        self.layers = layers
        self.id = uuid.uuid4()
        self.characters: dict[str, Character | None] = {}
        self.quotations: dict[str, Quotation | None] = {}
        self.records: dict[str, Record | None] = {}
        # By kind and key, where it is not to be the edit's id.
        self.versions: dict[tuple[str, str], str] = {}
        self.keeps_version: set[str] = set()  # The keys of quotations.

    def __bool__(self) -> bool:
        return bool(self.characters or self.quotations or self.records)

    def add_verdicts(self, regions: Sequence[Sequence[Span]]) -> None:
        """Make these words the leads', with the answers beneath them now. They take in the verdicts that they touch."""
        layers = self.layers
        for window in layers.windows(layers.chapters_under(part for region in regions for part in region)):
            span = layers.span_of(window)
            own = [region for region in regions if span.contains(region[0])]
            old = {
                key: v.parts for key, v in read_verdicts(layers.gold, span).items() if key not in self.records
            }
            members, keys = [*own, *old.values()], [*[""] * len(own), *old]
            groups = [group for group in overlapping(members) if min(group) < len(own)]
            self.records |= {keys[member]: None for group in groups for member in group if keys[member]}
            parts = [fused(part for member in group for part in members[member]) for group in groups]
            comparison = Comparison(layers.novel.text, layers.sides(window), layers.novel.chapters, parts)
            for item in comparison.items:
                for region in (parts[number] for number in item.regions):
                    self.records[f"verdict:{new_id()}"] = Verdict(
                        region, basis_of_item(comparison, item, region)
                    )

    def make_room(self, followers: Iterable[Quotation]) -> None:
        """A neighbour may hold the punctuation at a new quotation's edge. It goes, and follows again without it."""
        text, new = self.layers.novel.text, [quotation for quotation in self.quotations.values() if quotation]
        others = [quotation for quotation in followers if quotation.id not in self.quotations]
        for group in overlapping([quotation.parts for quotation in (*new, *others)]):
            own = cores((new[member] for member in group if member < len(new)), text)
            for neighbour in (others[member - len(new)] for member in group if own and member >= len(new)):
                if not overlap(cores([neighbour], text), own):
                    self.quotations[neighbour.id] = None

    def missing_characters(self) -> set[str]:
        """Those whom the new items name, and gold would lack."""
        named = set[str]().union(*(q.characters() for q in self.quotations.values() if q))
        named |= {c.merged_into for c in self.characters.values() if c and c.merged_into}
        return {who for who in named if not self.characters.get(who, self.layers.gold_characters.get(who))}

    def follow(self) -> None:
        """Write it as nobody's edit."""
        if self:
            self.write("Follow the annotators", None, undoable=False)

    def write(
        self, label: str, by: User | None, *, undoable: bool = True, reverts: uuid.UUID | None = None
    ) -> Edit:
        gold = self.layers.gold
        characters = rows_by_key(gold.characters.all(), self.characters)
        quotations = rows_by_key(gold.quotations.all(), self.quotations)
        changes: list[CharacterChange | QuotationChange] = []
        for key, character in self.characters.items():
            base = characters[key].version if key in characters else None
            changes.append(CharacterChange(key=key, base=base, value=character))
        for key, quotation in self.quotations.items():
            base = quotations[key].version if key in quotations else None
            version = base if key in self.keeps_version else self.versions.get(("quotation", key))
            changes.append(QuotationChange(key=key, base=base, version=version, value=quotation))
        mark_changed(gold)
        logged = write_edit(gold, NewEdit(self.id, label, changes, reverts), by, undoable=undoable)
        self._compare_again(Span(row.start, row.end) for row in quotations.values())
        self.write_records(logged)
        return logged

    def write_records(self, logged: Edit) -> None:
        """Add the records to an edit that is logged, and have the chapters under them compared again."""
        gold = self.layers.gold
        old = rows_by_key(gold.records.all(), self.records)
        new = [
            record_row(gold, key, record, self.versions.get(("record", key), str(logged.uuid)))
            for key, record in self.records.items()
            if record
        ]
        write_rows(gold.records.all(), old, new)
        LoggedChange.objects.bulk_create(logged_changes(logged, "record", old, new), batch_size=1000)
        touched = [*(RECORD.decode(row.value) for row in old.values()), *self.records.values()]
        self._compare_again(territory_of(touched))

    def _compare_again(self, spans: Iterable[Span]) -> None:
        if chapters := self.layers.chapters_under(spans):
            self.layers.novel.chapter_tallies.filter(chapter__in=chapters).update(stamp="")


def territory_of(records: Iterable[Record | None]) -> list[Span]:
    spans: list[Span] = []
    for record in records:
        if isinstance(record, Verdict):
            spans += record.parts
        elif isinstance(record, Imported):
            spans += record.spans
    return spans


def latest_round(gold: Layer) -> int | None:
    return gold.novel.rounds.order_by("-number").values_list("number", flat=True).first()

"""One novel as 0.1.0 kept it, and whom its annotators' entries stood for."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import msgspec

from annotator.migrations.release_0_1.comparison import Comparison, Item
from annotator.migrations.release_0_1.decisions import (
    Choice,
    Decision,
    SetAside,
)
from annotator.migrations.release_0_1.persons import Move, spelling
from annotator.migrations.release_0_1.sides import Side
from annotator.scheme import Annotations, Chapter, Character, Quotation, Span

Row = Any  # An instance of a model as it then was.


def as_json(value: object) -> str:
    """In the shape that the value had when this migration was made."""
    return msgspec.json.encode(value).decode()


class ReleasedNovel:
    def __init__(self, apps: Any, database: str, novel: Row) -> None:
        self.apps, self.database, self.novel = apps, database, novel
        self.text: str = novel.stored_text.content
        self.chapters = msgspec.json.decode(novel.stored_chapters, type=tuple[Chapter, ...])
        self.layers: list[Row] = list(novel.layers.filter(kind="annotator").select_related("assignment"))
        self.rounds: list[Row] = list(novel.rounds.all())
        self.actions: list[Row] = list(novel.actions.select_related("by"))
        self.action_of: dict[int, Row] = {}
        self.decisions: list[Decision] = []
        for action in (action for action in self.actions if not action.undone):
            for choice in msgspec.json.decode(action.choices, type=list[Choice]):
                self.decisions.append(Decision(choice, action.by.username, action.round))
                self.action_of[id(self.decisions[-1])] = action
        latest = {d.choice.side: d for d in self.decisions if isinstance(d.choice, SetAside)}
        self.aside = {side: d for side, d in latest.items() if getattr(d.choice, "aside")}  # noqa: B009
        draft = novel.layers.filter(kind="draft").first()
        self.draft = self.state(draft) if draft and self.layers else None
        self.given = {layer.pk: self.state(layer, layer.novel.created_at).quotations for layer in self.layers}
        self.links: dict[tuple[str, str], str] = {}
        self.by_clue: dict[str, str] = {}  # Persons by origin and by name, for entries that are not compared.

    def table(self, name: str) -> Any:
        return self.apps.get_model("annotator", name).objects.using(self.database)

    def insert(self, name: str, rows: Iterable[dict[str, Any]]) -> None:
        table = self.table(name)
        table.bulk_create((table.model(**row) for row in rows), batch_size=500)

    def chapter_at(self, offset: int) -> int:
        return max(0, bisect_right(self.chapters, offset, key=lambda chapter: chapter.span.start) - 1)

    def state(self, layer: Row, at: datetime | None = None) -> Annotations:
        """A layer now, or as its log shows it to have been."""
        values = {
            "character": dict(layer.characters.order_by("pk").values_list("key", "value")),
            "quotation": dict(layer.quotations.values_list("key", "value")),
        }
        if at:
            since = self.table("LoggedChange").filter(edit__layer=layer, edit__made_at__gt=at).order_by("-pk")
            for kind, key, before in since.values_list("kind", "key", "before"):
                values[kind][key] = before
        characters = (
            msgspec.json.decode(value, type=Character) for value in values["character"].values() if value
        )
        quotations = (
            msgspec.json.decode(value, type=Quotation) for value in values["quotation"].values() if value
        )
        return Annotations(
            tuple(characters), tuple(sorted(quotations, key=lambda quotation: quotation.parts))
        )

    def name_of(self, layer: Row) -> str:
        is_shared = layer.owner_id is None and sum(other.name == layer.name for other in self.layers) > 1
        return f"{layer.name} (layer {layer.pk})" if is_shared else str(layer.name)

    def compare(self, layers: Sequence[Row], at: datetime | None = None) -> Comparison:
        sides = []
        for layer in layers:
            own, terms = self.state(layer, at), layer.assignment
            scope = Span(
                self.chapters[terms.first_chapter].span.start, self.chapters[terms.last_chapter].span.end
            )
            from_draft = any(character.origin for character in own.characters)
            sides.append(Side(str(layer.pk), self.name_of(layer), own, scope, not terms.blind, from_draft))
        moves = [d.choice for d in self.decisions if isinstance(d.choice, Move)]
        return Comparison(self.text, sides, self.chapters, draft=self.draft, moves=moves)

    def person(self, side: str, entry: Character) -> str:
        """Entries that were absorbed, deleted or set aside go by their origin, or else their name."""
        if (side, entry.id) not in self.links:
            clues = [clue for clue in (entry.origin, spelling(entry.name)) if clue]
            known = next(
                (self.by_clue[clue] for clue in clues if clue in self.by_clue), f"entry{len(self.links)}"
            )
            self.links[side, entry.id] = known
            for clue in clues:
                self.by_clue.setdefault(clue, known)
        return self.links[side, entry.id]

    def has_removed(self, key: str, item: Item, side: int) -> bool:
        layer = next(layer for layer in self.layers if str(layer.pk) == key)
        drafted = (part for quotation in self.given[layer.pk] for part in quotation.parts)
        return not item.answers[side] and (not layer.owner_id or any(map(item.span.overlaps, drafted)))


def report_of(round: Row) -> Any:
    return msgspec.json.decode(round.report)


def disputed_in_report(round: Row) -> list[Span]:
    return [Span(one["start"], one["end"]) for one in report_of(round)["disagreements"]]

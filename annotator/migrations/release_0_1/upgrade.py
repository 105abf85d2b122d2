"""Stores one novel's gold, links, decisions, rounds and blind answers, from what 0.1.0 kept.

Values are written as plain JSON, in the shapes that they had when this migration was made.
"""

import uuid
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from annotator.migrations.release_0_1.comparison import Comparison, Item
from annotator.migrations.release_0_1.decisions import (
    Accept,
    Choice,
    Decision,
    Naming,
    SetAside,
    Supersede,
    basis_of_person,
    digest,
)
from annotator.migrations.release_0_1.persons import Move, all_names, spelling
from annotator.migrations.release_0_1.settlement import Case, Settlement
from annotator.migrations.release_0_1.sides import Side, core
from annotator.scheme import Annotations, Book, Chapter, Character, Quotation, Span
from annotator.scheme.coverage import covered_chapters

Row = Any  # An instance of a model as it then was.
Items = dict[tuple[str, str], Any]  # By kind and key.


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class NovelUpgrade:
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

    def run(self) -> None:
        gold = self.novel.layers.filter(kind="gold").first()
        if not gold and not self.layers and not self.actions:
            return
        imported = self.state(gold).answers() if gold else None
        is_imported = gold and not any(d.choice == Supersede(gold.revision) for d in self.decisions)
        gold = gold or self.table("Layer").create(novel=self.novel, kind="gold", name="Gold")
        compared = [layer for layer in self.layers if str(layer.pk) not in self.aside]
        settlement = Settlement(self.compare(compared), self.decisions)
        items, made_by = self.settled(settlement, imported if is_imported else None)
        for action in self.actions:
            own = {key: (None, items[key]) for key, maker in made_by.items() if maker == action.pk}
            # What it said stays in the log, also where the answers beneath it had since made it lapse.
            said = {("action", ""): (None, msgspec.Raw(action.choices.encode()))}
            self.log(gold, action.label, action.by, own | said, undoable=bool(own), at=action.made_at)
        if imported and is_imported:
            items = self.with_import(gold, items, imported)
        elif imported:
            replaced = {key: (value, None) for key, value in _items_of(imported).items()}
            self.log(gold, "Replace the imported gold", None, replaced, undoable=False)
        self.store_rounds()
        self.store_blind_answers()
        for (side, entry), person in self.links.items():
            items["record", f"link:{side}:{entry}"] = {
                "type": "Link",
                "side": side,
                "entry": entry,
                "person": person,
            }
        self.store(gold, items)

    def settled(self, settlement: Settlement, imported: Annotations | None) -> tuple[Items, dict[Any, int]]:
        """Gold's rows by the annotators and the decisions, and the action that made each of the leads'."""
        comparison = settlement.comparison
        found = [
            (quotation, case)
            for case, round in zip(settlement.cases, self.rounds_of_agreement(settlement), strict=True)
            for quotation in settlement.quotations(case, round) or ()
        ]
        found, lapsed = self.kept_apart(sorted(found, key=lambda pair: pair[0].parts))
        listed = settlement.listed(quotation for quotation, _ in found)
        ids = {character.id: f"person{number}" for number, character in enumerate(settlement.characters())}
        if imported:
            ids |= _same_names(settlement.characters(), imported.characters)
        else:
            ids |= {character.id: f"c{number}" for number, character in enumerate(listed)}
        self.link(comparison, ids)

        items: Items = {
            ("character", ids[c.id]): replace(c, id=ids[c.id], origin=None, merged_into=None) for c in listed
        }
        made_by = {}

        def add(kind: str, key: str, value: object, decision: Decision | None) -> None:
            items[kind, key] = value
            if decision:
                made_by[kind, key] = self.action_of[id(decision)].pk

        for number, (quotation, case) in enumerate(found):
            own = replace(quotation.recast(ids.__getitem__), id=f"q{number}")
            add("quotation", own.id, own, case.decision if case.outcome == "decided" else None)
        for number, case in enumerate(case for case in settlement.cases if case.outcome == "decided"):
            if case.item.span not in lapsed and (verdict := self.verdict(settlement, case)):
                add("record", f"verdict:{number}", verdict, case.decision)
        namings = {
            comparison.person_of.get(d.choice.person): d
            for d in self.decisions
            if isinstance(d.choice, Naming)
        }
        for person in (person for person in settlement.people if person.outcome == "decided"):
            who, basis = person.person.id, basis_of_person(comparison, person.person)
            named = {"type": "Named", "person": ids[who], "basis": basis, "listed": person.listed}
            add("record", f"named:{ids[who]}", named, namings[who])
        for who in (ids[c.id] for c in listed if c.id in settlement.extra_people):
            add("record", f"named:{who}", {"type": "Named", "person": who, "basis": {}, "listed": True}, None)
        for side, decision in self.aside.items():
            add("record", f"aside:{side}", {"type": "Aside", "side": side}, decision)
        for decision in [d for d in self.decisions if isinstance(d.choice, Accept)][-1:]:
            if side := getattr(decision.choice, "side"):  # noqa: B009
                accepted = {"type": "Accepted", "side": side, "by": decision.by, "round": decision.round}
                add("record", "accepted", accepted, decision)
        return items, made_by

    def kept_apart(
        self, found: list[tuple[Quotation, Case]]
    ) -> tuple[list[tuple[Quotation, Case]], set[Span]]:
        """0.1.0 could put the same words in gold twice. The latest decision keeps them, and the other case lapses."""

        def rank(case: Case) -> int:
            return self.action_of[id(case.decision)].pk if case.outcome == "decided" else 0

        spoken, lapsed = bytearray(len(self.text)), set()
        for quotation, case in sorted(found, key=lambda pair: -rank(pair[1])):
            if any(spoken.find(1, *part) >= 0 for part in quotation.parts):
                lapsed.add(case.item.span)
                continue
            for start, end in quotation.parts:
                spoken[start:end] = b"\1" * (end - start)
        return [(quotation, case) for quotation, case in found if case.item.span not in lapsed], lapsed

    def rounds_of_agreement(self, settlement: Settlement) -> list[int | None]:
        """For each case, the first round to cover it or, if it was disputed, the last one in which it was."""
        disputed_in: dict[Span, int] = {}
        covered_by: dict[int, int] = {}
        for round in self.rounds:
            found = (settlement.comparison.find(span) for span in _disputed(round))
            disputed_in |= {item.span: round.number for item in found if item}
        for round in reversed(self.rounds):
            covered_by |= dict.fromkeys(round.chapters, round.number)
        return [
            disputed_in.get(case.item.span, covered_by.get(case.item.chapter)) for case in settlement.cases
        ]

    def link(self, comparison: Comparison, ids: dict[str, str]) -> None:
        for side, cast in zip(comparison.sides, comparison.casts, strict=True):
            for entry in side.annotations.merged().characters:
                person = self.links[side.key, entry.id] = ids[cast.persons[entry.id]]
                for clue in filter(None, (entry.origin, spelling(entry.name))):
                    self.by_clue.setdefault(clue, person)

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

    def verdict(self, settlement: Settlement, case: Case) -> dict[str, object] | None:
        item, sides = case.item, settlement.comparison.sides
        parts = {part for own in item.answers for answer in own for part in answer.parts}
        parts |= {core(part, self.text) for q in settlement.quotations(case) or () for part in q.parts}
        fused: list[Span] = []
        for part in sorted(parts):
            is_joined = fused and part.start < fused[-1].end
            fused.append(Span(fused[-1].start, max(part.end, fused.pop().end)) if is_joined else part)
        basis = {}
        for side in item.heard:
            survivors = Annotations(sides[side].annotations.characters).survivors()
            links = {who: self.links[sides[side].key, survivor] for who, survivor in survivors.items()}
            answers = [(answer, answer.given.recast(links.__getitem__)) for answer in item.answers[side]]
            if answers or self.has_removed(sides[side].key, item, side):
                basis[sides[side].key] = digest(
                    [
                        (
                            answer.parts,
                            own.speaker,
                            sorted(own.addressees),
                            own.type,
                            [answer.referring_expression],
                            sorted((mention.span, sorted(mention.referents)) for mention in own.mentions),
                        )
                        for answer, own in answers
                    ]
                )
        return {"type": "Verdict", "parts": fused, "basis": basis} if fused else None

    def with_import(self, gold: Row, items: Items, imported: Annotations) -> Items:
        """Imported gold hid the decisions. Now it replaces them, and undoing it brings them back."""
        book = Book(self.text, chapters=self.chapters, annotations=imported)
        spans = [self.chapters[chapter].span for chapter in covered_chapters(book)]
        people = [character.id for character in imported.characters]
        after = _items_of(imported) | {
            ("record", "imported"): {"type": "Imported", "spans": spans, "characters": people}
        }
        after |= {key: value for key, value in items.items() if key[1].startswith(("aside:", "accepted"))}
        hides_decisions = any(kind == "record" for kind, _ in items.keys() - after.keys())
        changes = {
            key: (items.get(key), after.get(key)) for key in items | after if items.get(key) != after.get(key)
        }
        by = self.actions[-1].by if hides_decisions else None
        self.log(gold, "Import gold", by, changes if hides_decisions else {}, undoable=hides_decisions)
        return after

    def log(
        self, gold: Row, label: str, by: Row, changes: Items, *, undoable: bool, at: datetime | None = None
    ) -> None:
        edits = self.table("Edit")
        edit = edits.create(
            layer=gold, uuid=uuid.uuid4(), by=by, label=label, step="do" if undoable else "fixed"
        )
        edits.filter(pk=edit.pk).update(made_at=at or edit.made_at)
        self.insert(
            "LoggedChange",
            (
                {
                    "edit": edit,
                    "kind": kind,
                    "key": key,
                    "before": _json(old) if old else "",
                    "after": _json(new) if new else "",
                }
                for (kind, key), (old, new) in changes.items()
            ),
        )

    def store(self, gold: Row, items: Items) -> None:
        gold.characters.all().delete()
        gold.quotations.all().delete()
        rows = defaultdict(list)
        for (kind, key), value in items.items():
            row = {"layer": gold, "key": key, "value": _json(value)}
            if kind == "quotation":
                row |= {"start": value.span.start, "end": value.span.end, "status": value.status}
                row |= {"flagged": value.flagged, "speaker": value.speaker or ""}
            elif key.startswith("verdict:") and kind == "record":
                row |= {"start": value["parts"][0].start, "end": value["parts"][-1].end}
            rows[kind].append(row)
        for kind, model in (
            ("character", "StoredCharacter"),
            ("quotation", "StoredQuotation"),
            ("record", "GoldRecord"),
        ):
            self.insert(model, rows[kind])
        self.table("Layer").filter(pk=gold.pk).update(revision=gold.revision + bool(self.actions))

    def store_rounds(self) -> None:
        """A round showed the layers as they changed. It now keeps them as they were when it opened."""
        for round in self.rounds:
            layers = [layer for layer in self.layers if layer.pk in round.layers]
            comparison = self.compare(layers, round.opened_at)
            sides, persons, rows = comparison.sides, [], []
            names: dict[str, str] = {}
            for side in sides:
                entries = {entry.id: entry for entry in side.annotations.characters}
                survivors = side.annotations.survivors()
                persons.append({who: self.person(side.key, entries[into]) for who, into in survivors.items()})
                names = {persons[-1][who]: entries[into].name for who, into in survivors.items()} | names
            for item in {
                item.span: item for span in _disputed(round) if (item := comparison.find(span))
            }.values():
                answers = [
                    [
                        replace(answer.given.recast(known.__getitem__), note="", flagged=False)
                        for answer in own
                    ]
                    for own, known in zip(item.answers, persons, strict=True)
                ]
                votes = comparison.mention_votes(item.answers)
                entry = {
                    "span": item.span,
                    "chapter": item.chapter,
                    "words": " ".join(item.span.of(self.text).split())[:70],
                    "differences": item.differences,
                    "outcome": "open",
                    "reopened": False,
                    "people": sorted({who for own in answers for q in own for who in q.characters()}),
                    "comments": 0,
                    "basis": {sides[side].key: "" for side in item.heard},
                    "run": -1,
                }
                shown = {
                    "voices": item.voices,
                    "removed": [side for side in item.heard if self.has_removed(sides[side].key, item, side)],
                    "quotations": answers,
                    "disputed_mentions": [
                        span for span, vote in votes.items() if len(set(vote.values())) > 1
                    ],
                }
                start, end = item.span
                rows.append(
                    {
                        "round": round,
                        "start": start,
                        "end": end,
                        "entry": _json(entry),
                        "answers": _json(shown),
                    }
                )
            self.insert("RoundDispute", rows)
            people = [
                _question(number, own, sides) for number, own in enumerate(_report(round)["characters"])
            ]
            asked = [person["id"] for person in people]
            round.revealed = _json(
                {
                    "sides": [
                        {"key": side.key, "name": side.name, "user": layer.owner_id, "people": asked}
                        for side, layer in zip(sides, layers, strict=True)
                    ],
                    "characters": [Character(who, name) for who, name in names.items()],
                    "people": people,
                }
            )
            round.save(update_fields=["revealed"])

    def store_blind_answers(self) -> None:
        """Each chapter as it stood at the first round to cover it or, if there was none, at submitting."""
        for layer in self.layers:
            terms = layer.assignment
            covered = range(terms.first_chapter, terms.last_chapter + 1)
            blind = set(covered)
            own_rounds = [round for round in self.rounds if layer.pk in round.layers]
            for round in own_rounds:
                chapters = blind.intersection(round.chapters)
                self.freeze(layer, self.state(layer, round.opened_at), chapters)
                blind -= chapters
                if layer.owner_id and chapters:
                    self.table("Exposure").create(
                        novel=self.novel, user_id=layer.owner_id, chapters=sorted(chapters)
                    )
            if not terms.blind and str(layer.pk) not in self.aside:
                blind -= self.freeze(layer, self.before_gold(layer), blind)
            if not terms.blind and not terms.submitted_at:
                is_handed_on = layer.edits.exists() and layer.edits.last().by_id != layer.owner_id
                state = {"blind": is_handed_on, "in_round": bool(own_rounds) and not is_handed_on}
                self.table("Assignment").filter(pk=terms.pk).update(**state)
            is_blank = self.novel.language != "en" and not any(q.speaker for q in self.given[layer.pk])
            given: defaultdict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
            for quotation in self.given[layer.pk]:
                parts, mentions = given[self.chapter_at(quotation.span.start)]
                parts += (core(part, self.text) for part in quotation.parts)
                mentions += (core(mention.span, self.text) for mention in quotation.mentions)
            self.insert(
                "Coverage",
                (
                    {
                        "layer": layer,
                        "chapter": chapter,
                        "given": _json([sorted(own) for own in given[chapter]]) if layer.owner_id else "",
                        "unaided": chapter in terms.unaided_chapters or (is_blank and bool(layer.owner_id)),
                        "blind": chapter in blind,
                    }
                    for chapter in covered
                ),
            )

    def before_gold(self, layer: Row) -> Annotations:
        """0.1.0 kept no time of submitting. An answer changed after the first decision may be a copy of gold."""
        now = self.state(layer)
        if not self.actions:
            return now
        then = self.state(layer, self.actions[0].made_at)
        finished = {self.chapter_at(q.span.start) for q in then.quotations if q.confirmed}
        finished -= {self.chapter_at(q.span.start) for q in then.quotations if not q.confirmed}
        early = [q for q in then.quotations if self.chapter_at(q.span.start) in finished]
        late = [q for q in now.quotations if self.chapter_at(q.span.start) not in finished]
        characters = {c.id: c for c in (*then.characters, *now.characters)} if late else {}
        characters = characters or {c.id: c for c in then.characters}
        return Annotations(tuple(characters.values()), tuple(sorted(early + late, key=lambda q: q.parts)))

    def freeze(self, layer: Row, state: Annotations, chapters: set[int]) -> set[int]:
        """Returns those of the chapters that have answers."""
        answered = chapters & {self.chapter_at(q.span.start) for q in state.quotations if q.confirmed}
        if answered:
            quotations = (
                replace(q, note="") for q in state.quotations if self.chapter_at(q.span.start) in answered
            )
            self.table("BlindAnswers").create(
                layer=layer,
                annotator=self.name_of(layer),
                chapters=sorted(answered),
                finished=not layer.assignment.blind,
                annotations=_json(Annotations(state.characters, tuple(quotations))),
                persons={entry.id: self.person(str(layer.pk), entry) for entry in state.characters},
            )
        return answered


def _items_of(annotations: Annotations) -> Items:
    characters: Items = {("character", character.id): character for character in annotations.characters}
    return characters | {("quotation", quotation.id): quotation for quotation in annotations.quotations}


def _same_names(persons: Sequence[Character], imported: Sequence[Character]) -> dict[str, str]:
    """For each person, the imported character with their main name, or else with any of their names."""
    free = {spelling(name): c.id for c in imported for name in c.aliases} | {
        spelling(c.name): c.id for c in imported
    }
    found: dict[str, str] = {}
    for main_only in (True, False):
        for person in (person for person in persons if person.id not in found):
            names = [spelling(person.name)] if main_only else all_names([person])
            if match := next(
                (free[name] for name in names if free.get(name) not in (None, *found.values())), None
            ):
                found[person.id] = match
    return found


def _report(round: Row) -> Any:
    return msgspec.json.decode(round.report)


def _disputed(round: Row) -> list[Span]:
    return [Span(one["start"], one["end"]) for one in _report(round)["disagreements"]]


def _question(number: int, reported: dict[str, Any], sides: Sequence[Side]) -> dict[str, Any]:
    who = f"question{number}"
    names = (reported["entries"].get(side.name) for side in sides)
    return {
        "id": who,
        "entries": [
            [Character(f"{who}:{at}", own[0], tuple(own[1:]))] if own else [] for at, own in enumerate(names)
        ],
        "differences": reported["differences"],
        "part_of": None,
        "outcome": "open",
        "reopened": False,
        "character": Character(who, reported["name"]),
        "listed": True,
        "basis": {},
    }

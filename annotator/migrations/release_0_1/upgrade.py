"""Stores one novel's gold, links and decisions, from what 0.1.0 kept."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from annotator.migrations.release_0_1.comparison import Comparison
from annotator.migrations.release_0_1.decisions import (
    Accept,
    Decision,
    Naming,
    Supersede,
    basis_of_person,
    digest,
)
from annotator.migrations.release_0_1.novel import ReleasedNovel, Row, as_json, disputed_in_report
from annotator.migrations.release_0_1.persons import all_names, spelling
from annotator.migrations.release_0_1.rounds import store_blind_answers, store_rounds
from annotator.migrations.release_0_1.settlement import Case, Settlement
from annotator.migrations.release_0_1.sides import core
from annotator.scheme import Annotations, Book, Character, Quotation, Span
from annotator.scheme.coverage import covered_chapters

Items = dict[tuple[str, str], Any]  # By kind and key.
_BY_A_LEAD = ("decided", "accepted")


def upgrade(old: ReleasedNovel) -> None:
    gold = old.novel.layers.filter(kind="gold").first()
    if not gold and not old.layers and not old.actions:
        return
    imported = old.state(gold).answers() if gold else None
    is_imported = gold and not any(d.choice == Supersede(gold.revision) for d in old.decisions)
    gold = gold or old.table("Layer").create(novel=old.novel, kind="gold", name="Gold")
    compared = [layer for layer in old.layers if str(layer.pk) not in old.aside]
    settlement = Settlement(old.compare(compared), old.decisions)
    items, made_by = _settled(old, settlement, imported if is_imported else None)
    for action in old.actions:
        own = {key: (None, items[key]) for key, maker in made_by.items() if maker == action.pk}
        # What it said stays in the log, also where the answers beneath it had since made it lapse.
        said = {("action", ""): (None, msgspec.Raw(action.choices.encode()))}
        _log(old, gold, action.label, action.by, own | said, undoable=bool(own), at=action.made_at)
    if imported and is_imported:
        items = _with_import(old, gold, items, imported)
    elif imported:
        replaced = {key: (value, None) for key, value in _items_of(imported).items()}
        _log(old, gold, "Replace the imported gold", None, replaced, undoable=False)
    store_rounds(old)
    store_blind_answers(old)
    for (side, entry), person in old.links.items():
        items["record", f"link:{side}:{entry}"] = {
            "type": "Link",
            "side": side,
            "entry": entry,
            "person": person,
        }
    _store(old, gold, items)


def _settled(
    old: ReleasedNovel, settlement: Settlement, imported: Annotations | None
) -> tuple[Items, dict[Any, int]]:
    """Gold's rows by the annotators and the decisions, and the action that made each of the leads'."""
    comparison = settlement.comparison
    found = [
        (quotation, case)
        for case, round in zip(settlement.cases, _rounds_of_agreement(old, settlement), strict=True)
        for quotation in settlement.quotations(case, round) or ()
    ]
    found, lapsed = _kept_apart(old, sorted(found, key=lambda pair: pair[0].parts))
    listed = settlement.listed(quotation for quotation, _ in found)
    ids = {character.id: f"person{number}" for number, character in enumerate(settlement.characters())}
    if imported:
        ids |= _same_names(settlement.characters(), imported.characters)
    else:
        ids |= {character.id: f"c{number}" for number, character in enumerate(listed)}
    _link(old, comparison, ids)

    items: Items = {
        ("character", ids[c.id]): replace(c, id=ids[c.id], origin=None, merged_into=None) for c in listed
    }
    made_by = {}

    def add(kind: str, key: str, value: object, decision: Decision | None) -> None:
        items[kind, key] = value
        if decision:
            made_by[kind, key] = old.action_of[id(decision)].pk

    for number, (quotation, case) in enumerate(found):
        own = replace(quotation.recast(ids.__getitem__), id=f"q{number}")
        add("quotation", own.id, own, case.decision if case.outcome in _BY_A_LEAD else None)
    for number, case in enumerate(case for case in settlement.cases if case.outcome in _BY_A_LEAD):
        if case.item.span not in lapsed and (verdict := _verdict(old, settlement, case)):
            add("record", f"verdict:{number}", verdict, case.decision)
    namings = {
        comparison.person_of.get(d.choice.person): d for d in old.decisions if isinstance(d.choice, Naming)
    }
    for person in (person for person in settlement.people if person.outcome == "decided"):
        who, basis = person.person.id, basis_of_person(comparison, person.person)
        named = {"type": "Named", "person": ids[who], "basis": basis, "listed": person.listed}
        add("record", f"named:{ids[who]}", named, namings[who])
    for who in (ids[c.id] for c in listed if c.id in settlement.extra_people):
        add("record", f"named:{who}", {"type": "Named", "person": who, "basis": {}, "listed": True}, None)
    for side, decision in old.aside.items():
        add("record", f"aside:{side}", {"type": "Aside", "side": side}, decision)
    for decision in [d for d in old.decisions if isinstance(d.choice, Accept)][-1:]:
        if side := getattr(decision.choice, "side"):  # noqa: B009
            accepted = {"type": "Accepted", "side": side, "by": decision.by, "round": decision.round}
            add("record", f"accepted:{side}", accepted, decision)
    return items, made_by


def _kept_apart(
    old: ReleasedNovel, found: list[tuple[Quotation, Case]]
) -> tuple[list[tuple[Quotation, Case]], set[Span]]:
    """0.1.0 could put the same words in gold twice. The latest decision keeps them, and the other case lapses."""

    def rank(case: Case) -> int:
        return old.action_of[id(case.decision)].pk if case.outcome == "decided" else 0

    spoken, lapsed = bytearray(len(old.text)), set()
    for quotation, case in sorted(found, key=lambda pair: -rank(pair[1])):
        if any(spoken.find(1, *part) >= 0 for part in quotation.parts):
            lapsed.add(case.item.span)
            continue
        for start, end in quotation.parts:
            spoken[start:end] = b"\1" * (end - start)
    return [(quotation, case) for quotation, case in found if case.item.span not in lapsed], lapsed


def _rounds_of_agreement(old: ReleasedNovel, settlement: Settlement) -> list[int | None]:
    """For each case, the first round to cover it or, if it was disputed, the last one in which it was."""
    disputed_in: dict[Span, int] = {}
    covered_by: dict[int, int] = {}
    for round in old.rounds:
        found = (settlement.comparison.find(span) for span in disputed_in_report(round))
        disputed_in |= {item.span: round.number for item in found if item}
    for round in reversed(old.rounds):
        covered_by |= dict.fromkeys(round.chapters, round.number)
    return [disputed_in.get(case.item.span, covered_by.get(case.item.chapter)) for case in settlement.cases]


def _link(old: ReleasedNovel, comparison: Comparison, ids: dict[str, str]) -> None:
    for side, cast in zip(comparison.sides, comparison.casts, strict=True):
        for entry in side.annotations.merged().characters:
            person = old.links[side.key, entry.id] = ids[cast.persons[entry.id]]
            for clue in filter(None, (entry.origin, spelling(entry.name))):
                old.by_clue.setdefault(clue, person)


def _verdict(old: ReleasedNovel, settlement: Settlement, case: Case) -> dict[str, object] | None:
    item, sides = case.item, settlement.comparison.sides
    parts = {part for own in item.answers for answer in own for part in answer.parts}
    parts |= {core(part, old.text) for q in settlement.quotations(case) or () for part in q.parts}
    fused: list[Span] = []
    for part in sorted(parts):
        is_joined = fused and part.start < fused[-1].end
        fused.append(Span(fused[-1].start, max(part.end, fused.pop().end)) if is_joined else part)
    basis = {}
    for side in item.heard:
        survivors = Annotations(sides[side].annotations.characters).survivors()
        links = {who: old.links[sides[side].key, survivor] for who, survivor in survivors.items()}
        answers = [(answer, answer.given.recast(links.__getitem__)) for answer in item.answers[side]]
        if answers or old.has_removed(sides[side].key, item, side):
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
    accepted = {"accepted": sides[settlement.accepted or 0].key} if case.outcome == "accepted" else {}
    return {"type": "Verdict", "parts": fused, "basis": basis, **accepted} if fused else None


def _with_import(old: ReleasedNovel, gold: Row, items: Items, imported: Annotations) -> Items:
    """Imported gold hid the decisions. Now it replaces them, and undoing it brings them back."""
    book = Book(old.text, chapters=old.chapters, annotations=imported)
    spans = [old.chapters[chapter].span for chapter in covered_chapters(book)]
    people = [character.id for character in imported.characters]
    after = _items_of(imported) | {
        ("record", "imported"): {"type": "Imported", "spans": spans, "characters": people}
    }
    after |= {key: value for key, value in items.items() if key[1].startswith(("aside:", "accepted"))}
    hides_decisions = any(kind == "record" for kind, _ in items.keys() - after.keys())
    changes = {
        key: (items.get(key), after.get(key)) for key in items | after if items.get(key) != after.get(key)
    }
    by = old.actions[-1].by if hides_decisions else None
    _log(old, gold, "Import gold", by, changes if hides_decisions else {}, undoable=hides_decisions)
    return after


def _log(
    old: ReleasedNovel,
    gold: Row,
    label: str,
    by: Row,
    changes: Items,
    *,
    undoable: bool,
    at: datetime | None = None,
) -> None:
    edits = old.table("Edit")
    edit = edits.create(layer=gold, uuid=uuid.uuid4(), by=by, label=label, step="do" if undoable else "fixed")
    edits.filter(pk=edit.pk).update(made_at=at or edit.made_at)
    old.insert(
        "LoggedChange",
        (
            {
                "edit": edit,
                "kind": kind,
                "key": key,
                "before": as_json(before) if before else "",
                "after": as_json(after) if after else "",
            }
            for (kind, key), (before, after) in changes.items()
        ),
    )


def _store(old: ReleasedNovel, gold: Row, items: Items) -> None:
    gold.characters.all().delete()
    gold.quotations.all().delete()
    rows = defaultdict(list)
    for (kind, key), value in items.items():
        row = {"layer": gold, "key": key, "value": as_json(value)}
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
        old.insert(model, rows[kind])
    old.table("Layer").filter(pk=gold.pk).update(revision=gold.revision + bool(old.actions))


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

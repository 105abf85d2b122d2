"""Stores what each round revealed, and each annotator's blind answers, from 0.1.0's log of edits."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from annotator.migrations.release_0_1.novel import ReleasedNovel, Row, as_json, disputed_in_report, report_of
from annotator.migrations.release_0_1.sides import Side, core
from annotator.scheme import Annotations, Character, Span


def store_rounds(old: ReleasedNovel) -> None:
    """A round showed the layers as they changed. It now keeps them as they were when it opened."""
    for round in old.rounds:
        layers = [layer for layer in old.layers if layer.pk in round.layers]
        comparison = old.compare(layers, round.opened_at)
        sides, persons, rows = comparison.sides, [], []
        names: dict[str, str] = {}
        for side in sides:
            entries = {entry.id: entry for entry in side.annotations.characters}
            survivors = side.annotations.survivors()
            persons.append({who: old.person(side.key, entries[into]) for who, into in survivors.items()})
            names = {persons[-1][who]: entries[into].name for who, into in survivors.items()} | names
        for item in {
            item.span: item for span in disputed_in_report(round) if (item := comparison.find(span))
        }.values():
            answers = [
                [replace(answer.given.recast(known.__getitem__), note="", flagged=False) for answer in own]
                for own, known in zip(item.answers, persons, strict=True)
            ]
            votes = comparison.mention_votes(item.answers)
            entry = {
                "span": item.span,
                "chapter": item.chapter,
                "words": " ".join(item.span.of(old.text).split())[:70],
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
                "removed": [side for side in item.heard if old.has_removed(sides[side].key, item, side)],
                "quotations": answers,
                "disputed_mentions": [span for span, vote in votes.items() if len(set(vote.values())) > 1],
            }
            start, end = item.span
            rows.append(
                {
                    "round": round,
                    "start": start,
                    "end": end,
                    "entry": as_json(entry),
                    "answers": as_json(shown),
                }
            )
        old.insert("RoundDispute", rows)
        people = [_question(number, own, sides) for number, own in enumerate(report_of(round)["characters"])]
        asked = [person["id"] for person in people]
        round.revealed = as_json(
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


def store_blind_answers(old: ReleasedNovel) -> None:
    """Each chapter as it stood at the first round to cover it or, if there was none, at submitting."""
    for layer in old.layers:
        terms = layer.assignment
        covered = range(terms.first_chapter, terms.last_chapter + 1)
        blind = set(covered)
        own_rounds = [round for round in old.rounds if layer.pk in round.layers]
        for round in own_rounds:
            chapters = blind.intersection(round.chapters)
            _freeze(old, layer, old.state(layer, round.opened_at), chapters)
            blind -= chapters
            if layer.owner_id and chapters:
                old.table("Exposure").create(
                    novel=old.novel, user_id=layer.owner_id, chapters=sorted(chapters)
                )
        if not terms.blind and str(layer.pk) not in old.aside:
            blind -= _freeze(old, layer, _before_gold(old, layer), blind)
        if not terms.blind and not terms.submitted_at:
            is_handed_on = layer.edits.exists() and layer.edits.last().by_id != layer.owner_id
            state = {"blind": is_handed_on, "in_round": bool(own_rounds) and not is_handed_on}
            old.table("Assignment").filter(pk=terms.pk).update(**state)
        is_blank = old.novel.language != "en" and not any(q.speaker for q in old.given[layer.pk])
        given: defaultdict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
        for quotation in old.given[layer.pk]:
            parts, mentions = given[old.chapter_at(quotation.span.start)]
            parts += (core(part, old.text) for part in quotation.parts)
            mentions += (core(mention.span, old.text) for mention in quotation.mentions)
        old.insert(
            "Coverage",
            (
                {
                    "layer": layer,
                    "chapter": chapter,
                    "given": as_json([sorted(own) for own in given[chapter]]) if layer.owner_id else "",
                    "unaided": chapter in terms.unaided_chapters or (is_blank and bool(layer.owner_id)),
                    "blind": chapter in blind,
                }
                for chapter in covered
            ),
        )


def _before_gold(old: ReleasedNovel, layer: Row) -> Annotations:
    """0.1.0 kept no time of submitting. An answer changed after the first decision may be a copy of gold."""
    now = old.state(layer)
    if not old.actions:
        return now
    then = old.state(layer, old.actions[0].made_at)
    finished = {old.chapter_at(q.span.start) for q in then.quotations if q.confirmed}
    finished -= {old.chapter_at(q.span.start) for q in then.quotations if not q.confirmed}
    early = [q for q in then.quotations if old.chapter_at(q.span.start) in finished]
    late = [q for q in now.quotations if old.chapter_at(q.span.start) not in finished]
    characters = {c.id: c for c in (*then.characters, *now.characters)} if late else {}
    characters = characters or {c.id: c for c in then.characters}
    return Annotations(tuple(characters.values()), tuple(sorted(early + late, key=lambda q: q.parts)))


def _freeze(old: ReleasedNovel, layer: Row, state: Annotations, chapters: set[int]) -> set[int]:
    """Returns those of the chapters that have answers."""
    answered = chapters & {old.chapter_at(q.span.start) for q in state.quotations if q.confirmed}
    if answered:
        quotations = (
            replace(q, note="") for q in state.quotations if old.chapter_at(q.span.start) in answered
        )
        old.table("BlindAnswers").create(
            layer=layer,
            annotator=old.name_of(layer),
            chapters=sorted(answered),
            finished=not layer.assignment.blind,
            annotations=as_json(Annotations(state.characters, tuple(quotations))),
            persons={entry.id: old.person(str(layer.pk), entry) for entry in state.characters},
        )
    return answered

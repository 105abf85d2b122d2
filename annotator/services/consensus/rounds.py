"""A round freezes a report, and stores the answers that it shows to the annotators."""

from collections.abc import Collection, Sequence

import msgspec
from django.db.models import QuerySet
from msgspec import Struct
from msgspec.structs import replace

from annotator.agreement.comparison import Comparison, Item
from annotator.agreement.places import Voice
from annotator.agreement.report import Report, report
from annotator.agreement.settlement import Settlement
from annotator.agreement.sides import PersonId
from annotator.models import Novel, User
from annotator.models.consensus import Round, RoundDispute
from annotator.scheme import Character, InputError, Quotation, Span
from annotator.services.assignments import reopen_assignment
from annotator.services.consensus.blindness import expose, store_blind_answers
from annotator.services.consensus.comparing import NovelLayers, locked
from annotator.services.consensus.entries import DisputeEntry, PersonEntry, entries_of
from annotator.services.consensus.following import caught_up, stored_people, update_gold
from annotator.services.consensus.gold_edits import latest_round
from annotator.services.consensus.tallies import is_for_a_round


class Participant(Struct, frozen=True):
    key: str
    name: str
    user: int | None  # Who had the layer. Nobody else is shown the round through it.
    people: list[PersonId]  # The character disputes that they are shown.


class Revealed(Struct, frozen=True):
    sides: list[Participant]
    characters: list[Character]  # Whom the disputed answers name.
    people: list[PersonEntry]


class Answers(Struct, frozen=True):
    """What each side says of one item."""

    voices: tuple[Voice, ...]
    removed: tuple[int, ...]
    quotations: list[tuple[Quotation, ...]]  # Naming persons.
    disputed_mentions: list[Span]

    @classmethod
    def of(cls, comparison: Comparison, item: Item) -> "Answers":
        quotations = [comparison.quotations_of(item, side) for side in range(len(comparison.sides))]
        return cls(item.voices, item.removed, quotations, comparison.disputed_mentions(item.answers))

    def without_notes(self) -> "Answers":
        plain = [tuple(replace(q, note="", flagged=False) for q in own) for own in self.quotations]
        return replace(self, quotations=plain)


def rounds_of(novel: Novel) -> QuerySet[Round]:
    return novel.rounds.defer("report", "revealed")


def report_of(round: Round) -> Report:
    return msgspec.json.decode(round.report, type=Report)


def current_report(novel: Novel) -> Report:
    """Every difference between the layers as they now are, decided or not."""
    with locked(novel) as layers:
        sides = layers.sides(layers.whole_novel)
    return report(Comparison(novel.text, sides, novel.chapters))


def open_round(novel: Novel, by: User, *, unfinished_too: bool = False, number: int | None = None) -> Round:
    """With `number`, only if that is the next round, so that asking twice opens one."""
    with caught_up(novel) as layers:
        following = (latest_round(layers.gold) or 0) + 1
        _check_number(number or following, following)
        summary = update_gold(novel)
        chapters = set(summary.compared if unfinished_too else summary.finished)
        if not chapters:
            raise InputError(
                "No chapter is finished by all its annotators yet."
                if summary.compared
                else "No quotation has two answers yet."
            )
        compare = layers.comparer(layers.whole_novel)
        people = stored_people(novel)
        owners = {str(layer.pk): layer.owner_id for layer in layers.compared}

    # Saves go on meanwhile. They are still blind, since nothing is shown until the round is stored.
    settlement = compare()
    comparison = settlement.comparison
    held = {
        case.item.span
        for case in settlement.cases
        if is_for_a_round(case) and layers.chapters_under([case.item.span]) <= chapters
    }
    settled = {c.item.span for c in settlement.cases if c.item.state == "disputed" or c.outcome == "decided"}
    questions = [person for person in people if person.outcome == "open" and any(person.entries)]
    frozen = report(comparison, chapters, decided=settled - held, people={person.id for person in questions})
    disputes = _disputes(settlement, held)
    items = [item for item in comparison.items if item.chapter in chapters and len(item.heard) > 1]
    revealed = _revealed(comparison, items, disputes, people, questions, owners)

    with locked(novel) as layers:
        _check_number(following, (latest_round(layers.gold) or 0) + 1)
        round = novel.rounds.create(
            number=following,
            opened_by=by,
            chapters=sorted(chapters),
            layers=[int(side.key) for side in comparison.sides],
            disputes=len(disputes),
            report=msgspec.json.encode(frozen).decode(),
            revealed=msgspec.json.encode(revealed).decode(),
        )
        RoundDispute.objects.bulk_create((_row(round, *dispute) for dispute in disputes), batch_size=500)
        _take_part(layers, revealed, items, {key for entry, _ in disputes for key in entry.basis})
    return round


def _check_number(wanted: int, following: int) -> None:
    if wanted != following:
        raise InputError(
            f"Round {wanted} is open already." if wanted < following else f"Round {following} is next."
        )


def _disputes(settlement: Settlement, held: Collection[Span]) -> list[tuple[DisputeEntry, Answers]]:
    """With nothing of gold, and nobody's notes."""
    return [
        (
            replace(
                entry,
                outcome="majority" if case.outcome == "majority" else "open",
                reopened=False,
                people=sorted(case.item.people()),
                basis=dict.fromkeys(entry.basis, ""),
            ),
            Answers.of(settlement.comparison, case.item).without_notes(),
        )
        for case, entry in zip(settlement.cases, entries_of(settlement), strict=True)
        if entry.span in held
    ]


def _row(round: Round, entry: DisputeEntry, answers: Answers) -> RoundDispute:
    encoded = {"entry": msgspec.json.encode(entry).decode(), "answers": msgspec.json.encode(answers).decode()}
    return RoundDispute(round=round, start=entry.span.start, end=entry.span.end, **encoded)


def _revealed(
    comparison: Comparison,
    items: Sequence[Item],
    disputes: Sequence[tuple[DisputeEntry, Answers]],
    people: Sequence[PersonEntry],
    questions: Sequence[PersonEntry],
    owners: dict[str, int | None],
) -> Revealed:
    """An annotator is shown the character disputes of those who are named where they have answered."""
    met: list[set[PersonId]] = [set() for _ in comparison.sides]
    asked = {person.id for person in questions}
    for item in items if asked else ():
        named = item.people() & asked
        for side in item.heard:
            met[side] |= named
    in_disputes = {who for entry, _ in disputes for who in entry.people}

    def listed(person: PersonEntry) -> Character:
        """By an annotator's name for them, since a lead's is part of gold."""
        return Character(person.id, next(entry.name for own in person.entries for entry in own))

    return Revealed(
        [
            Participant(s.key, s.name, owners[s.key], sorted(own))
            for s, own in zip(comparison.sides, met, strict=True)
        ],
        [
            listed(person)
            for person in people
            if person.id in in_disputes or (person.id in asked and any(person.entries))
        ],
        [replace(person, character=listed(person), part_of=None, basis={}) for person in questions],
    )


def _take_part(layers: NovelLayers, revealed: Revealed, items: Sequence[Item], disputing: set[str]) -> None:
    """Those who have something to discuss get their layers back, so that they can change their answers."""
    by_key = {str(layer.pk): layer for layer in layers.annotators}
    for number, side in enumerate(revealed.sides):
        if (layer := by_key.get(side.key)) is None:
            continue
        chapters = layers.chapters_under(item.span for item in items if number in item.heard)
        store_blind_answers(layers, layer, chapters)
        if user := User.objects.filter(pk=side.user or 0).first():
            expose(layers, user, chapters)
            if layer.assignment.submitted_at and (side.key in disputing or side.people):
                reopen_assignment(layer.assignment, for_round=True)

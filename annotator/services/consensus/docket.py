"""A bench's cases as the consensus page lists them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from annotator.agreement.comparison import Item
from annotator.agreement.decisions import Basis, basis_of_item, basis_of_person
from annotator.agreement.persons import Trait
from annotator.agreement.report import opening_words
from annotator.agreement.settlement import Case, Outcome, PersonCase
from annotator.agreement.sides import Aspect
from annotator.scheme import Character, Span
from annotator.services.consensus.benches import Bench
from annotator.services.consensus.deciding import next_steps

Listing = Literal["disputes", "audit", "unfinished", "all"]
_AUDITED = 100
_RUN_GAP = 2  # Other quotations that may lie between two disputes of a run.


class DocketSide(Struct, frozen=True):
    key: str
    name: str
    own: bool


class DocketEntry(Struct, frozen=True):
    span: Span
    chapter: int
    words: str
    differences: tuple[Aspect, ...]
    outcome: Outcome
    reopened: bool
    people: list[str]
    comments: int
    basis: Basis
    run: int  # Like disputes in a row share this number.


class PersonEntry(Struct, frozen=True):
    id: str
    entries: list[list[Character]]  # For each side, with the ids that a move needs.
    differences: tuple[Trait, ...]
    part_of: str | None
    outcome: Outcome
    character: Character
    listed: bool
    basis: Basis


class Docket(Struct, frozen=True):
    sides: list[DocketSide]
    chapters: list[str]
    characters: list[Character]
    entries: list[DocketEntry]
    people: list[PersonEntry]
    undo: str | None = None
    redo: str | None = None


def docket(bench: Bench, listing: Listing = "disputes") -> Docket:
    comparison, leads = bench.settlement.comparison, bench.own_side is None
    cases = _listed(bench.cases, listing) if leads else bench.cases
    spans = bench.novel.comments.values_list("start", "end") if bench.discussed else ()
    comments = Counter(item.span for span in spans if (item := comparison.find(Span(*span))))
    runs = _runs(bench.settlement.cases)
    entries = [
        DocketEntry(
            case.item.span,
            case.item.chapter,
            opening_words(comparison.text, case.item.span, 70),
            case.item.differences,
            case.outcome,
            case.reopened,
            sorted(_people(case.item)),
            comments[case.item.span],
            basis_of_item(comparison, case.item),
            runs.get(case.item.span, -1),
        )
        for case in cases
    ]
    characters = bench.settlement.characters()
    if bench.own_side is not None:
        named = {who for entry in entries for who in entry.people}
        named |= {
            *comparison.casts[bench.own_side].persons.values(),
            *(case.person.id for case in bench.people),
        }
        named |= {
            who for case in cases for q in bench.settlement.quotations(case) or () for who in q.characters()
        }
        characters = [character for character in characters if character.id in named]
    steps = [action.label if action else None for action in next_steps(bench.novel)] if leads else []
    return Docket(
        [DocketSide(side.key, side.name, at == bench.own_side) for at, side in enumerate(comparison.sides)],
        [chapter.title for chapter in comparison.chapters],
        characters,
        entries,
        [_person(bench, case) for case in bench.people],
        *steps,
    )


def _listed(cases: list[Case], listing: Listing) -> list[Case]:
    match listing:
        case "disputes":
            return [case for case in cases if case.item.state == "disputed" or case.outcome == "decided"]
        case "unfinished":
            return [case for case in cases if case.item.state == "unfinished"]
        case "audit":
            doubts = {
                at: _confidence(case.item) for at, case in enumerate(cases) if case.item.state == "agreed"
            }
            return [cases[at] for at in sorted(doubts, key=doubts.__getitem__)[:_AUDITED] if doubts[at] < 1]
    return cases


def _confidence(item: Item) -> float:
    """The suggester's, in a speaker that everyone merely accepted. Otherwise 1."""
    given = [answer.given for own in item.answers for answer in own]
    if not all("speaker" in quotation.suggested for quotation in given):
        return 1
    return min((q.confidence for q in given if q.confidence is not None), default=1)


def _people(item: Item) -> set[str]:
    answers = [answer for own in item.answers for answer in own]
    named = {who for a in answers for group in (a.addressees, *a.mentions.values()) for who in group}
    return named | {answer.speaker for answer in answers if answer.speaker}


def _runs(cases: Sequence[Case]) -> dict[Span, int]:
    """Neighbouring disputes are alike if the sides waver between the same speakers, or else addressees."""

    def wavering(sets: Iterable[frozenset[str | None]]) -> frozenset[str | None]:
        sets = list(sets)
        return frozenset.union(*sets) - frozenset.intersection(*sets)

    runs: dict[Span, int] = {}
    latest: dict[object, tuple[int, int]] = {}
    for at, item in enumerate(case.item for case in cases):
        if item.differences[:1] in (("speaker",), ("addressees",)):
            answers = [answer for own in item.answers for answer in own]
            by_speaker = item.differences[0] == "speaker"
            kind = (
                by_speaker,
                wavering(frozenset([a.speaker] if by_speaker else a.addressees) for a in answers),
            )
            last, run = latest.get(kind, (-10, at))
            runs[item.span] = run if at - last <= _RUN_GAP + 1 else at
            latest[kind] = at, runs[item.span]
    return runs


def _person(bench: Bench, case: PersonCase) -> PersonEntry:
    comparison, person = bench.settlement.comparison, case.person
    entries = [
        [Character(side.entry(entry.id), entry.name, entry.aliases, entry.gender) for entry in own]
        for side, own in zip(comparison.sides, person.entries, strict=True)
    ]
    return PersonEntry(
        person.id,
        entries,
        person.differences,
        person.part_of,
        case.outcome,
        case.character,
        case.listed,
        basis_of_person(comparison, person),
    )

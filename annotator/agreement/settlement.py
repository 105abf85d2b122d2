"""What gold should hold: the leads' quotations as they are, and elsewhere what the annotators settle."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from annotator.agreement.comparison import Comparison, Item, alike
from annotator.agreement.places import overlapping
from annotator.agreement.sides import PersonSets, Side, as_answer, core, cores, mark, overlap
from annotator.agreement.verdicts import Accepted, Basis, Imported, Territory, Verdict, basis_of_item, digest
from annotator.agreement.voting import by_vote
from annotator.scheme import Annotations, Chapter, Provenance, Quotation, Span

Outcome = Literal["open", "unfinished", "agreed", "majority", "decided", "accepted"]


class Case(Struct, frozen=True):
    """An item, with what has become of it."""

    item: Item
    outcome: Outcome
    following: tuple[Quotation, ...] = ()  # What gold takes from the annotators. They have no ids yet.
    decided: tuple[Quotation, ...] = ()  # What the leads have put there.
    verdicts: dict[str, Verdict] = {}
    imported: bool = False
    reopened: bool = False  # It is decided, but answers have changed or been added since.

    @property
    def gold(self) -> tuple[Quotation, ...] | None:
        """None while nothing of it is settled. No quotations mean that it is not speech."""
        if self.outcome in ("open", "unfinished") and not self.decided:
            return None
        return tuple(sorted((*self.decided, *self.following), key=lambda quotation: quotation.parts))


class Settlement:
    def __init__(
        self,
        text: str,
        sides: Sequence[Side],
        chapters: Sequence[Chapter] = (),
        *,
        gold: Annotations | None = None,
        verdicts: Mapping[str, Verdict] | None = None,
        imported: Imported | None = None,
        accepted: Mapping[str, Accepted] | None = None,
    ) -> None:
        gold, verdicts = gold or Annotations(), verdicts or {}
        territory = self._territory = Territory(verdicts.values(), imported, text)
        self._accepted = accepted or {}
        self._gold_persons = PersonSets(gold.survivors())
        self._verdicts = list(verdicts.items())
        self._decided: list[Quotation] = []
        self.followers: list[Quotation] = []  # Gold's other quotations, as they are stored.
        for quotation in gold.quotations:
            (self._decided if territory.holds(quotation) else self.followers).append(quotation)
        regions = [v.parts for v in verdicts.values()] + [cores([q], text) for q in self._decided]
        self.comparison = Comparison(text, sides, chapters, regions)
        self.cases = _kept_apart([self._case(item) for item in self.comparison.items], text)

    def case_at(self, span: Span) -> Case | None:
        """The case that once had this span. Its edges may have moved since."""
        if span.start in self._by_start:
            return self._by_start[span.start]
        return next((case for case in self.cases if overlap([span], case.item.parts)), None)

    @cached_property
    def _by_start(self) -> dict[int, Case]:
        return {case.item.span.start: case for case in self.cases}

    def stored(self, case: Case) -> list[Quotation]:
        """What gold holds of a case, given that it is up to date."""
        followers = (self._by_parts[q.parts] for q in case.following if q.parts in self._by_parts)
        return [*case.decided, *followers]

    @cached_property
    def _by_parts(self) -> dict[tuple[Span, ...], Quotation]:
        return {quotation.parts: quotation for quotation in self.followers}

    def basis(self, case: Case) -> Basis:
        """What a lead sees of a case. It differs once an annotator or a lead has changed anything there."""
        item = case.item
        answers = basis_of_item(self.comparison, item, item.parts, linked=False)
        keys = [self.comparison.sides[side].key for side in item.heard]
        if not case.verdicts and not case.decided:
            return {key: answers.get(key, "") for key in keys}
        settled = digest([case.decided, [verdict.parts for verdict in case.verdicts.values()]])
        return {key: digest([answers.get(key), settled]) for key in keys} or {"gold": settled}

    def _case(self, item: Item) -> Case:
        count = len(self._verdicts)
        verdicts = dict(self._verdicts[n] for n in item.regions if n < count)
        decided = tuple(self._decided[n - count] for n in item.regions if n >= count)
        # An annotator's quotation may run into the imported chapters, or out of them.
        imported = [part for part in item.parts if self._territory.imported.touch(part)]
        outcome, proposed = ("decided", ()) if len(imported) == len(item.parts) else self._proposal(item)
        if not verdicts and not decided and not imported:
            return Case(item, outcome, proposed)

        text = self.comparison.text
        settled = [*(part for verdict in verdicts.values() for part in verdict.parts), *cores(decided, text)]
        settled += imported
        following = tuple(q for q in proposed if not overlap(cores([q], text), settled))
        settled += cores(following, text)
        is_unsettled = outcome in ("open", "unfinished")
        answered = [answer.given for own in item.answers for answer in own] if is_unsettled else proposed
        if any(map(is_unfinished, decided)):
            outcome = "unfinished"
        elif all(overlap([part], settled) for part in cores(answered, text)):
            is_accepted = verdicts and all(verdict.accepted for verdict in verdicts.values())
            outcome = "accepted" if is_accepted else "decided"
        elif not is_unsettled:
            outcome = "open"  # They join words that the lead has settled to words that are not.
        case = Case(item, outcome, following, decided, verdicts, bool(imported))
        return replace(case, reopened=self._needs_another_look(case))

    def _proposal(self, item: Item) -> tuple[Outcome, tuple[Quotation, ...]]:
        comparison = self.comparison
        keys = [comparison.sides[side].key for side in item.heard]
        accepted = next((self._accepted[key] for key in keys if key in self._accepted), None)
        if item.state != "agreed" and accepted:
            side = item.heard[keys.index(accepted.side)]
            provenance = Provenance("accepted", (accepted.by,), accepted.round)
            return "accepted", as_gold(comparison.quotations_of(item, side), provenance, comparison.text)
        if item.state == "unfinished":
            return "unfinished", ()
        majority = by_vote(comparison, item) if item.state == "agreed" or len(keys) > 2 else None
        if majority is None:
            return "open", ()
        names = tuple(comparison.sides[side].name for side in majority.sides)
        how: Literal["agreed", "majority"] = "agreed" if item.state == "agreed" else "majority"
        return how, as_gold(majority.quotations, Provenance(how, names), comparison.text)

    def _needs_another_look(self, case: Case) -> bool:
        """Whether an answer under a decision has changed, or a newcomer's differs from gold."""
        comparison, item = self.comparison, case.item
        text, keys = comparison.text, {comparison.sides[side].key: side for side in item.heard}
        newcomers = set() if case.verdicts else basis_of_item(comparison, item, item.parts).keys()
        for verdict in case.verdicts.values():
            now = basis_of_item(comparison, item, verdict.parts)
            if any(now.get(key) != then for key, then in verdict.basis.items() if key in keys):
                return True
            newcomers = newcomers | (now.keys() - verdict.basis.keys())
        if not newcomers:
            return False
        gold = [as_answer(mark(quotation, text), self._gold_persons, text) for quotation in case.decided]
        decided = cores(case.decided, text) or item.parts
        return not all(
            alike(gold, [answer for answer in item.answers[keys[key]] if overlap(answer.parts, decided)])
            for key in newcomers
        )


def _kept_apart(cases: list[Case], text: str) -> list[Case]:
    """Neighbours taken from different sides may both claim the punctuation between them."""
    for at in _clashing(cases):
        trimmed = tuple(on_parts(q, cores([q], text), text) for q in cases[at].following)
        cases[at] = replace(cases[at], following=trimmed)
    for at in _clashing(cases):
        cases[at] = replace(cases[at], outcome="open", following=())
    return cases


def _clashing(cases: list[Case]) -> list[int]:
    owners = [(at, q.parts) for at, case in enumerate(cases) for q in (*case.decided, *case.following)]
    groups = (group for group in overlapping([parts for _, parts in owners]) if len(group) > 1)
    return [at for at in {owners[member][0] for group in groups for member in group} if cases[at].following]


def is_unfinished(quotation: Quotation) -> bool:
    """Of gold's: one that a lead has begun in the workspace. A file's gaps are kept as they came."""
    by_lead = quotation.provenance is not None and quotation.provenance.how == "decided"
    return not quotation.confirmed or (by_lead and quotation.speaker is None)


def as_gold(quotations: Sequence[Quotation], provenance: Provenance, text: str) -> tuple[Quotation, ...]:
    """Flags and notes are an annotator's own."""
    plain = (replace(q, confirmed=True, flagged=False, note="", provenance=provenance) for q in quotations)
    return tuple(on_parts(quotation, quotation.parts, text) for quotation in plain)


def on_parts(quotation: Quotation, parts: tuple[Span, ...], text: str) -> Quotation:
    """On parts that may have lost punctuation at their edges, with the linked mentions that lie in them."""
    mentions = {}
    for mention in (mention for mention in quotation.mentions if mention.referents):
        if any(part.contains(mention.span) for part in parts):
            mentions[mention.span] = mention
        elif any(part.contains(span := core(mention.span, text)) for part in parts):
            mentions[span] = replace(mention, span=span)
    return replace(quotation, parts=parts, mentions=tuple(mentions.values()))

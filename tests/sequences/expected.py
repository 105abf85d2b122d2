"""What the docs say must follow from the model: the cases, gold, the counts and the stage.

`persons` says whom each annotator's entry stands for. It is read from the page, and checked by itself.
"""

from collections import Counter
from copy import copy
from dataclasses import dataclass

from tests.sequences.model import Verdict
from tests.sequences.story import CHAPTERS, chapter_of, lines_in, lines_of

GAPS = ("open", "unfinished")


@dataclass
class Case:
    lines: frozenset
    answers: dict  # By side, of those who have answered. They name the side's own entries.
    removed: set  # The sides that say that it is not speech.
    waiting: bool
    state: str = ""  # Among the annotators: agreed, disputed or unfinished.
    outcome: str = ""
    verdicts: tuple = ()
    decided: tuple = ()
    following: tuple = ()

    @property
    def chapter(self):
        return chapter_of(min(self.lines))

    @property
    def chapters(self):
        return set(range(self.chapter, chapter_of(max(self.lines)) + 1))

    def beneath(self, lines):
        found = {side: [q for q in own if q.lines & lines] for side, own in self.answers.items()}
        return {side: own for side, own in found.items() if own or side in self.removed}


def fused(groups):
    result = []
    for group in groups:
        touching = [other for other in result if other & group]
        result = [other for other in result if not other & group] + [frozenset(group).union(*touching)]
    return sorted(result, key=min)


def heard(model, regions=()):
    """The cases, with who has said what of each."""
    decisions, answers = model.decisions, {work: work.answers() for work in model.compared}
    marked = [*decisions.verdicts, *decisions.quotes, *(q for own in answers.values() for q in own)]
    cases = [Case(lines, {}, set(), False) for lines in fused([*regions, *(m.lines for m in marked)])]
    for work, own in answers.items():
        for case in cases:
            here = [quote for quote in own if quote.lines & case.lines]
            nearby = lines_of(other for other in cases if other.chapter == case.chapter)
            if here:
                has_answered = all(quote.confirmed for quote in here)
            elif case.chapter not in work.chapters:
                continue
            elif work.given & case.lines:
                has_answered = True
                case.removed.add(work.side)
            else:  # It was never in their draft, so they have answered once they are through the chapter.
                has_answered = all(quote.confirmed for quote in own if quote.lines & nearby)
            if has_answered:
                case.answers[work.side] = here
            case.waiting |= not has_answered
    return cases


def verdicts_on(model, regions, old, new):
    """The facts once a lead has put `new` quotations for `old` in these lines, and in verdicts they touch."""
    decisions = model.decisions
    quotes = [quote for quote in decisions.quotes if quote not in old] + list(new)
    groups = [
        g for g in fused([*regions, *(v.lines for v in decisions.verdicts)]) if any(g & r for r in regions)
    ]
    facts = {}
    for case in heard(model, groups):
        for lines in (group for group in groups if group & case.lines):
            verdict = Verdict(lines, tuple(q for q in quotes if q.lines & lines), case.beneath(lines))
            facts |= {("line", line): verdict for line in lines}
    return facts


def acceptance(model, persons, work, accepted):
    """The facts once a lead has accepted a layer, or stopped."""
    decisions, within = (
        model.decisions,
        [w.side for w in model.works if set(w.chapters) <= set(work.chapters)],
    )
    stopped = decisions.accepted.keys() & (within if accepted else [work.side])
    facts = {("accepted", side): None for side in stopped}
    facts |= {
        ("line", n): None for n, verdict in decisions.all("line").items() if verdict.accepted in stopped
    }
    if not accepted:
        return facts
    earlier = (v for v in decisions.verdicts if v.accepted and v.lines <= lines_in(work.chapters))
    facts |= {("line", line): None for line in lines_of(earlier)}
    after = copy(model)
    after.decisions = copy(decisions)
    after.decisions.facts = {key: fact for key, fact in decisions.facts.items() if key not in facts}
    for case in cases_of(after, persons):
        if work.side in case.answers and case.state != "agreed" and not case.lines & after.decisions.lines:
            quotes = as_persons(work.side, case.answers[work.side], persons)
            verdict = Verdict(case.lines, quotes, case.beneath(case.lines), work.side)
            facts |= {("line", line): verdict for line in case.lines}
    return facts | {("accepted", work.side): True}


def cases_of(model, persons):
    cases, decisions = heard(model), model.decisions
    for case in cases:
        votes = {side: as_persons(side, own, persons) for side, own in case.answers.items()}
        if case.waiting or len(votes) < 2:
            case.state = "unfinished"
        else:
            case.state = "agreed" if len(set(votes.values())) == 1 else "disputed"
        case.outcome, case.following = _among_annotators(case, votes, decisions.accepted)
        if case.lines & decisions.lines:
            _under_a_decision(case, decisions)
    return cases


def as_persons(side, quotes, persons):
    return tuple(quote.recast(lambda who: persons[f"{side}:{who}"]) for quote in quotes)


def _among_annotators(case, votes, accepted):
    if case.state == "agreed":
        return "agreed", next(iter(votes.values()))
    if side := next((side for side in votes if side in accepted), None):
        return "accepted", votes[side]
    if case.state == "unfinished":
        return "unfinished", ()
    try:
        return "majority", _by_majority(list(votes.values()), len(case.removed))
    except _TieError:
        return "open", ()


class _TieError(Exception):
    pass


def _most(votes):
    ((winner, count),) = Counter(votes).most_common(1)
    if 2 * count <= len(votes):
        raise _TieError
    return winner


def _by_majority(votes, removals):
    shapes = [tuple(quote.parts for quote in own) for own in votes]
    winner = votes[shapes.index(_most(shapes))]
    if not winner and 2 * removals <= len(votes):  # Overlooking speech outvotes nobody.
        raise _TieError

    def voted(quote):
        overlapping = ([rival for rival in own if rival.lines & quote.lines] for own in votes)
        rivals = [own[0] for own in overlapping if own]
        names = ("speaker", "addressees", "type")
        return quote._replace(**{name: _most([getattr(rival, name) for rival in rivals]) for name in names})

    return tuple(map(voted, winner))


def _under_a_decision(case, decisions):
    """The annotators' answers flow only into lines that no lead has settled."""
    case.verdicts = tuple(verdict for verdict in decisions.verdicts if verdict.lines & case.lines)
    case.decided = tuple(quote for quote in decisions.quotes if quote.lines & case.lines)
    is_gap = case.outcome in GAPS
    wanted = lines_of((q for own in case.answers.values() for q in own) if is_gap else case.following)
    case.following = tuple(quote for quote in case.following if not quote.lines & decisions.lines)
    if not all(quote.confirmed for quote in case.decided):
        case.outcome = "unfinished"
    elif wanted <= decisions.lines | lines_of(case.following):
        is_accepted = case.verdicts and all(verdict.accepted for verdict in case.verdicts)
        case.outcome = "accepted" if is_accepted else "decided"
    elif not is_gap:
        case.outcome = "open"


def settled_chapters(model, cases):
    """Those that someone covers, and in which gold lacks nothing that was marked."""
    imported = {chapter_of(line) for line in model.decisions.imported.lines}
    assigned = {chapter for work in model.compared for chapter in work.chapters}
    lacking = {chapter for case in cases if case.outcome in GAPS for chapter in case.chapters}
    silent = assigned - {case.chapter for case in cases} - lacking
    settled = (imported | (assigned - silent)) - lacking
    if not settled:
        return []
    # A chapter without speech waits for its annotators, unless it is all that is left.
    at_work = {chapter for work in model.compared if not work.has_submitted for chapter in work.chapters}
    return sorted(settled | (silent if assigned <= settled | silent else silent - at_work))


def round_chapters(cases, *, unfinished_too):
    compared = {case.chapter for case in cases if case.state != "unfinished"}
    return compared if unfinished_too else compared - {case.chapter for case in cases if case.waiting}


def stage(model, cases, open_people):
    if any(not work.submitted and not work.in_round for work in model.compared):
        is_disputed = open_people or any(case.outcome == "open" for case in cases)
        return "Consensus" if model.rounds and is_disputed else "Annotating"
    is_complete = len(settled_chapters(model, cases)) == len(CHAPTERS) and not open_people
    return "Gold" if is_complete else "Consensus"


def may_see_gold(model, work, cases, open_people):
    """Once nobody on its chapters can change their answers, and no dispute there is open."""
    sharing = [other for other in model.compared if set(other.chapters) & set(work.chapters)]
    outcomes = {case.outcome for case in cases if case.chapter in work.chapters}
    has_gold = outcomes - set(GAPS) or set(work.chapters) & set(settled_chapters(model, cases))
    is_open = open_people or any(c.outcome == "open" and c.chapters & set(work.chapters) for c in cases)
    return bool(has_gold and not is_open and all(each.submitted for each in (work, *sharing)))

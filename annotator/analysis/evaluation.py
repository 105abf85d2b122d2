"""Runs an attribution method on an annotated novel, and scores it as the papers' tables do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from annotator.analysis.replay import OF_MENTIONS, replay, unanswered
from annotator.analysis.scoring import Score, frequent_speakers, match_characters, pair_quotations, score
from annotator.scheme import Annotations, Book
from annotator.suggest import DEFAULT_METHOD, Suggester, weights
from annotator.suggest.layout import with_marked_paragraphs
from annotator.suggest.outline import outline
from annotator.suggest.scene import Scene
from annotator.suggest.speakers import find_method

Tick = Callable[[], object]  # Called once for each quotation that is done.

TRAINED = (DEFAULT_METHOD, "categories", "sieves", "stylometry")  # The last two for finding speech tags.
IN_READING_ORDER = ("sieves", "categories")  # These can be told the earlier speakers.
_NOBODY = "No speaker found"
_CONTEXT = 200


class Error(Struct, frozen=True):
    start: int
    before: str
    words: str
    after: str
    gold: str
    predicted: str
    reason: str


@dataclass
class Evaluation:
    """Those of several novels add up."""

    score: Score = field(default_factory=Score)
    by_reason: Score = field(
        default_factory=Score
    )  # Per sieve, per syntactic category, or per kind of evidence.
    earlier_known: Score = field(default_factory=Score)
    calibration: Score = field(default_factory=Score)  # Accuracy, for each tenth of confidence.
    errors: list[Error] = field(default_factory=list)
    predicted: Annotations | None = None
    seen_in_training: bool = False

    def __add__(self, other: "Evaluation") -> "Evaluation":
        tallies = ("score", "by_reason", "earlier_known", "calibration")
        return Evaluation(*(getattr(self, name) + getattr(other, name) for name in tallies))


def judge(
    text: str, gold: Annotations, predicted: Annotations, reasons: dict[str, str] | None = None
) -> Evaluation:
    predicted = predicted.merged()
    result = Evaluation(score(text, gold, predicted), predicted=predicted)
    matched, frequent = match_characters(gold.characters, predicted.characters), frequent_speakers(gold)
    gold_names, names = ({c.id: c.name for c in side.characters} for side in (gold, predicted))
    for answer, guess in pair_quotations(text, gold.quotations, predicted.quotations):
        speaker = guess.speaker or "" if guess else ""
        right = matched.get(speaker, "") == answer.speaker
        reason = reasons.get(guess.id if guess else "", _NOBODY) if reasons else ""
        if reason:
            result.by_reason.count(reason.partition(":")[0], right)
        if guess and guess.confidence is not None:
            result.calibration.count(f"{min(int(guess.confidence * 10), 9) / 10:.1f}", right)
        if answer.speaker in frequent and answer.type in ("Anaphoric", "Implicit"):
            result.score.count("speaker_frequent_not_explicit", right)
        if not right:
            start, end = answer.span
            pieces = (text[max(0, start - _CONTEXT) : start], text[start:end], text[end : end + _CONTEXT])
            before, words, after = (" ".join(piece.split()) for piece in pieces)
            speakers = gold_names.get(answer.speaker or "", "nobody"), names.get(speaker, "nobody")
            result.errors.append(Error(start, before, words[:300], after, *speakers, reason))
    return result


def evaluate_method(book: Book, method: str, *, raw: bool = False, tick: Tick = lambda: None) -> Evaluation:
    """Given gold's spans and character list or, with `raw`, the text alone."""
    text, gold = book.text, (book.annotations or Annotations()).answers()
    given = outline(text, language=book.language) if raw else unanswered(gold)
    suggestions = []
    for suggestion in Suggester(text, given).suggest(range(len(given.quotations)), method):
        suggestions.append(suggestion)
        tick()
    predicted = replace(given, quotations=tuple(suggestion.quotation for suggestion in suggestions))
    result = judge(
        text, gold, predicted, {s.quotation.id: s.speakers[0].reason for s in suggestions if s.speakers}
    )
    result.seen_in_training = (raw or method in TRAINED) and weights.was_trained_on(text, book.title)
    if method in IN_READING_ORDER and not raw:
        scene = Scene(with_marked_paragraphs(text), gold.characters, gold.quotations)
        for answer, ranking in zip(
            gold.quotations, find_method(method)(scene, range(len(gold.quotations))), strict=True
        ):
            right = bool(ranking) and ranking[0].character == answer.speaker
            result.earlier_known.count(ranking[0].reason.partition(":")[0] if ranking else _NOBODY, right)
            result.score.count("speaker_with_earlier_known", right)
    return result


def evaluate_replay(book: Book, *, tick: Tick = lambda: None) -> Evaluation:
    gold = (book.annotations or Annotations()).answers()
    effort, suggested = Score(), []
    for step in replay(book.text, gold):
        suggested.append(step.suggested)
        of_mentions = sum(len(one.actions) for one in step.corrections if one.attribute in OF_MENTIONS)
        effort.count("actions_per_quotation", len(step.actions))
        effort.count("actions_per_quotation_without_mentions", len(step.actions) - of_mentions)
        effort.count("confirmed_with_one_key", not step.corrections)
        for kind in ("speaker", "addressees", "type", "referring_expression", *OF_MENTIONS):
            spent = sum(len(one.actions) for one in step.corrections if one.attribute == kind)
            effort.count(f"actions_for_{kind.replace(' ', '_')}", spent)
        tick()
    result = judge(book.text, gold, Annotations(gold.characters, tuple(suggested)))
    result.score += effort
    result.seen_in_training = weights.was_trained_on(book.text, book.title)
    return result


def shares(tally: Score) -> dict[str, dict[str, float]]:
    """For each of its groups, the commonest first: how many quotations, what share of all, and the accuracy."""
    groups: Sequence[tuple[str, int]] = tally.totals.most_common()
    total = tally.totals.total()
    return {
        name: {"n": n, "share": round(n / total, 4), "accuracy": round(tally.hits[name] / n, 4)}
        for name, n in groups
    }

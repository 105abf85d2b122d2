"""Scoring a layer or an attribution method against a novel's gold."""

import msgspec
from msgspec import Struct

from annotator.agreement.places import present_span
from annotator.agreement.verdicts import fused
from annotator.analysis.evaluation import TRAINED, Error, Evaluation, evaluate_method, judge, shares
from annotator.models import Job, Novel
from annotator.scheme import Annotations, InputError
from annotator.scheme.coverage import chapter_at
from annotator.services.gold import Work, current_gold
from annotator.services.jobs import Claim, enqueue, task_path
from annotator.services.sources import Source
from annotator.suggest import DEFAULT_METHOD, weights
from annotator.suggest.speakers import find_method

_ERRORS = 200


class Scores(Struct, frozen=True):
    figures: dict[str, float]
    by_reason: dict[str, dict[str, float]]
    errors: list[Error]  # The first of them.
    seen_in_training: bool
    chapters: int = 0  # Those that were scored: both gold and the layer have got to them.


def _gold(novel: Novel) -> Work:
    gold = current_gold(novel)
    if not gold.annotations.quotations:
        raise InputError("This novel has no gold to score against yet.")
    return gold


def _scores(evaluation: Evaluation, chapters: int) -> Scores:
    return Scores(
        evaluation.score.figures(),
        shares(evaluation.by_reason),
        evaluation.errors[:_ERRORS],
        evaluation.seen_in_training,
        chapters,
    )


def score_layer(source: Source) -> Scores:
    """What gold has not settled, and what the layer was not given or has not answered, is no error."""
    novel, gold, work = source.novel, _gold(source.novel), source.read()
    chapters = set(gold.chapters) & set(work.chapters)
    gaps = fused([*gold.gaps, *work.gaps])

    def shared(annotations: Annotations) -> Annotations:
        inside = (q for q in annotations.quotations if chapter_at(novel.chapters, q.span.start) in chapters)
        kept = (q for q in inside if not any(present_span(gaps, part) for part in q.parts))
        return Annotations(annotations.characters, tuple(kept))

    if not (expected := shared(gold.annotations)).quotations:
        raise InputError(f"{source.label} has no answers where gold is settled.")
    evaluation = judge(novel.text, expected, shared(work.annotations))
    evaluation.seen_in_training = _is_quoths(source, work) and weights.was_trained_on(novel.text, novel.title)
    return _scores(evaluation, len(chapters))


def _is_quoths(source: Source, work: Work) -> bool:
    """Whether it holds suggestions of Quoth's own model, rather than another program's."""
    is_imported = bool(source.layer and source.layer.keeps_draft and source.novel.method == DEFAULT_METHOD)
    is_suggested = any(quotation.suggested for quotation in work.annotations.quotations)
    return is_suggested and not is_imported and source.novel.method in TRAINED


def start_scoring(novel: Novel, method: str) -> Job:
    find_method(method)
    _gold(novel)
    return enqueue(novel, score_method, method=method)


def score_method(claim: Claim) -> None:
    novel = claim.job.novel
    work = _gold(novel)
    gold = work.annotations
    done = iter(range(len(gold.quotations)))
    evaluation = evaluate_method(
        novel.as_book(gold),
        claim.job.arguments["method"],
        tick=lambda: claim.report(next(done) / len(gold.quotations)),
    )
    with claim.finishing(msgspec.to_builtins(_scores(evaluation, len(work.chapters)))):
        pass


def latest_scoring(novel: Novel, method: str) -> tuple[Job | None, Scores | None]:
    jobs = novel.jobs.filter(task=task_path(score_method)).reverse()
    job = next((job for job in jobs[:50] if job.arguments["method"] == method), None)
    return job, msgspec.convert(job.result, Scores) if job and job.result else None

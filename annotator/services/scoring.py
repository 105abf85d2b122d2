"""Scoring a layer or an attribution method against a novel's gold."""

import msgspec
from msgspec import Struct

from annotator.analysis.evaluation import Error, Evaluation, evaluate_method, judge, shares
from annotator.models import Job, Novel
from annotator.scheme import Annotations, InputError
from annotator.services.gold import current_gold
from annotator.services.jobs import Claim, enqueue, task_path
from annotator.services.sources import Source
from annotator.suggest.speakers import find_method

_ERRORS = 200


class Scores(Struct, frozen=True):
    figures: dict[str, float]
    by_reason: dict[str, dict[str, float]]
    errors: list[Error]  # The first of them.
    seen_in_training: bool


def _gold(novel: Novel) -> Annotations:
    gold = current_gold(novel).annotations
    if not gold.quotations:
        raise InputError("This novel has no gold to score against yet.")
    return gold


def _scores(evaluation: Evaluation) -> Scores:
    return Scores(
        evaluation.score.figures(),
        shares(evaluation.by_reason),
        evaluation.errors[:_ERRORS],
        evaluation.seen_in_training,
    )


def score_layer(source: Source) -> Scores:
    return _scores(judge(source.novel.text, _gold(source.novel), source.read().annotations))


def start_scoring(novel: Novel, method: str) -> Job:
    find_method(method)
    _gold(novel)
    return enqueue(novel, score_method, method=method)


def score_method(claim: Claim) -> None:
    novel = claim.job.novel
    gold = _gold(novel)
    done = iter(range(len(gold.quotations)))
    evaluation = evaluate_method(
        novel.as_book(gold),
        claim.job.arguments["method"],
        tick=lambda: claim.report(next(done) / len(gold.quotations)),
    )
    with claim.finishing(msgspec.to_builtins(_scores(evaluation))):
        pass


def latest_scoring(novel: Novel, method: str) -> tuple[Job | None, Scores | None]:
    jobs = novel.jobs.filter(task=task_path(score_method)).reverse()
    job = next((job for job in jobs[:50] if job.arguments["method"] == method), None)
    return job, msgspec.convert(job.result, Scores) if job and job.result else None

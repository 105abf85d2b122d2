"""The consensus work that is too slow for a page when a novel is long, as background jobs."""

from collections.abc import Sequence

import msgspec

from annotator.agreement.verdicts import digest
from annotator.models import Job, Layer, Novel, User
from annotator.models.consensus import BlindAnswers
from annotator.services.consensus import measuring, rounds
from annotator.services.consensus.deciding import NewAction, decide
from annotator.services.consensus.following import TooMuchWorkError, current_stamp, update_gold
from annotator.services.jobs import Claim, Task, enqueue, task_path

# What a page does by itself, in characters of text for each layer that is read.
_UPDATE_LIMIT = 6_000_000
_WHOLE_LIMIT = 2_000_000


def is_quick(novels: Sequence[Novel]) -> bool:
    """Whether all their layers can be compared and measured while a page waits."""
    layers = Layer.objects.filter(novel__in=novels, kind=Layer.Kind.ANNOTATOR).select_related("assignment")
    by_id = {novel.pk: novel.chapters for novel in novels}
    ends = ((by_id[each.novel_id], each.assignment) for each in layers)
    work = sum(own[terms.last_chapter].span.end - own[terms.first_chapter].span.start for own, terms in ends)
    return work <= _WHOLE_LIMIT


def catch_up(novel: Novel) -> Job | None:
    """Bring gold up to date, or else start the job that will."""
    try:
        update_gold(novel, limit=_UPDATE_LIMIT)
    except TooMuchWorkError:
        return start_comparing(novel)
    return None


def start_comparing(novel: Novel) -> Job:
    return novel.jobs.unfinished().filter(task=task_path(compare_layers)).first() or _replace(
        novel, compare_layers
    )


def start_once(novels: Sequence[Novel], task: Task, **arguments: object) -> Job:
    """The job that has done or is doing this for the novels as they now are, or else a new one."""
    stored = BlindAnswers.objects.filter(layer__novel__in=novels).count()
    stamp = digest([[current_stamp(novel) for novel in novels], stored])
    arguments |= {"novels": [novel.pk for novel in novels], "stamp": stamp}
    jobs = novels[0].jobs.filter(task=task_path(task)).exclude(state=Job.State.FAILED).defer("result")
    return next((job for job in jobs if job.arguments == arguments), None) or _replace(
        novels[0], task, **arguments
    )


def _replace(novel: Novel, task: Task, **arguments: object) -> Job:
    """Results are kept for the pages that still show them, but not for ever."""
    done = novel.jobs.filter(task=task_path(task), state=Job.State.DONE).reverse()
    Job.objects.filter(pk__in=list(done.values_list("pk", flat=True)[5:])).delete()
    return enqueue(novel, task, **arguments)


def _finish(claim: Claim, result: object = None) -> None:
    # As text, because Postgres would put the keys of a table in another order.
    with claim.finishing(msgspec.json.encode(result).decode()):
        pass


def compare_layers(claim: Claim) -> None:
    update_gold(claim.job.novel, progress=claim.report)
    _finish(claim)


def measure_novel(claim: Claim) -> None:
    blind = claim.job.arguments["blind"]
    _finish(claim, measuring.figures_of(claim.job.novel, blind=blind, progress=claim.report))


def measure_project(claim: Claim) -> None:
    novels = list(Novel.objects.filter(pk__in=claim.job.arguments["novels"]))
    _finish(claim, measuring.project_headline(novels, claim.report))


def write_report(claim: Claim) -> None:
    _finish(claim, rounds.current_report(claim.job.novel))


def accept_layer(claim: Claim) -> None:
    novel, terms = claim.job.novel, claim.job.arguments
    update_gold(novel, progress=lambda done: claim.report(done / 3))
    action = msgspec.json.decode(terms["action"], type=NewAction)
    decide(novel, action, User.objects.get(pk=terms["lead"]))
    update_gold(novel, progress=lambda done: claim.report((1 + done) / 2))
    _finish(claim)


def open_round(claim: Claim) -> None:
    novel, terms = claim.job.novel, claim.job.arguments
    update_gold(novel, progress=lambda done: claim.report(done / 2))
    if not novel.rounds.filter(number=terms["number"]).exists():  # An earlier attempt may have got that far.
        lead = User.objects.get(pk=terms["lead"])
        rounds.open_round(novel, lead, unfinished_too=terms["unfinished_too"], number=terms["number"])
    _finish(claim)

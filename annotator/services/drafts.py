"""Drafting a novel in the background."""

from collections.abc import Iterable
from typing import cast

from django.db import transaction

from annotator.models import Job, Novel
from annotator.services.jobs import Claim, enqueue, task_path
from annotator.services.layers import write_draft
from annotator.suggest import DEFAULT_METHOD, complete
from annotator.suggest.marks import QuotationStyle
from annotator.suggest.outline import outline

OUTLINE_SHARE = 0.25  # Of the progress bar.


@transaction.atomic
def start_draft(novel: Novel) -> Job:
    """Draft the novel, or draft it again, by its language, quotation style and method."""
    stop_drafting(novel)
    return enqueue(novel, draft_novel)


def stop_drafting(novel: Novel) -> None:
    """Call this before setting the draft any other way, or a job under way would overwrite it."""
    novel.jobs.filter(task=task_path(draft_novel)).exclude(state=Job.State.DONE).update(
        state=Job.State.REPLACED
    )


def draft_jobs(novels: Iterable[Novel]) -> dict[int, Job]:
    """The latest drafting job of each novel, by the novel's id."""
    jobs = Job.objects.filter(novel__in=[novel.pk for novel in novels], task=task_path(draft_novel))
    return {job.novel_id: job for job in jobs}


def draft_novel(claim: Claim) -> None:
    """The outline is stored first, so the novel can be assigned while its speakers are worked out."""
    novel = claim.job.novel
    style = cast(QuotationStyle | None, novel.quotation_style or None)
    draft = outline(
        novel.text, characters=novel.given_characters or None, style=style, language=novel.language
    )
    with claim.saving(OUTLINE_SHARE):
        write_draft(novel, draft)
    if novel.language == "en":
        draft = complete(
            novel.text,
            draft,
            method=novel.method,
            progress=lambda done: claim.report(OUTLINE_SHARE + (1 - OUTLINE_SHARE) * done),
        )
    with claim.finishing():
        write_draft(novel, draft, keep=novel.method != DEFAULT_METHOD)

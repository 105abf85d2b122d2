"""Pages whose work is too long to do in a request show a job's progress instead."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.models import Job, Novel
from annotator.services.consensus import tasks
from annotator.services.jobs import Task, task_path
from frontend.pages import SignedInRequest

Result = TypeVar("Result")


def progress_page(request: SignedInRequest, job: Job, label: str, **context: object) -> HttpResponse:
    """It reloads when the job ends."""
    return render(request, "waiting.html", {"job": job, "label": label} | context)


def while_comparing(request: SignedInRequest, novel: Novel) -> HttpResponse | None:
    """Nothing, if gold is up to date or quickly made so."""
    job = tasks.catch_up(novel)
    return progress_page(request, job, "Comparing the annotators’ layers", novel=novel) if job else None


def job_in_address(request: SignedInRequest, novel: Novel, task: Task) -> Job | None:
    wanted = request.GET.get("job", "")[:12]
    return novel.jobs.filter(pk=wanted, task=task_path(task)).first() if wanted.isdecimal() else None


def result_or_progress(
    request: SignedInRequest,
    novels: Sequence[Novel],
    compute: Callable[[], Result],
    task: Task,
    shape: type[Result],
    label: str,
    **arguments: object,
) -> Result | HttpResponse:
    """The job's number stays in the address, so that a page ends its wait even while annotators go on saving."""
    if tasks.is_quick(novels):
        return compute()
    job = job_in_address(request, novels[0], task)
    asked = arguments | {"novels": [novel.pk for novel in novels]}
    if job is None or any(job.arguments.get(name) != value for name, value in asked.items()):
        job = tasks.start_once(novels, task, **arguments)
        if job.state != Job.State.DONE:
            query = request.GET.copy()
            query["job"] = str(job.pk)
            return redirect(f"{request.path}?{query.urlencode()}")
    if job.state != Job.State.DONE:
        return progress_page(request, job, label, project=novels[0].project)
    return msgspec.json.decode(str(job.result), type=shape)

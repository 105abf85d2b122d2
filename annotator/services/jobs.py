"""Background jobs that finish exactly once, whatever dies.

A job is a row. A worker claims it with a conditional update and holds a lease while it works; its
writes commit only while the claim holds. The embedded worker polls the table, and Celery carries
just the id, so both modes run `run_job`.
"""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from annotator.models import Job, Novel, WorkerPulse
from annotator.scheme import InputError

MAX_ATTEMPTS = 3
logger = logging.getLogger(__name__)


class ClaimLostError(Exception):
    """The job was replaced, or another worker has taken it over."""


@dataclass
class Claim:
    """A task's hold on its job."""

    job: Job
    reported_at: float = 0

    @property
    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim, state=Job.State.RUNNING)

    def report(self, progress: float) -> None:
        if time.monotonic() - self.reported_at > 0.25:
            self.reported_at = time.monotonic()
            self._update(progress=progress)

    @contextmanager
    def saving(self, progress: float) -> Iterator[None]:
        """A transaction for part of the result. A later attempt will write that part again."""
        with transaction.atomic():
            self._update(progress=progress)
            yield

    @contextmanager
    def finishing(self, result: object = None) -> Iterator[None]:
        """The transaction that stores the result and ends the job. Every task ends with it."""
        with transaction.atomic():
            self._update(state=Job.State.DONE, progress=1, result=result, error="")
            yield

    def _update(self, **fields: object) -> None:
        if not self.held.update(**fields):
            raise ClaimLostError


Task = Callable[[Claim], None]


def task_path(task: Task) -> str:
    return f"{task.__module__}.{task.__name__}"


def enqueue(novel: Novel, task: Task, **arguments: object) -> Job:
    job = Job.objects.create(novel=novel, task=task_path(task), arguments=arguments)
    _announce(job)
    return job


def retry_job(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    if not failed.update(state=Job.State.WAITING, attempts=0, progress=0, error=""):
        raise InputError("Only a failed job can be tried again.")
    job.refresh_from_db()
    _announce(job)


def _announce(job: Job) -> None:
    if settings.REDIS_URL:
        transaction.on_commit(partial(send_to_celery, job.pk))


def send_to_celery(job_id: int) -> None:
    # Imported here: the embedded mode and most commands never need Celery.
    from annotator.broker import send

    send("quoth.run_job", job_id)


def run_job(job_id: int) -> None:
    """Do the job if it still needs doing. It is safe to call this any number of times, from anywhere."""
    claimable = Job.objects.claimable().filter(pk=job_id)
    claimable.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error="The worker stopped each time that it tried. It may lack memory."
    )
    token = uuid.uuid4()
    lease = Now() + settings.JOB_LEASE
    if not claimable.update(
        state=Job.State.RUNNING, claim=token, attempts=F("attempts") + 1, lease_until=lease
    ):
        return
    job = Job.objects.select_related("novel").get(pk=job_id)
    job.claim = token
    claim = Claim(job)
    started = time.monotonic()
    try:
        with _renewing_lease(claim):
            import_string(job.task)(claim)
        logger.info("Finished %s in %.1f s", job, time.monotonic() - started)
    except ClaimLostError:
        logger.info("Dropped %s: it was replaced or taken over", job)
    except (OperationalError, InterfaceError):
        logger.exception("Lost the database during %s; it runs again when its lease lapses", job)
    except Exception as error:
        logger.exception("Attempt %d of %s failed", job.attempts, job)
        refused = isinstance(error, InputError)
        state = Job.State.FAILED if refused or job.attempts >= MAX_ATTEMPTS else Job.State.WAITING
        claim.held.update(state=state, error=str(error) if refused else repr(error))


@contextmanager
def _renewing_lease(claim: Claim) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.JOB_LEASE.total_seconds() / 3):
            with suppress(Error):
                claim.held.update(lease_until=Now() + settings.JOB_LEASE)
                record_pulse()
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def run_waiting_jobs() -> None:
    while job := Job.objects.claimable().first():
        run_job(job.pk)


def record_pulse() -> None:
    WorkerPulse.objects.update_or_create(pk=1, defaults={"seen_at": Now()})


def worker_is_alive() -> bool:
    return WorkerPulse.objects.filter(seen_at__gt=Now() - 2 * settings.JOB_LEASE).exists()

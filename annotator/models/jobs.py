from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from annotator.models.novels import Novel


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        return self.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])

    def claimable(self) -> Self:
        """Waiting, or running under a lease that has lapsed because its worker died."""
        return self.filter(Q(state=Job.State.WAITING) | Q(state=Job.State.RUNNING, lease_until__lt=Now()))


class Job(models.Model):
    """Background work. This row is the truth: a message in Redis only says that it is worth a look."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        REPLACED = "replaced"

    novel = models.ForeignKey(Novel, models.CASCADE, related_name="jobs")
    task = models.CharField(max_length=200)  # The dotted path of the function that does it.
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    progress = models.FloatField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    claim = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"job {self.pk} ({self.task.rpartition('.')[2]}, novel {self.novel_id})"

    @property
    def is_unfinished(self) -> bool:
        return self.state in (Job.State.WAITING, Job.State.RUNNING)


class WorkerPulse(models.Model):
    """One row: when a worker last showed that it is alive."""

    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.seen_at.isoformat()

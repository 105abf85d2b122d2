"""Rounds, threads and the lead's decisions. Gold itself is worked out from these and the layers."""

from django.db import models

from annotator.models.accounts import User
from annotator.models.novels import Novel


class Round(models.Model):
    novel = models.ForeignKey(Novel, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    opened_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    opened_at = models.DateTimeField(auto_now_add=True)
    chapters = models.JSONField()  # The indexes of those that it covers.
    layers = models.JSONField()  # The ids of those that it compared.
    disputes = models.PositiveIntegerField()  # Those that the lead had not decided.
    report = models.TextField()  # Frozen, as JSON.
    blind = models.TextField()  # As JSON: the observations on items that no earlier round had covered.

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["novel", "number"], name="round_numbers_differ")]

    def __str__(self) -> str:
        return f"Round {self.number}"


class Action(models.Model):
    """One thing that a lead did. It may decide many items, and is undone as a whole."""

    novel = models.ForeignKey(Novel, models.CASCADE, related_name="actions")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    round = models.PositiveIntegerField(null=True)
    label = models.CharField(max_length=200)
    choices = models.TextField()  # As JSON.
    undone = models.BooleanField(default=False)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


class Comment(models.Model):
    novel = models.ForeignKey(Novel, models.CASCADE, related_name="comments")
    start = models.PositiveIntegerField()  # The span of its item when it was written.
    end = models.PositiveIntegerField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Tally(models.Model):
    """A novel's counts, kept so that a dashboard compares only the novels that have changed."""

    novel = models.OneToOneField(Novel, models.CASCADE, primary_key=True, related_name="tally")
    stamp = models.CharField(max_length=64)  # Of the layers and actions that were counted.
    open_disputes = models.PositiveIntegerField()
    unfinished = models.PositiveIntegerField()
    settled = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.open_disputes} open disputes"

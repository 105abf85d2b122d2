"""The log of everything that was changed in a layer. It gives retry safety, undo and history."""

from django.db import models

from annotator.models.accounts import User
from annotator.models.layers import Layer


class Edit(models.Model):
    class Step(models.TextChoices):
        DO = "do"
        UNDO = "undo"
        REDO = "redo"
        FIXED = "fixed"  # Nobody's to undo, such as gold following the annotators.

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="edits")
    uuid = models.UUIDField()  # Made by the client, so that a retry is recognised.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # Or Quoth itself.
    label = models.CharField(max_length=200)
    step = models.CharField(max_length=5, choices=Step, default=Step.DO)
    reverts = models.ForeignKey("self", models.CASCADE, null=True, related_name="reverted_by")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["layer", "uuid"], name="an_edit_applies_once")]

    def __str__(self) -> str:
        return self.label


class LoggedChange(models.Model):
    """One item before and after an edit. An empty value means that the item did not exist."""

    edit = models.ForeignKey(Edit, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=10)
    key = models.CharField(max_length=100, db_index=True)
    version_before = models.CharField(max_length=36, blank=True)
    before = models.TextField(blank=True)
    version_after = models.CharField(max_length=36, blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"

"""What is recorded beside gold and the annotators' layers, and what is kept from comparing them."""

from typing import Self

from django.db import models

from annotator.models.accounts import User
from annotator.models.layers import Layer, StoredItem
from annotator.models.novels import Novel


class GoldRecord(StoredItem):
    """A fact beside gold's characters and quotations, such as a verdict. It is edited and logged like them."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="records", db_index=False)
    key = models.CharField(max_length=100)
    start = models.PositiveIntegerField(null=True)  # Only a verdict has a place in the text.
    end = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "key"], name="record_keys_differ")]
        indexes = [models.Index(fields=["layer", "start", "end"], name="record_order")]


class BlindAnswers(models.Model):
    """Some chapters of a layer, as they stood before its annotator could see another's. They never change."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="blind_answers")
    annotator = models.CharField(max_length=250)
    chapters = models.JSONField()
    finished = models.BooleanField()
    annotations = models.TextField()  # As JSON.
    persons = models.JSONField()  # Whom each of its characters was then taken to be.
    stored_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.annotator}’s blind answers"


class Exposure(models.Model):
    """Someone has been able to see answers in these chapters. It outlasts their assignments."""

    novel = models.ForeignKey(Novel, models.CASCADE, related_name="exposures")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    chapters = models.JSONField()

    def __str__(self) -> str:
        return f"{self.user} has seen answers in {self.novel}"


class Round(models.Model):
    novel = models.ForeignKey(Novel, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    opened_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    opened_at = models.DateTimeField(auto_now_add=True)
    chapters = models.JSONField()  # The indexes of those that it covers.
    layers = models.JSONField()  # The ids of those that it compared.
    disputes = models.PositiveIntegerField()  # Those that the lead had not decided.
    report = models.TextField()  # Frozen, as JSON.
    revealed = models.TextField(
        default=""
    )  # As JSON: who takes part, and the characters that they are shown.

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["novel", "number"], name="round_numbers_differ")]

    def __str__(self) -> str:
        return f"Round {self.number}"


class RoundDispute(models.Model):
    """One dispute, with everyone's answers as a round revealed them. It never changes."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="revealed_disputes")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    entry = models.TextField()  # As JSON: its line in the list.
    answers = models.TextField()  # As JSON.

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return f"{self.round}, {self.start}–{self.end}"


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


# The rest is worked out from the layers and records, and is kept so that only what changes is compared again.


class CaseQuerySet(models.QuerySet["StoredCase"]):
    def gaps(self) -> Self:
        """Those that gold lacks."""
        return self.filter(outcome__in=["open", "unfinished"])


class StoredCase(models.Model):
    """One line of the lead's list of quotations."""

    novel = models.ForeignKey(Novel, models.CASCADE, related_name="cases", db_index=False)
    chapter = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    outcome = models.CharField(max_length=10)
    is_dispute = models.BooleanField()  # Or was one.
    confidence = models.FloatField(null=True)  # The suggester's, in a speaker that everyone merely accepted.
    entry = models.TextField()  # As JSON.

    objects = CaseQuerySet.as_manager()

    class Meta:
        ordering = ["start"]
        indexes = [models.Index(fields=["novel", "start", "end"], name="case_order")]

    def __str__(self) -> str:
        return f"{self.start}–{self.end}: {self.outcome}"


class ChapterTally(models.Model):
    novel = models.ForeignKey(Novel, models.CASCADE, related_name="chapter_tallies", db_index=False)
    chapter = models.PositiveIntegerField()
    stamp = models.CharField(max_length=64, blank=True)  # Of what was compared.
    counts = models.TextField()  # As JSON.

    class Meta:
        ordering = ["chapter"]
        constraints = [models.UniqueConstraint(fields=["novel", "chapter"], name="one_tally_a_chapter")]

    def __str__(self) -> str:
        return f"chapter {self.chapter} of {self.novel}"


class NovelTally(models.Model):
    novel = models.OneToOneField(Novel, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.CharField(max_length=64, blank=True)  # Of the layers when gold last caught up with them.
    # As JSON: the counts, the lead's list of characters, and whom each layer's entries were taken to be.
    summary = models.TextField(default="{}")
    people = models.TextField(default="[]")
    identities = models.TextField(default="{}")

    def __str__(self) -> str:
        return str(self.novel)

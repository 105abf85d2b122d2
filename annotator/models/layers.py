from typing import Self

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse

from annotator.models.accounts import User
from annotator.models.novels import Novel
from annotator.scheme import Character, Quotation, Span


class LayerQuerySet(models.QuerySet["Layer"]):
    def owned_by(self, user: User) -> Self:
        return self.filter(
            owner=user,
            novel__deleted_at=None,
            novel__project__deleted_at=None,
            novel__project__memberships__user=user,
        )

    def visible_to(self, user: User) -> Self:
        """One's own layers and, for a lead, the others. This is what keeps annotators blind."""
        own = Q(owner=user, novel__in=Novel.objects.visible_to(user))
        draft = Q(kind=Layer.Kind.DRAFT, novel__in=Novel.objects.led_by(user))
        reviewed = Q(novel__in=Novel.objects.reviewed_by(user)) & ~Q(kind=Layer.Kind.PRACTICE)
        return self.filter(own | draft | reviewed)

    def opened_by(self, user: User, pk: int) -> "Layer | None":
        """One visible layer. Its owner's every save comes through here, and their query is far simpler."""
        wanted = self.filter(pk=pk).select_related("novel", "assignment").order_by()
        return next(iter(wanted.owned_by(user)), None) or wanted.visible_to(user).first()


class Layer(models.Model):
    """One character list with quotations and mentions. Drafts, annotators' work and gold share this shape."""

    class Kind(models.TextChoices):
        DRAFT = "draft"
        ANNOTATOR = "annotator"  # Always has an assignment.
        PRACTICE = "practice"  # A private copy of the draft, which is never compared.
        GOLD = "gold"

    novel = models.ForeignKey(Novel, models.CASCADE, related_name="layers")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="layers")
    revision = models.PositiveIntegerField(default=0)  # Rises with every change to its contents.
    position = models.PositiveIntegerField(default=0)  # The offset at which its owner resumes.
    # The draft was imported, or made by a method that the lead chose, so live suggestions only fill its gaps.
    keeps_draft = models.BooleanField(default=False)
    changed_at = models.DateTimeField(auto_now_add=True)

    objects = LayerQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["novel", "kind"],
                condition=Q(kind__in=["draft", "gold"]),
                name="one_draft_and_one_gold",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workspace", args=[self.pk])


class Assignment(models.Model):
    """The terms on which a layer is annotated. Its annotator is the layer's owner."""

    layer = models.OneToOneField(Layer, models.CASCADE, related_name="assignment")
    first_chapter = models.PositiveIntegerField()  # Indexes into the novel's chapters, both included.
    last_chapter = models.PositiveIntegerField()
    unaided_chapters = models.JSONField(default=list)  # Where no attributes are suggested.
    submitted_at = models.DateTimeField(null=True)
    blind = models.BooleanField(default=True)  # Until its present annotator first submits it.
    in_round = models.BooleanField(default=False)  # It was submitted, and a round has given it back.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.layer)

    @property
    def span(self) -> Span:
        chapters = self.layer.novel.chapters
        return Span(chapters[self.first_chapter].span.start, chapters[self.last_chapter].span.end)


class Coverage(models.Model):
    """One chapter that an annotator's layer covers."""

    layer = models.ForeignKey(Layer, models.CASCADE, related_name="coverage", db_index=False)
    chapter = models.PositiveIntegerField()
    given = models.TextField(blank=True)  # As JSON, the draft's spans. Work done elsewhere has none.
    unaided = models.BooleanField(default=False)  # Nothing but those spans was suggested there.
    revision = models.PositiveIntegerField(default=0)  # Rises with every edit there.
    blind = models.BooleanField(default=True)  # Answers given there from now on count as blind.

    class Meta:
        ordering = ["chapter"]
        constraints = [models.UniqueConstraint(fields=["layer", "chapter"], name="covered_once")]

    def __str__(self) -> str:
        return f"chapter {self.chapter} of layer {self.layer_id}"


class StoredItem(models.Model):
    key = models.CharField(max_length=64)  # The item's id within its layer.
    version = models.CharField(max_length=36, blank=True)  # The id of the edit that last wrote it.
    value = models.TextField()  # The scheme's struct, as JSON.

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.key


class StoredCharacter(StoredItem):
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="characters", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "key"], name="character_keys_differ")]

    @classmethod
    def of(cls, layer: Layer, character: Character, version: str = "") -> Self:
        value = msgspec.json.encode(character).decode()
        return cls(layer_id=layer.pk, key=character.id, version=version, value=value)


class StoredQuotation(StoredItem):
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="quotations", db_index=False)
    # Copies from the value, for range queries and counts.
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    status = models.CharField(max_length=10)
    flagged = models.BooleanField()
    speaker = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["layer", "key"], name="quotation_keys_differ")]
        indexes = [
            models.Index(fields=["layer", "start", "end", "status", "flagged"], name="quotation_order")
        ]

    @classmethod
    def of(cls, layer: Layer, quotation: Quotation, version: str = "") -> Self:
        return cls(
            layer_id=layer.pk,
            key=quotation.id,
            version=version,
            value=msgspec.json.encode(quotation).decode(),
            start=quotation.span.start,
            end=quotation.span.end,
            status=quotation.status,
            flagged=quotation.flagged,
            speaker=quotation.speaker or "",
        )

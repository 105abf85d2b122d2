from collections.abc import Iterable
from functools import lru_cache
from typing import Self

import msgspec
from django.db import models
from django.urls import reverse

from annotator.models.accounts import User
from annotator.models.projects import Project, Role
from annotator.scheme import Annotations, Book, Chapter, Character


class Text(models.Model):
    """A novel's words. They never change, and the key is their hash, so a process may keep them."""

    checksum = models.CharField(max_length=64, primary_key=True)
    content = models.TextField()

    def __str__(self) -> str:
        return self.checksum


@lru_cache(maxsize=32)
def _content(checksum: str) -> str:
    return Text.objects.get(pk=checksum).content


@lru_cache(maxsize=128)
def _chapters(stored: str) -> tuple[Chapter, ...]:
    return msgspec.json.decode(stored, type=tuple[Chapter, ...])


class NovelQuerySet(models.QuerySet["Novel"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(deleted_at=None, project__in=Project.objects.visible_to(user))

    def led_by(self, user: User) -> Self:
        return self.filter(deleted_at=None, project__in=Project.objects.led_by(user))

    def reviewed_by(self, user: User) -> Self:
        """Those whose answers and gold `user` may see. A lead who annotates is blind until they submit."""
        return self.filter(deleted_at=None, project__deleted_at=None).reviewable_by(user)

    def reviewable_by(self, user: User) -> Self:
        """The same with deleted novels, which a lead may restore."""
        blind = Novel.objects.filter(layers__owner=user, layers__assignment__blind=True)
        leads = self.filter(project__memberships__user=user, project__memberships__role=Role.LEAD)
        return leads.exclude(pk__in=blind.values("pk"))


class Novel(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="novels")
    slug = models.SlugField(max_length=100, unique=True)
    title = models.CharField(max_length=300)
    author = models.CharField(max_length=300, blank=True)
    language = models.CharField(max_length=35, default="en")
    metadata = models.JSONField(default=dict, blank=True)  # Further columns of PDNC's index files.
    stored_text = models.ForeignKey(Text, models.PROTECT, related_name="+")
    length = models.PositiveIntegerField()
    stored_chapters = models.TextField()
    stored_characters = models.TextField(default="[]")
    quotation_style = models.CharField(max_length=30, blank=True)  # Empty means detect it.
    method = models.CharField(max_length=30, default="default")  # How speakers are suggested.
    import_report = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = NovelQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("novel", args=[self.pk])

    @property
    def text(self) -> str:
        return _content(self.stored_text_id)

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return _chapters(self.stored_chapters)

    @chapters.setter
    def chapters(self, chapters: Iterable[Chapter]) -> None:
        self.stored_chapters = msgspec.json.encode(tuple(chapters)).decode()

    def as_book(self, annotations: Annotations | None = None) -> Book:
        metadata = dict(sorted(self.metadata.items()))  # The two databases order keys differently.
        return Book(self.text, self.title, self.author, self.language, self.chapters, metadata, annotations)

    @property
    def given_characters(self) -> tuple[Character, ...]:
        """A list that the lead supplied. Every draft uses it instead of finding its own."""
        return msgspec.json.decode(self.stored_characters, type=tuple[Character, ...])

    @given_characters.setter
    def given_characters(self, characters: Iterable[Character]) -> None:
        self.stored_characters = msgspec.json.encode(tuple(characters)).decode()

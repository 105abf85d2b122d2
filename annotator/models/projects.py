from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotator.models.accounts import User

GUIDELINES_LIMIT = 200_000  # Characters.


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    LEAD = "lead"


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(deleted_at=None, memberships__user=user)

    def led_by(self, user: User) -> Self:
        return self.filter(deleted_at=None, memberships__user=user, memberships__role=Role.LEAD)

    def deleted_and_led_by(self, user: User) -> Self:
        return self.filter(deleted_at__isnull=False, memberships__user=user, memberships__role=Role.LEAD)


class Project(models.Model):
    name = models.CharField(max_length=200)
    guidelines = models.TextField(blank=True)  # Markdown. Empty means Quoth's default guidelines.
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def is_led_by(self, user: User) -> bool:
        return self.memberships.filter(user=user, role=Role.LEAD).exists()


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        return self.filter(used_at=None, expires_at__gt=timezone.now(), project__deleted_at=None)


class Invitation(models.Model):
    """A link that lets one person in. Without a project, it creates the installation's first lead."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    label = models.CharField(max_length=100, blank=True)  # Whom the lead meant it for.
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label or f"Invitation {self.pk}"

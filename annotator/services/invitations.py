"""The only way to an account or into a project: a link that works once."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotator.models import Invitation, Membership, Project, Role, User
from annotator.models.accounts import digest
from annotator.scheme import InputError

LIFETIME = timedelta(days=14)


def invite(
    project: Project | None, role: Role, *, by: User | None, label: str = ""
) -> tuple[Invitation, str]:
    """The invitation and its link's path. Only a hash is stored, so the link cannot be shown again."""
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        label=label,
        digest=digest(token),
        created_by=by,
        expires_at=timezone.now() + LIFETIME,
    )
    return invitation, reverse("join", args=[token])


def first_lead_notice(address: str) -> str:
    """What to print on starting: while there is no account, the link that creates the first."""
    if User.objects.exists():
        return ""
    _, path = invite(None, Role.LEAD, by=None)
    return f"\nCreate the first lead's account with this one-time link:\n\n  {address}{path}\n"


def find_invitation(token: str) -> Invitation | None:
    return Invitation.objects.usable().filter(digest=digest(token)).select_related("project").first()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Use up the invitation and admit `user`, who may be a new account that is not yet saved."""
    # Every link for a first lead is used up together, in one statement, so that only one can win.
    spent = (
        Invitation.objects.filter(pk=invitation.pk)
        if invitation.project
        else Invitation.objects.filter(project=None)
    )
    now = timezone.now()
    if not spent.filter(used_at=None, expires_at__gt=now).update(used_at=now):
        raise InputError("This invitation has expired or has been used. Ask for a new one.")
    if invitation.project is None:
        user.is_superuser = True
    user.save()
    projects = [invitation.project] if invitation.project else Project.objects.filter(memberships=None)
    for project in projects:
        Membership.objects.get_or_create(project=project, user=user, defaults={"role": invitation.role})

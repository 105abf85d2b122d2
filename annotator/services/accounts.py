"""API tokens, and resetting passwords without a mail server."""

import secrets
from collections.abc import Mapping

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from annotator.models import ApiToken, Membership, Project, User
from annotator.models.accounts import digest
from annotator.scheme import InputError


def create_token(user: User, name: str) -> str:
    secret = f"quoth_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def user_of_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(secret), is_active=True).first()


class ResetTokens(PasswordResetTokenGenerator):
    """A link dies when the account's projects change, so that its holder can never reach a further one."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        memberships = list(Membership.objects.filter(user=user.pk).values_list("pk", "role"))
        return f"{super()._make_hash_value(user, timestamp)}{memberships}"


def reset_path(user: User) -> str:
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[uid, ResetTokens().make_token(user)])


def reset_path_for_member(membership: Membership, *, by: User) -> str:
    """A reset link from a lead, unless the account reaches anything that the lead does not."""
    user = membership.user
    elsewhere = user.memberships.exclude(project__in=Project.objects.led_by(by))
    if user.is_superuser or elsewhere.exists():
        raise InputError(
            f"{user}'s account reaches beyond the projects that you lead, so you cannot reset its password. "
            "Whoever runs the server can, with the command: quoth reset_password USERNAME"
        )
    return reset_path(user)


def throttled_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Sign-in ignores case, so the count of failures must too."""
    return ((credentials or {}).get("username") or request.POST.get("username", "")).strip().upper()

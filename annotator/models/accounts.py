import hashlib
from typing import ClassVar

from django.contrib.auth import models as auth
from django.db import models


def digest(secret: str) -> str:
    """How a token is stored. Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(auth.AbstractUser):
    """An account. `is_superuser` marks the first lead, who also leads what the commands import."""

    objects: ClassVar[UserManager] = UserManager()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

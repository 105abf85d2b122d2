from typing import cast

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotator.models import User
from annotator.services.accounts import user_of_token


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_of_token(key):
            return user, None
        raise AuthenticationFailed("This token is unknown or has been revoked.")


def caller(request: Request) -> User:
    """Every API view requires an account, so the user is never anonymous."""
    return cast(User, request.user)

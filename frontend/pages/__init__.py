"""The server-rendered pages, one module for each area. Each needs an account unless it says otherwise."""

from django.http import HttpRequest

from annotator.models import User


class SignedInRequest(HttpRequest):
    user: User

"""The server-rendered pages, one module for each area. Each needs an account unless it says otherwise."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, QueryDict

from annotator.models import User
from annotator.scheme import InputError
from annotator.services.workspace.edits import StaleEditError


class SignedInRequest(HttpRequest):
    user: User


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


@contextmanager
def showing_refusals(request: HttpRequest) -> Iterator[None]:
    """If a service refuses, skip the rest of the block and give its reason on the next page."""
    try:
        yield
    except (InputError, StaleEditError) as refusal:
        messages.error(request, str(refusal))

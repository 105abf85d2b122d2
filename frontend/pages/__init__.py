"""The server-rendered pages, one module for each area. Each needs an account unless it says otherwise."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
import mimetypes
from django.utils.http import content_disposition_header
from django.http import HttpResponse, HttpRequest, QueryDict

from annotator.models import User
from annotator.scheme import InputError


class SignedInRequest(HttpRequest):
    user: User


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


def download(name: str, data: bytes) -> HttpResponse:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return HttpResponse(data, content_type=kind, headers=headers)


@contextmanager
def showing_refusals(request: HttpRequest) -> Iterator[None]:
    """If a service refuses, skip the rest of the block and give its reason on the next page."""
    try:
        yield
    except InputError as refusal:
        messages.error(request, str(refusal))

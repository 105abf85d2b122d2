from typing import Any

from django.http import Http404
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.scheme import InputError
from annotator.services.workspace.edits import StaleEditError


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """A service's refusal becomes a 400 with its message as `detail`, and a stale change a 409."""
    if isinstance(error, StaleEditError):
        return Response(error.conflict, status=409)
    if isinstance(error, Http404):
        error = NotFound("This does not exist, or you may no longer see it.")
    return exception_handler(ParseError(str(error)) if isinstance(error, InputError) else error, context)

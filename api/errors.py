from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.scheme import InputError


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """A service's refusal becomes a 400 with its message as `detail`."""
    return exception_handler(ParseError(str(error)) if isinstance(error, InputError) else error, context)

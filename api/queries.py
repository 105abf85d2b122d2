"""Reading the parameters of a request's URL."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

MAX_OFFSET = 2**31 - 1


def query(request: Request, shape: type[serializers.Serializer[None]]) -> dict[str, Any]:
    parameters = shape(data=request.query_params)
    parameters.is_valid(raise_exception=True)
    return dict(parameters.validated_data)

"""Lets the scheme's msgspec structs be request bodies and responses."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from rest_framework.exceptions import ParseError
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

Body = TypeVar("Body")
_ENCODER = msgspec.json.Encoder(enc_hook=str)  # DRF's messages are lazy or subclassed strings.


class StructRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else _ENCODER.encode(data)


def read_body(request: Request, shape: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.body, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ParseError(str(error)) from error

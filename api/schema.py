"""The OpenAPI document, and what drf-spectacular must be taught to write it."""

from typing import Any

import msgspec
from django.urls import path
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction
from drf_spectacular.views import SpectacularAPIView

from api.authentication import TokenAuthentication


class StructSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = msgspec.Struct
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        _, schemas = msgspec.json.schema_components([self.target], ref_template="#/components/schemas/{name}")
        for name, schema in schemas.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, object=name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return dict(schemas[self.target.__name__])

    def get_identity(self, auto_schema: AutoSchema, direction: Direction) -> Any:
        return self.target.__name__


class TokenSchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


urlpatterns = [path("schema/", SpectacularAPIView.as_view(), name="api-schema")]

"""What the API's views of stored rows share."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.urls import URLPattern, URLResolver
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import GenericViewSet

from annotator.models import User
from api.authentication import caller

Row = TypeVar("Row", bound=Model)


class Resource(GenericViewSet[Row]):
    """`get_queryset` is the access rule: a row outside it is not found. `queryset` only names the model."""

    http_method_names = ["get", "post", "patch", "delete"]
    lookup_value_converter = "int"

    @property
    def user(self) -> User:
        return caller(self.request)

    def validated(self, shape: type[BaseSerializer[Any]], **context: object) -> dict[str, Any]:
        serializer = shape(data=self.request.data, context=context)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def page_of(self, rows: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


def routes(**resources: type[Resource[Any]]) -> list[URLPattern | URLResolver]:
    router = SimpleRouter(use_regex_path=False)
    for prefix, resource in resources.items():
        router.register(prefix, resource, basename=f"api-{prefix}")
    return list(router.urls)

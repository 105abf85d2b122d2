"""Pages for machines and programmers: the health check and the API's documentation."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView

from annotator.services.health import check_health


@login_not_required
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    parts = check_health()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


urlpatterns = [
    path("health/", health, name="health"),
    path("api/docs/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
]

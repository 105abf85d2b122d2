import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotator.models import Layer
from annotator.services.workspace.reading import open_layer
from frontend.pages import SignedInRequest
from frontend.pages.waiting import while_comparing


@never_cache  # The page holds a chapter's answers, which the Back button must not bring back stale.
@ensure_csrf_cookie
def workspace(request: SignedInRequest, pk: int) -> HttpResponse:
    layer = Layer.objects.opened_by(request.user, pk)
    if layer is None:
        raise Http404
    if layer.kind == Layer.Kind.GOLD and (waiting := while_comparing(request, layer.novel)):
        return waiting
    at = request.GET.get("at", "")[:12]
    opening = open_layer(layer, request.user, int(at) if at.isdecimal() else None)
    context = {"novel": layer.novel, "opening": msgspec.to_builtins(opening)}
    return render(request, "workspace/workspace.html", context)


urlpatterns = [path("layers/<int:pk>/", workspace, name="workspace")]

"""Charts and a concordance, and scores against gold."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode

from annotator.models import Novel, Project
from annotator.services import scoring
from annotator.services.sources import GOLD, choices, choose_one, sources_of
from annotator.suggest import METHODS
from frontend.pages import SignedInRequest, showing_refusals


def novel_insights(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = get_object_or_404(Novel.objects.visible_to(request.user), pk=pk)
    layers = choices(sources_of([novel], request.user), whole_project=False)
    opening = {"kind": "novels", "id": pk, "layers": list(layers.items())}
    return render(
        request, "insights/insights.html", {"novel": novel, "opening": opening, "scores": GOLD in layers}
    )


def project_insights(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.visible_to(request.user), pk=pk)
    layers = choices(sources_of(project.novels.filter(deleted_at=None), request.user), whole_project=True)
    opening = {"kind": "projects", "id": pk, "layers": list(layers.items())}
    return render(request, "insights/insights.html", {"project": project, "opening": opening})


def scores(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = get_object_or_404(Novel.objects.reviewed_by(request.user), pk=pk)
    sources = [source for source in sources_of([novel], request.user) if source.key != GOLD]
    layers = choices(sources, whole_project=False)
    layer, method = request.GET.get("layer", ""), request.POST.get("method") or request.GET.get("method", "")
    context = {"novel": novel, "layers": layers.items(), "methods": METHODS.items()}
    with showing_refusals(request):
        if request.method == "POST":
            scoring.start_scoring(novel, method)
            return redirect(f"{reverse('scoring', args=[pk])}?{urlencode({'method': method})}")
        if layer:
            source = choose_one(sources, layer)
            context |= {"subject": source.label, "scores": scoring.score_layer(source)}
        elif method in METHODS:
            job, found = scoring.latest_scoring(novel, method)
            context |= {"subject": f"The method “{method}”", "job": job, "scores": found}
    return render(request, "insights/scores.html", context)


urlpatterns = [
    path("novels/<int:pk>/insights/", novel_insights, name="insights"),
    path("novels/<int:pk>/scores/", scores, name="scoring"),
    path("projects/<int:pk>/insights/", project_insights, name="project-insights"),
]

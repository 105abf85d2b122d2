"""Statistics, the concordance, and scores against gold."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.analysis.concordance import Search
from annotator.downloads import download
from annotator.models import Novel, Project
from annotator.scheme import InputError
from annotator.services import insights, scoring
from annotator.services.sources import Source, choose_one, sources_of
from annotator.suggest import METHODS
from api.authentication import caller
from api.queries import MAX_OFFSET, query
from api.serializers import JobSerializer


class LayerQuery(serializers.Serializer[None]):
    layer = serializers.CharField(required=False, help_text="gold, draft, a username or a layer's id.")


class SearchQuery(LayerQuery):
    speaker = serializers.CharField(required=False, help_text="A name or an alias.")
    addressee = serializers.CharField(required=False)
    mention = serializers.CharField(required=False)
    words = serializers.CharField(required=False)
    type = serializers.CharField(required=False)
    chapter = serializers.IntegerField(required=False, min_value=0, help_text="Counted from 0.")
    skip = serializers.IntegerField(default=0, min_value=0, max_value=MAX_OFFSET)


class TableQuery(SearchQuery):
    name = serializers.ChoiceField(insights.FILES)


class MethodQuery(serializers.Serializer[None]):
    method = serializers.ChoiceField(list(METHODS))


class ScoresQuery(LayerQuery):
    method = serializers.ChoiceField(list(METHODS), required=False, help_text="Its latest finished run.")


@extend_schema(tags=["insights"])
class SourcesView(APIView):
    whole_project = False

    def read(self, shape: type[LayerQuery]) -> tuple[list[Source], dict[str, Any]]:
        user, pk = caller(self.request), self.kwargs["pk"]
        if self.whole_project:
            novels = list(
                get_object_or_404(Project.objects.visible_to(user), pk=pk).novels.filter(deleted_at=None)
            )
        else:
            novels = [get_object_or_404(Novel.objects.visible_to(user), pk=pk)]
        parameters = query(self.request, shape)
        return insights.chosen_sources(novels, user, parameters.pop("layer", "")), parameters


class InsightsView(SourcesView):
    @extend_schema(parameters=[LayerQuery], responses=insights.Insights)
    def get(self, request: Request, pk: int) -> Response:
        """Each novel's counts and, for a single one, who speaks how much, where and to whom."""
        return Response(insights.insights(self.read(LayerQuery)[0]))


class ConcordanceView(SourcesView):
    @extend_schema(parameters=[SearchQuery], responses=insights.Hits)
    def get(self, request: Request, pk: int) -> Response:
        """Quotations by speaker, addressee, mention and words, a hundred at a time."""
        sources, search = self.read(SearchQuery)
        skip = search.pop("skip")
        return Response(insights.find(sources, Search(**search), skip))


class TableView(SourcesView):
    @extend_schema(parameters=[TableQuery], responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """One of those as a file."""
        sources, search = self.read(TableQuery)
        name, _ = search.pop("name"), search.pop("skip")
        return download(name, insights.table_file(sources, name, Search(**search)))


@extend_schema(tags=["insights"])
class ScoresView(APIView):
    def novel(self) -> Novel:
        return get_object_or_404(Novel.objects.reviewed_by(caller(self.request)), pk=self.kwargs["pk"])

    @extend_schema(parameters=[ScoresQuery], responses=scoring.Scores)
    def get(self, request: Request, pk: int) -> Response:
        """A layer's scores against gold, or a method's."""
        novel, asked = self.novel(), query(request, ScoresQuery)
        if "layer" in asked:
            return Response(
                scoring.score_layer(choose_one(sources_of([novel], caller(request)), asked["layer"]))
            )
        if "method" not in asked:
            raise InputError("Name a layer or a method.")
        if scores := scoring.latest_scoring(novel, asked["method"])[1]:
            return Response(scores)
        raise Http404

    @extend_schema(parameters=[MethodQuery], request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Run a method on gold's spans and characters, in the background."""
        return Response(
            JobSerializer(scoring.start_scoring(self.novel(), **query(request, MethodQuery))).data, 202
        )


_VIEWS = {"insights": InsightsView, "concordance": ConcordanceView, "table": TableView}

urlpatterns = [
    *(
        path(
            f"{kind}s/<int:pk>/{name}/",
            view.as_view(whole_project=kind == "project"),
            name=f"api-{kind}-{name}",
        )
        for kind in ("novel", "project")
        for name, view in _VIEWS.items()
    ),
    path("novels/<int:pk>/scores/", ScoresView.as_view(), name="api-scores"),
]

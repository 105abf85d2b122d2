"""One layer, as the workspace reads and edits it."""

from typing import Annotated, get_args

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.models import Layer
from annotator.scheme import InputError
from annotator.services.assignments import submit_assignment
from annotator.services.consensus.following import update_gold
from annotator.services.projects import guidelines_html
from annotator.services.saving import save_edit
from annotator.services.workspace import edits, finding, history, reading, suggestions
from annotator.services.workspace.rows import character_rows
from api.authentication import caller
from api.queries import MAX_OFFSET, query
from api.structs import read_body


class LayerPosition(Struct):
    at: Annotated[int, Meta(ge=0, le=MAX_OFFSET)]


class GuidelinesPage(Struct):
    html: str


class AtQuery(serializers.Serializer[None]):
    at = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET, required=False, help_text="An offset.")


class PagedQuery(serializers.Serializer[None]):
    skip = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET, default=0)


class SearchQuery(PagedQuery):
    query = serializers.CharField(max_length=200)


class QuotationsQuery(PagedQuery):
    show = serializers.ChoiceField(get_args(finding.Show), default="all")
    who = serializers.CharField(max_length=64, required=False, help_text="A character's id.")
    role = serializers.ChoiceField(get_args(finding.Role), default="any")


class KeyQuery(serializers.Serializer[None]):
    key = serializers.CharField(max_length=64, trim_whitespace=False)


class NameQuery(serializers.Serializer[None]):
    name = serializers.CharField(max_length=200)


@extend_schema(tags=["layers"])
class LayerView(APIView):
    def layer(self) -> Layer:
        if layer := Layer.objects.opened_by(caller(self.request), self.kwargs["pk"]):
            if layer.kind == Layer.Kind.GOLD:
                update_gold(layer.novel)
            return layer
        raise Http404

    def own_layer(self) -> Layer:
        return self.check_owner(self.layer())

    def check_owner(self, layer: Layer) -> Layer:
        if layer.owner_id != caller(self.request).pk:
            raise PermissionDenied("Only its annotator can change this layer.")
        return layer


class OpeningView(LayerView):
    @extend_schema(parameters=[AtQuery], responses=reading.Opening)
    def get(self, request: Request, pk: int) -> Response:
        """The layer's chapters and characters, and the chapter at `at` or where its annotator stopped."""
        return Response(reading.open_layer(self.layer(), caller(request), **query(request, AtQuery)))


class ChapterView(LayerView):
    @extend_schema(responses=reading.ChapterView)
    def get(self, request: Request, pk: int, index: int) -> Response:
        """A chapter's text, paragraphs and quotations. Chapters count from 0."""
        layer = self.layer()
        if index >= len(layer.novel.chapters):
            raise Http404
        return Response(reading.read_chapter(layer, index))


class CharactersView(LayerView):
    @extend_schema(responses=reading.CharacterList)
    def get(self, request: Request, pk: int) -> Response:
        """The character list, absorbed entries included."""
        return Response(reading.CharacterList(character_rows(self.layer().characters.all())))


class OverviewView(LayerView):
    @extend_schema(responses=reading.Overview)
    def get(self, request: Request, pk: int) -> Response:
        """Progress by chapter, and how many quotations each character speaks."""
        return Response(reading.overview(self.layer()))


class EditsView(LayerView):
    @extend_schema(request=edits.NewEdit, responses={204: None, 409: edits.EditConflict})
    def post(self, request: Request, pk: int) -> Response:
        """Apply an edit. Sending it again changes nothing. 409 if an item is no longer at its `base`."""
        layer = self.layer()
        if layer.kind != Layer.Kind.GOLD:  # Whoever can open gold is a lead, and may edit it.
            self.check_owner(layer)
        save_edit(layer, read_body(request, edits.NewEdit), by=caller(request))
        return Response(status=204)


class UndoStacksView(LayerView):
    @extend_schema(responses=history.UndoStacks)
    def get(self, request: Request, pk: int) -> Response:
        """The latest edits that can be undone and redone."""
        return Response(history.undo_stacks(self.layer(), caller(request)))


class HistoryView(LayerView):
    @extend_schema(parameters=[KeyQuery], responses=history.QuotationHistory)
    def get(self, request: Request, pk: int) -> Response:
        """Every edit to the quotation whose id is `key`."""
        return Response(history.quotation_history(self.layer(), **query(request, KeyQuery)))


class SuggestionsView(LayerView):
    @extend_schema(parameters=[AtQuery], responses=suggestions.LiveSuggestions)
    def get(self, request: Request, pk: int) -> Response:
        """Suggestions for the next few quotations from `at`, given this layer's answers."""
        return Response(suggestions.suggest_ahead(self.layer(), query(request, AtQuery).get("at", 0)))


class SearchView(LayerView):
    @extend_schema(parameters=[SearchQuery], responses=finding.Excerpts)
    def get(self, request: Request, pk: int) -> Response:
        """Search the novel's text."""
        return Response(finding.search_text(self.layer().novel.text, **query(request, SearchQuery)))


class ExcerptsView(LayerView):
    @extend_schema(parameters=[QuotationsQuery], responses=finding.Excerpts)
    def get(self, request: Request, pk: int) -> Response:
        """Quotations with their opening words, by status and by character."""
        return Response(finding.list_quotations(self.layer(), **query(request, QuotationsQuery)))


class UsesView(LayerView):
    @extend_schema(parameters=[KeyQuery], responses=finding.QuotationRows)
    def get(self, request: Request, pk: int) -> Response:
        """Every quotation that names the character whose id is `key`."""
        return Response(finding.character_uses(self.layer(), query(request, KeyQuery)["key"]))


class OccurrencesView(LayerView):
    @extend_schema(parameters=[NameQuery], responses=finding.NameOccurrences)
    def get(self, request: Request, pk: int) -> Response:
        """Where a name stands in quotations and their referring expressions."""
        return Response(finding.name_occurrences(self.layer(), **query(request, NameQuery)))


class GuidelinesView(LayerView):
    @extend_schema(responses=GuidelinesPage)
    def get(self, request: Request, pk: int) -> Response:
        """The guidelines of the layer's project."""
        return Response(GuidelinesPage(guidelines_html(self.layer().novel.project)))


class PositionView(LayerView):
    @extend_schema(request=LayerPosition, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Remember where to resume."""
        reading.remember_position(self.own_layer(), read_body(request, LayerPosition).at)
        return Response(status=204)


class SubmissionView(LayerView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Submit the layer's assignment. It is read-only until a lead reopens it."""
        assignment = reading.assignment_of(self.own_layer())
        if assignment is None:
            raise InputError("A practice copy is not submitted.")
        submit_assignment(assignment)
        return Response(status=204)


urlpatterns = [
    path("layers/<int:pk>/", OpeningView.as_view(), name="api-layer"),
    path("layers/<int:pk>/chapters/<int:index>/", ChapterView.as_view(), name="api-layer-chapter"),
    path("layers/<int:pk>/characters/", CharactersView.as_view(), name="api-layer-characters"),
    path("layers/<int:pk>/overview/", OverviewView.as_view(), name="api-layer-overview"),
    path("layers/<int:pk>/edits/", EditsView.as_view(), name="api-layer-edits"),
    path("layers/<int:pk>/undo-stacks/", UndoStacksView.as_view(), name="api-layer-undo-stacks"),
    path("layers/<int:pk>/history/", HistoryView.as_view(), name="api-layer-history"),
    path("layers/<int:pk>/suggestions/", SuggestionsView.as_view(), name="api-layer-suggestions"),
    path("layers/<int:pk>/search/", SearchView.as_view(), name="api-layer-search"),
    path("layers/<int:pk>/excerpts/", ExcerptsView.as_view(), name="api-layer-excerpts"),
    path("layers/<int:pk>/uses/", UsesView.as_view(), name="api-layer-uses"),
    path("layers/<int:pk>/occurrences/", OccurrencesView.as_view(), name="api-layer-occurrences"),
    path("layers/<int:pk>/guidelines/", GuidelinesView.as_view(), name="api-layer-guidelines"),
    path("layers/<int:pk>/position/", PositionView.as_view(), name="api-layer-position"),
    path("layers/<int:pk>/submission/", SubmissionView.as_view(), name="api-layer-submission"),
]

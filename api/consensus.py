"""Disputes, rounds, decisions and agreement."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.agreement.figures import Figures
from annotator.agreement.headline import Headline
from annotator.agreement.report import Report
from annotator.models import Layer, Novel, Project
from annotator.models.consensus import Round
from annotator.scheme import Span
from annotator.services.consensus import deciding, disputes, measuring, rounds, undoing
from annotator.services.consensus.annotator_disputes import GoldDisputes, RoundDisputes
from annotator.services.consensus.lead_disputes import LeadDisputes
from annotator.services.workspace.edits import EditConflict
from api.authentication import caller
from api.queries import MAX_OFFSET, query
from api.structs import read_body


class ListingQuery(serializers.Serializer[None]):
    listing = serializers.ChoiceField(disputes.LISTINGS, default="disputes")


class SpanQuery(serializers.Serializer[None]):
    start = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET)
    end = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET)


class BlindQuery(serializers.Serializer[None]):
    blind = serializers.BooleanField(default=False, help_text="Of the stored blind answers.")


class ReportQuery(serializers.Serializer[None]):
    round = serializers.IntegerField(min_value=1, max_value=MAX_OFFSET, required=False)


class NewRemark(Struct):
    text: str


class NewRound(Struct):
    unfinished_too: bool = False
    number: int | None = None  # If given, it must be the next, so that sending this twice opens one round.


class NewStep(Struct):
    redo: bool = False
    past_conflicts: bool = False  # Go on to the first step that no other lead has overtaken.


class RoundFacts(Struct):
    number: int
    opened_at: datetime
    chapters: list[int]
    disputes: int

    @classmethod
    def of(cls, round: Round) -> "RoundFacts":
        return cls(round.number, round.opened_at, round.chapters, round.disputes)


class Rounds(Struct):
    rounds: list[RoundFacts]


@extend_schema(tags=["consensus"])
class ConsensusView(APIView):
    viewer = "lead"  # The lead of a novel, or a layer's annotator in a "round" or against "gold".

    def novel(self) -> Novel:
        return get_object_or_404(Novel.objects.reviewed_by(caller(self.request)), pk=self.kwargs["pk"])

    def disputes(self) -> disputes.Disputes:
        if self.viewer == "lead":
            return LeadDisputes(self.novel(), caller(self.request))
        layer = get_object_or_404(Layer.objects.owned_by(caller(self.request)), pk=self.kwargs["pk"])
        return RoundDisputes(layer) if self.viewer == "round" else GoldDisputes(layer)


class ListView(ConsensusView):
    @extend_schema(parameters=[ListingQuery], responses=disputes.DisputeList)
    def get(self, request: Request, pk: int) -> Response:
        """The quotations and characters that differ, with what became of each."""
        return Response(self.disputes().listed(**query(request, ListingQuery)))


class DetailView(ConsensusView):
    @extend_schema(parameters=[SpanQuery], responses=disputes.DisputeDetail)
    def get(self, request: Request, pk: int) -> Response:
        """One of those quotations in its text, with each side's answers and its thread."""
        return Response(self.disputes().detail(Span(**query(request, SpanQuery))))


class RemarksView(ConsensusView):
    @extend_schema(parameters=[SpanQuery], request=NewRemark, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Add to a quotation's thread."""
        shown, span = self.disputes(), Span(**query(request, SpanQuery))
        disputes.add_remark(shown, span, read_body(request, NewRemark).text, caller(request))
        return Response(status=204)


class ActionsView(ConsensusView):
    @extend_schema(request=deciding.NewAction, responses={204: None, 409: EditConflict})
    def post(self, request: Request, pk: int) -> Response:
        """Decide one or more disputes. Each `basis` is the one that the list gave; 409 if it has changed since."""
        deciding.decide(self.novel(), read_body(request, deciding.NewAction), caller(request))
        return Response(status=204)


class StepView(ConsensusView):
    @extend_schema(request=NewStep, responses={200: undoing.Stepped, 409: EditConflict})
    def post(self, request: Request, pk: int) -> Response:
        """Undo your latest change to gold, or redo it. 409 if another lead has changed the same since."""
        novel, terms = self.novel(), read_body(request, NewStep)
        return Response(
            undoing.step(novel, caller(request), redo=terms.redo, past_conflicts=terms.past_conflicts)
        )


class RoundsView(ConsensusView):
    @extend_schema(responses=Rounds)
    def get(self, request: Request, pk: int) -> Response:
        return Response(Rounds([RoundFacts.of(round) for round in rounds.rounds_of(self.novel())]))

    @extend_schema(request=NewRound, responses={201: RoundFacts})
    def post(self, request: Request, pk: int) -> Response:
        """Open the next round, over the chapters that are finished."""
        novel, terms = self.novel(), read_body(request, NewRound)
        round = rounds.open_round(
            novel, caller(request), unfinished_too=terms.unfinished_too, number=terms.number
        )
        return Response(RoundFacts.of(round), 201)


class ReportView(ConsensusView):
    @extend_schema(parameters=[ReportQuery], responses=Report)
    def get(self, request: Request, pk: int) -> Response:
        """A round's frozen report or, without `round`, one of the layers as they now are."""
        novel = self.novel()
        if number := query(request, ReportQuery).get("round"):
            return Response(rounds.report_of(get_object_or_404(novel.rounds, number=number)))
        return Response(rounds.current_report(novel))


class FiguresView(ConsensusView):
    @extend_schema(parameters=[BlindQuery], responses=Figures)
    def get(self, request: Request, pk: int) -> Response:
        """Agreement overall, and by chapter, type and pair."""
        return Response(measuring.figures_of(self.novel(), **query(request, BlindQuery)))


class ProjectFiguresView(ConsensusView):
    @extend_schema(responses=Headline)
    def get(self, request: Request, pk: int) -> Response:
        """The headline table of a project's blind answers, without the novels in which you are still blind."""
        project = get_object_or_404(Project.objects.led_by(caller(request)), pk=pk)
        novels = Novel.objects.reviewed_by(caller(request)).filter(project=project)
        return Response(measuring.project_headline(list(novels)))


_VIEWERS = {
    "lead": "novels/<int:pk>/consensus/",
    "round": "layers/<int:pk>/round/",
    "gold": "layers/<int:pk>/against-gold/",
}
_VIEWS = {"docket": ListView, "hearing": DetailView, "remarks": RemarksView}

urlpatterns = [
    *(
        path(f"{prefix}{name}/", view.as_view(viewer=viewer), name=f"api-{viewer}-{name}")
        for viewer, prefix in _VIEWERS.items()
        for name, view in _VIEWS.items()
        if (viewer, name) != ("gold", "remarks")
    ),
    path("novels/<int:pk>/consensus/actions/", ActionsView.as_view(), name="api-actions"),
    path("novels/<int:pk>/consensus/step/", StepView.as_view(), name="api-step"),
    path("novels/<int:pk>/consensus/report/", ReportView.as_view(), name="api-report"),
    path("novels/<int:pk>/rounds/", RoundsView.as_view(), name="api-rounds"),
    path("novels/<int:pk>/agreement/", FiguresView.as_view(), name="api-agreement"),
    path("projects/<int:pk>/agreement/", ProjectFiguresView.as_view(), name="api-project-agreement"),
]

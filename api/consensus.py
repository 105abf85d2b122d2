"""Disputes, rounds, decisions and agreement."""

from datetime import datetime
from typing import get_args

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.agreement.figures import Figures
from annotator.agreement.report import Report, report
from annotator.models import Layer, Novel
from annotator.models.consensus import Round
from annotator.scheme import Span
from annotator.services.consensus import benches, deciding, docket, hearings, rounds
from annotator.services.consensus.comparing import settle
from api.authentication import caller
from api.queries import MAX_OFFSET, query
from api.structs import read_body


class ListingQuery(serializers.Serializer[None]):
    listing = serializers.ChoiceField(get_args(docket.Listing), default="disputes")


class SpanQuery(serializers.Serializer[None]):
    start = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET)
    end = serializers.IntegerField(min_value=0, max_value=MAX_OFFSET)


class BlindQuery(serializers.Serializer[None]):
    blind = serializers.BooleanField(default=False, help_text="As each item stood at its first round.")


class ReportQuery(serializers.Serializer[None]):
    round = serializers.IntegerField(min_value=1, max_value=MAX_OFFSET, required=False)


class NewRemark(Struct):
    text: str


class NewRound(Struct):
    unfinished_too: bool = False


class NewStep(Struct):
    redo: bool = False


class Stepped(Struct):
    span: Span | None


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
    """`bench` says whose view it is: the lead's of a novel, or an annotator's of a layer."""

    bench_name = "lead"

    def novel(self) -> Novel:
        return get_object_or_404(Novel.objects.reviewed_by(caller(self.request)), pk=self.kwargs["pk"])

    def bench(self) -> benches.Bench:
        if self.bench_name == "lead":
            return benches.lead_bench(self.novel())
        layer = get_object_or_404(Layer.objects.owned_by(caller(self.request)), pk=self.kwargs["pk"])
        return (benches.round_bench if self.bench_name == "round" else benches.gold_bench)(layer)


class DocketView(ConsensusView):
    @extend_schema(parameters=[ListingQuery], responses=docket.Docket)
    def get(self, request: Request, pk: int) -> Response:
        """The quotations and characters that differ, with what became of each."""
        return Response(docket.docket(self.bench(), **query(request, ListingQuery)))


class HearingView(ConsensusView):
    @extend_schema(parameters=[SpanQuery], responses=hearings.Hearing)
    def get(self, request: Request, pk: int) -> Response:
        """One of those quotations in its text, with each side's answers and its thread."""
        return Response(hearings.hearing(self.bench(), Span(**query(request, SpanQuery))))


class RemarksView(ConsensusView):
    @extend_schema(parameters=[SpanQuery], request=NewRemark, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Add to a quotation's thread."""
        bench, span = self.bench(), Span(**query(request, SpanQuery))
        hearings.add_remark(bench, span, read_body(request, NewRemark).text, caller(request))
        return Response(status=204)


class ActionsView(ConsensusView):
    @extend_schema(request=deciding.NewAction, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Decide one or more disputes. Each `basis` is the one that the list gave."""
        deciding.decide(self.novel(), read_body(request, deciding.NewAction), caller(request))
        return Response(status=204)


class StepView(ConsensusView):
    @extend_schema(request=NewStep, responses=Stepped)
    def post(self, request: Request, pk: int) -> Response:
        """Undo the latest action, or redo it."""
        return Response(Stepped(deciding.step(self.novel(), redo=read_body(request, NewStep).redo)))


class RoundsView(ConsensusView):
    @extend_schema(responses=Rounds)
    def get(self, request: Request, pk: int) -> Response:
        return Response(Rounds([RoundFacts.of(round) for round in rounds.rounds_of(self.novel())]))

    @extend_schema(request=NewRound, responses={201: RoundFacts})
    def post(self, request: Request, pk: int) -> Response:
        """Open the next round, over the chapters that are finished."""
        novel, terms = self.novel(), read_body(request, NewRound)
        round = rounds.open_round(novel, caller(request), unfinished_too=terms.unfinished_too)
        return Response(RoundFacts.of(round), 201)


class ReportView(ConsensusView):
    @extend_schema(parameters=[ReportQuery], responses=Report)
    def get(self, request: Request, pk: int) -> Response:
        """A round's frozen report or, without `round`, one of the layers as they now are."""
        novel = self.novel()
        if number := query(request, ReportQuery).get("round"):
            return Response(rounds.report_of(get_object_or_404(novel.rounds, number=number)))
        return Response(report(settle(novel).comparison))


class FiguresView(ConsensusView):
    @extend_schema(parameters=[BlindQuery], responses=Figures)
    def get(self, request: Request, pk: int) -> Response:
        """Agreement overall, and by chapter, type and pair."""
        return Response(rounds.figures_of(self.novel(), **query(request, BlindQuery)))


_BENCHES = {
    "lead": "novels/<int:pk>/consensus/",
    "round": "layers/<int:pk>/round/",
    "gold": "layers/<int:pk>/against-gold/",
}
_VIEWS = {"docket": DocketView, "hearing": HearingView, "remarks": RemarksView}

urlpatterns = [
    *(
        path(f"{prefix}{name}/", view.as_view(bench_name=bench), name=f"api-{bench}-{name}")
        for bench, prefix in _BENCHES.items()
        for name, view in _VIEWS.items()
        if (bench, name) != ("gold", "remarks")
    ),
    path("novels/<int:pk>/consensus/actions/", ActionsView.as_view(), name="api-actions"),
    path("novels/<int:pk>/consensus/step/", StepView.as_view(), name="api-step"),
    path("novels/<int:pk>/consensus/report/", ReportView.as_view(), name="api-report"),
    path("novels/<int:pk>/rounds/", RoundsView.as_view(), name="api-rounds"),
    path("novels/<int:pk>/agreement/", FiguresView.as_view(), name="api-agreement"),
]

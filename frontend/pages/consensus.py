"""A novel's consensus: its overview, the page of disputes, the figures and the reports."""

from collections import Counter

import msgspec
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotator.agreement.decisions import Accept, SetAside, Supersede
from annotator.agreement.report import report
from annotator.downloads import download
from annotator.formats.tables import write_csv
from annotator.models import Layer, Novel
from annotator.scheme import InputError
from annotator.services.consensus import benches, comparing, rounds
from annotator.services.consensus.deciding import NewAction, decide
from annotator.services.consensus.docket import docket
from annotator.services.gold import imported_gold
from frontend.pages import SignedInRequest, showing_refusals

SET_ASIDE_BELOW = 0.5  # Elson and McKeown's limit on agreement with the majority.


def _novel(request: SignedInRequest, pk: int) -> Novel:
    return get_object_or_404(Novel.objects.reviewed_by(request.user), pk=pk)


def consensus(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _novel(request, pk)
    settlement, layers = comparing.settle(novel), comparing.annotators_layers(novel)
    aside = comparing.set_aside(comparing.decisions_of(novel))
    sides, past = settlement.comparison.sides, list(rounds.rounds_of(novel))
    accepted = None if settlement.accepted is None else sides[settlement.accepted].key
    rates = rounds.majority_rates(settlement)
    context = {
        "novel": novel,
        "counts": dict(Counter(case.outcome for case in settlement.cases)),
        "people": sum(case.outcome == "open" for case in settlement.people),
        "open": settlement.count("open"),
        "finished": len(rounds.finished_chapters(settlement)),
        "begun": len({item.chapter for item in settlement.comparison.items if item.state != "unfinished"}),
        "rounds": past,
        "most": max((round.disputes for round in past), default=0) or 1,
        "imported": imported_gold(novel),
        "annotators": [
            {
                "layer": layer,
                "name": name,
                "aside": str(layer.pk) in aside,
                "accepted": str(layer.pk) == accepted,
                "rate": rates.get(name),
                "low": rates.get(name, 1) < SET_ASIDE_BELOW,
            }
            for layer, name in zip(layers, comparing.distinct_names(layers), strict=True)
        ],
    }
    return render(request, "consensus/overview.html", context)


@require_POST
def open_round(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _novel(request, pk)
    with showing_refusals(request):
        round = rounds.open_round(novel, request.user, unfinished_too="unfinished_too" in request.POST)
        messages.success(
            request, f"{round} is open. The annotators now see each other’s answers where they differ."
        )
    return redirect("consensus", pk)


@require_POST
def choose(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _novel(request, pk)
    verb, _, side = request.POST.get("choice", "").partition(" ")
    gold = imported_gold(novel)
    actions = {
        "accept": NewAction("Accept a layer as gold", [Accept(side)]),
        "unaccept": NewAction("Stop accepting a layer", [Accept(None)]),
        "aside": NewAction("Set an annotator aside", [SetAside(side, True)]),
        "back": NewAction("Bring an annotator back", [SetAside(side, False)]),
        "supersede": NewAction("Replace the imported gold", [Supersede(gold.revision if gold else 0)]),
    }
    with showing_refusals(request):
        if verb not in actions:
            raise InputError("Choose what to do.")
        decide(novel, actions[verb], request.user)
    return redirect("consensus", pk)


def _disputes(request: SignedInRequest, bench: benches.Bench, **opening: object) -> HttpResponse:
    opening |= {"docket": msgspec.to_builtins(docket(bench)), "language": bench.novel.language}
    return render(request, "consensus/disputes.html", {"novel": bench.novel, "opening": opening})


@never_cache
@ensure_csrf_cookie
def settle(request: SignedInRequest, pk: int) -> HttpResponse:
    bench = benches.lead_bench(_novel(request, pk))
    return _disputes(
        request, bench, mode="lead", id=pk, title="Disputes", back=reverse("consensus", args=[pk])
    )


@never_cache
@ensure_csrf_cookie
def own_disputes(request: SignedInRequest, pk: int, mode: str) -> HttpResponse:
    layer = get_object_or_404(Layer.objects.owned_by(request.user), pk=pk)
    with showing_refusals(request):
        bench = (benches.round_bench if mode == "round" else benches.gold_bench)(layer)
        title = f"Round {benches.latest_round_of(layer)}" if mode == "round" else "Your answers against gold"
        return _disputes(request, bench, mode=mode, id=pk, title=title, back=layer.novel.get_absolute_url())
    return redirect(layer.novel)


def agreement(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _novel(request, pk)
    has_rounds = novel.rounds.exists()
    blind = has_rounds and "now" not in request.GET
    figures = rounds.figures_of(novel, blind=blind)
    groups = {
        "By pair": figures.by_pair,
        "By quotation type": figures.by_type,
        "By chapter": figures.by_chapter,
    }
    context = {"novel": novel, "figures": figures, "groups": groups, "blind": blind, "has_rounds": has_rounds}
    return render(request, "consensus/agreement.html", context)


def report_file(request: SignedInRequest, pk: int, number: int, suffix: str) -> HttpResponse:
    """Number 0 stands for the layers as they now are."""
    novel = _novel(request, pk)
    round = get_object_or_404(novel.rounds, number=number) if number else None
    found = rounds.report_of(round) if round else report(comparing.settle(novel).comparison)
    writers = {
        "json": lambda: msgspec.json.encode(found),
        "csv": lambda: "\ufeff".encode() + write_csv(found.rows()),  # Excel needs the mark to read UTF-8.
        "html": lambda: render_to_string(
            "consensus/report.html", {"novel": novel, "round": round, "report": found}
        ).encode(),
    }
    if suffix not in writers:
        raise Http404
    return download(
        f"{novel.slug}-{f'round-{number}' if number else 'differences'}.{suffix}", writers[suffix]()
    )


urlpatterns = [
    path("novels/<int:pk>/consensus/", consensus, name="consensus"),
    path("novels/<int:pk>/consensus/rounds/", open_round, name="open-round"),
    path("novels/<int:pk>/consensus/choices/", choose, name="choose"),
    path("novels/<int:pk>/consensus/disputes/", settle, name="settle"),
    path("novels/<int:pk>/consensus/agreement/", agreement, name="agreement"),
    path("novels/<int:pk>/consensus/reports/<int:number>.<slug:suffix>", report_file, name="report"),
    path("layers/<int:pk>/round/", own_disputes, {"mode": "round"}, name="round"),
    path("layers/<int:pk>/against-gold/", own_disputes, {"mode": "gold"}, name="against-gold"),
]

"""A novel's consensus: its overview, its rounds and the page of disputes."""

import msgspec
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotator.models import Job, Layer, Novel
from annotator.scheme import InputError
from annotator.services.consensus import rounds, tasks, undoing
from annotator.services.consensus.annotator_disputes import GoldDisputes, RoundDisputes
from annotator.services.consensus.comparing import distinct_names
from annotator.services.consensus.deciding import Accept, NewAction, SetAside, Supersede, decide
from annotator.services.consensus.disputes import LISTINGS, Disputes, Listing
from annotator.services.consensus.following import update_gold
from annotator.services.consensus.lead_disputes import LeadDisputes, next_steps
from annotator.services.dashboard import chapters_in_words
from annotator.services.gold import gold_layer
from frontend.pages import SignedInRequest, showing_refusals
from frontend.pages.waiting import job_in_address, progress_page, while_comparing

SET_ASIDE_BELOW = 0.5  # Elson and McKeown's limit on agreement with the majority.


def reviewed_novel(request: SignedInRequest, pk: int) -> Novel:
    return get_object_or_404(Novel.objects.reviewed_by(request.user), pk=pk)


def consensus(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = reviewed_novel(request, pk)
    for task, title in ((tasks.open_round, "Opening the round"), (tasks.accept_layer, "Changing gold")):
        if (job := job_in_address(request, novel, task)) and job.state != Job.State.DONE:
            return progress_page(request, job, title, novel=novel)
    if waiting := while_comparing(request, novel):
        return waiting
    summary, gold, past = update_gold(novel), gold_layer(novel), list(rounds.rounds_of(novel))
    layers = list(novel.layers.filter(kind=Layer.Kind.ANNOTATOR))
    undo, redo = next_steps(gold, request.user)
    context = {
        "novel": novel,
        "gold": gold,
        "summary": summary,
        "counts": summary.outcomes,
        "undo": undo,
        "redo": redo,
        "rounds": past,
        "most": max([summary.disputed, 1, *(round.disputes for round in past)]),
        "annotators": [
            {
                "layer": layer,
                "name": name,
                "aside": str(layer.pk) in summary.aside,
                "accepted": str(layer.pk) in summary.accepted,
                "rate": summary.with_majority.get(name),
                "low": summary.with_majority.get(name, 1) < SET_ASIDE_BELOW,
                "chapters": _range_if_needed(layer, layers),
            }
            for layer, name in zip(layers, distinct_names(layers), strict=True)
        ],
    }
    return render(request, "consensus/overview.html", context)


def _range_if_needed(layer: Layer, layers: list[Layer]) -> str:
    """To tell one person's assignments apart."""
    return (
        chapters_in_words(layer.assignment) if sum(other.name == layer.name for other in layers) > 1 else ""
    )


@require_POST
def open_round(request: SignedInRequest, pk: int) -> HttpResponse:
    novel, unfinished_too = reviewed_novel(request, pk), "unfinished_too" in request.POST
    asked = request.POST.get("number", "")[:9]
    number = int(asked) if asked.isdecimal() else novel.rounds.count() + 1
    with showing_refusals(request):
        if not tasks.is_quick([novel]):
            terms = {"lead": request.user.pk, "unfinished_too": unfinished_too, "number": number}
            job = tasks.start_once([novel], tasks.open_round, **terms)
            return redirect(f"{reverse('consensus', args=[pk])}?job={job.pk}")
        if not novel.rounds.filter(number=number).exists():  # Or this is the second click of two.
            rounds.open_round(novel, request.user, unfinished_too=unfinished_too, number=number)
        messages.success(
            request, f"Round {number} is open. The annotators now see each other’s answers on its disputes."
        )
    return redirect("consensus", pk)


@require_POST
def choose(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = reviewed_novel(request, pk)
    verb, _, subject = request.POST.get("choice", "").partition(" ")
    actions = {
        "accept": NewAction("Accept a layer as gold", [Accept(subject)]),
        "unaccept": NewAction("Stop accepting a layer", [Accept(subject, False)]),
        "aside": NewAction("Set an annotator aside", [SetAside(subject, True)]),
        "back": NewAction("Bring an annotator back", [SetAside(subject, False)]),
        "supersede": NewAction("Replace the imported gold", [Supersede()]),
    }
    with showing_refusals(request):
        if verb in ("accept", "unaccept") and not tasks.is_quick([novel]):
            terms = {"lead": request.user.pk, "action": msgspec.json.encode(actions[verb]).decode()}
            job = tasks.start_once([novel], tasks.accept_layer, **terms)
            return redirect(f"{reverse('consensus', args=[pk])}?job={job.pk}")
        if verb in actions:
            decide(novel, actions[verb], request.user)
        elif verb in ("undo", "redo") and subject.isdecimal():
            # The form names the edit, so that a second click does not revert the one before it.
            if not undoing.step(novel, request.user, redo=verb == "redo", only=int(subject[:18])).label:
                messages.info(request, f"That is no longer the next step to {verb}, so nothing has changed.")
        else:
            raise InputError("Choose what to do.")
    return redirect("consensus", pk)


def _disputes(request: SignedInRequest, disputes: Disputes, **opening: object) -> HttpResponse:
    listing: Listing = next((name for name in LISTINGS if name == request.GET.get("listing")), "disputes")
    opening |= {"list": msgspec.to_builtins(disputes.listed(listing)), "listing": listing}
    context = {"novel": disputes.novel, "opening": opening | {"language": disputes.novel.language}}
    return render(request, "consensus/disputes.html", context)


@never_cache
@ensure_csrf_cookie
def settle(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = reviewed_novel(request, pk)
    return while_comparing(request, novel) or _disputes(
        request,
        LeadDisputes(novel, request.user),
        mode="lead",
        id=pk,
        title="Disputes",
        back=reverse("consensus", args=[pk]),
        workspace=gold_layer(novel).get_absolute_url(),
    )


@never_cache
@ensure_csrf_cookie
def own_disputes(request: SignedInRequest, pk: int, mode: str) -> HttpResponse:
    layer = get_object_or_404(Layer.objects.owned_by(request.user), pk=pk)
    opening = {
        "mode": mode,
        "id": pk,
        "back": layer.novel.get_absolute_url(),
        "workspace": layer.get_absolute_url(),
    }
    with showing_refusals(request):
        if mode == "gold":
            return _disputes(request, GoldDisputes(layer), title="Your answers against gold", **opening)
        disputes = RoundDisputes(layer)
        return _disputes(request, disputes, title=str(disputes.round), **opening)
    return redirect(layer.novel)


urlpatterns = [
    path("novels/<int:pk>/consensus/", consensus, name="consensus"),
    path("novels/<int:pk>/consensus/rounds/", open_round, name="open-round"),
    path("novels/<int:pk>/consensus/choices/", choose, name="choose"),
    path("novels/<int:pk>/consensus/disputes/", settle, name="settle"),
    path("layers/<int:pk>/round/", own_disputes, {"mode": "round"}, name="round"),
    path("layers/<int:pk>/against-gold/", own_disputes, {"mode": "gold"}, name="against-gold"),
]

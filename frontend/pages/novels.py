"""A novel's page, where a lead assigns it and follows its progress."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from annotator.models import Assignment, Job, Novel, Project, User
from annotator.scheme import InputError
from annotator.services import assignments
from annotator.services.dashboard import STAGES, flags_of, own_work, standings
from annotator.services.drafts import start_draft
from annotator.services.jobs import retry_job
from annotator.services.novels import delete_novel, restore_novel
from frontend.pages import SignedInRequest, posted, showing_refusals


class AssignForm(forms.Form):
    annotators = forms.TypedMultipleChoiceField(
        coerce=int, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose an annotator."}
    )
    first_chapter = forms.TypedChoiceField(coerce=int, label="From")
    last_chapter = forms.TypedChoiceField(coerce=int, label="To")
    aid = forms.ChoiceField(
        label="Suggested answers",
        choices=[
            ("all", "Everywhere"),
            ("tenth", "Off in a tenth of the chapters"),
            ("sample", "Off in a random fifth of the chapters"),
            ("none", "Off"),
        ],
        help_text="Chapters without them show agreement that no shared suggestion has raised.",
    )

    def __init__(self, data: Any, novel: Novel, members: list[User]) -> None:
        chapters = list(enumerate(chapter.title for chapter in novel.chapters))
        aid = "tenth" if len(chapters) >= assignments.LONG_NOVEL else "all"
        super().__init__(data, initial={"last_chapter": len(chapters) - 1, "aid": aid})
        annotators = [(member.pk, member.username) for member in members]
        for name, choices in {
            "annotators": annotators,
            "first_chapter": chapters,
            "last_chapter": chapters,
        }.items():
            self.fields[name].choices = choices  # type: ignore[attr-defined]


class ReassignForm(forms.Form):
    annotator = forms.ModelChoiceField(User.objects.all())


def novel(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = get_object_or_404(Novel.objects.visible_to(request.user), pk=pk)
    context = {"project": novel.project, "novel": novel, "work": own_work(request.user, layer__novel=novel)}
    if not novel.project.is_led_by(request.user):
        return render(
            request, "projects/own_work.html", context, status=200 if request.method == "GET" else 403
        )
    members = list(
        User.objects.filter(memberships__project=novel.project).order_by("memberships__role", "pk")
    )
    form = AssignForm(posted(request), novel, members)
    if form.is_valid():
        terms = dict(form.cleaned_data)
        chosen = terms.pop("annotators")
        try:
            with transaction.atomic():
                for member in (member for member in members if member.pk in chosen):
                    assignments.assign_novel(novel, member, **terms)
            return redirect(novel)
        except InputError as refusal:
            form.add_error(None, str(refusal))
    (standing,) = standings([novel], request.user)
    flags = flags_of(novel, request.user)
    context |= {"standing": standing, "stages": STAGES, "form": form, "members": members, "flags": flags}
    return render(request, "novels/novel.html", context)


def _led_novel(request: SignedInRequest, pk: int) -> Novel:
    return get_object_or_404(Novel.objects.led_by(request.user), pk=pk)


def _led_assignment(request: SignedInRequest, pk: int) -> Assignment:
    return get_object_or_404(Assignment, pk=pk, layer__novel__in=Novel.objects.led_by(request.user))


@require_POST
def practise(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _led_novel(request, pk)
    with showing_refusals(request):
        return redirect(assignments.start_practice(novel, request.user))
    return redirect(novel)


@require_POST
def draft(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(start_draft(_led_novel(request, pk)).novel)


@require_POST
def reopen(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = _led_assignment(request, pk)
    assignments.reopen_assignment(assignment)
    return redirect(assignment.layer.novel)


@require_POST
def reassign(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = _led_assignment(request, pk)
    form = ReassignForm(request.POST)
    with showing_refusals(request):
        if not form.is_valid():
            raise InputError("Choose who takes over.")
        assignments.reassign(assignment, form.cleaned_data["annotator"])
    return redirect(assignment.layer.novel)


@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    assignment = _led_assignment(request, pk)
    novel = assignment.layer.novel
    with showing_refusals(request):
        assignments.withdraw_assignment(assignment)
    return redirect(novel)


@require_POST
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, novel__in=Novel.objects.led_by(request.user))
    with showing_refusals(request):
        retry_job(job)
    back = request.POST.get("next", "")
    return redirect(
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else job.novel
    )


def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _led_novel(request, pk)
    if request.method != "POST":
        return render(
            request, "delete.html", {"novel": novel, "doomed": novel, "place": "the project’s settings"}
        )
    delete_novel(novel)
    messages.success(request, f"{novel} is deleted. You can restore it under Settings.")
    return redirect(novel.project)


@require_POST
def restore(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = get_object_or_404(Novel, pk=pk, project__in=Project.objects.led_by(request.user))
    restore_novel(novel)
    return redirect(novel)


urlpatterns = [
    path("novels/<int:pk>/", novel, name="novel"),
    path("novels/<int:pk>/practise/", practise, name="practise"),
    path("novels/<int:pk>/draft/", draft, name="draft"),
    path("novels/<int:pk>/delete/", delete, name="delete-novel"),
    path("novels/<int:pk>/restore/", restore, name="restore-novel"),
    path("assignments/<int:pk>/reopen/", reopen, name="reopen"),
    path("assignments/<int:pk>/reassign/", reassign, name="reassign"),
    path("assignments/<int:pk>/withdraw/", withdraw, name="withdraw"),
    path("jobs/<int:pk>/retry/", retry, name="retry-job"),
]

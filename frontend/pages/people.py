"""A project's members and invitations, for its leads."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.models import Invitation, Membership, Project, Role
from annotator.services.accounts import reset_path_for_member
from annotator.services.invitations import invite
from annotator.services.projects import change_role, remove_member
from frontend.pages import SignedInRequest, posted, showing_refusals


class InviteForm(forms.Form):
    label = forms.CharField(
        label="Who is it for?", max_length=100, required=False, help_text="Optional: a reminder for you."
    )
    role = forms.ChoiceField(
        choices=Role.choices, help_text="A lead sees everyone’s work, and makes the gold."
    )


def _people_page(request: SignedInRequest, project: Project, **context: object) -> HttpResponse:
    members = project.memberships.select_related("user")
    listed = {"project": project, "members": members, "invitations": project.invitations.usable()}
    return render(request, "projects/people.html", {"form": InviteForm(), **listed, **context})


def _link(request: SignedInRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def _membership(request: SignedInRequest, pk: int) -> Membership:
    return get_object_or_404(Membership, pk=pk, project__in=Project.objects.led_by(request.user))


@never_cache
def people(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.led_by(request.user), pk=pk)
    form = InviteForm(posted(request))
    if not form.is_valid():
        return _people_page(request, project, form=form)
    role, label = Role(form.cleaned_data["role"]), form.cleaned_data["label"]
    _, join = invite(project, role, by=request.user, label=label)
    caption = (
        f"Send this link to {label or f'the new {role}'}. It works once, for 14 days, and is not shown again."
    )
    return _people_page(request, project, link=_link(request, join), caption=caption)


@require_POST
def revoke_invitation(request: SignedInRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation, pk=pk, project__in=Project.objects.led_by(request.user))
    invitation.delete()
    return redirect("people", invitation.project_id)


@require_POST
def set_role(request: SignedInRequest, pk: int, role: Role) -> HttpResponse:
    membership = _membership(request, pk)
    with showing_refusals(request):
        change_role(membership, role)
    return _back(request, membership.project)


@require_POST
def remove(request: SignedInRequest, pk: int) -> HttpResponse:
    membership = _membership(request, pk)
    with showing_refusals(request):
        remove_member(membership)
        messages.success(
            request, f"{membership.user} is removed. Their work stays; invite them to bring them back."
        )
    return _back(request, membership.project)


@require_POST
@never_cache
def reset_link(request: SignedInRequest, pk: int) -> HttpResponse:
    membership = _membership(request, pk)
    with showing_refusals(request):
        link = _link(request, reset_path_for_member(membership, by=request.user))
        caption = (
            f"Send this link to {membership.user}, who can then choose a new password. It works for a day."
        )
        return _people_page(request, membership.project, link=link, caption=caption)
    return _back(request, membership.project)


def _back(request: SignedInRequest, project: Project) -> HttpResponse:
    return redirect("people", project.pk) if project.is_led_by(request.user) else redirect("home")


urlpatterns = [
    path("projects/<int:pk>/people/", people, name="people"),
    path("invitations/<int:pk>/revoke/", revoke_invitation, name="revoke-invitation"),
    path("members/<int:pk>/make-lead/", set_role, {"role": Role.LEAD}, name="make-lead"),
    path("members/<int:pk>/make-annotator/", set_role, {"role": Role.ANNOTATOR}, name="make-annotator"),
    path("members/<int:pk>/remove/", remove, name="remove-member"),
    path("members/<int:pk>/reset-link/", reset_link, name="reset-link"),
]

"""The first page, and a project's dashboard, guidelines and settings."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.models import Project
from annotator.models.projects import GUIDELINES_LIMIT
from annotator.services import projects
from annotator.services.dashboard import own_work, standings
from annotator.services.sample import sample_novel
from frontend.pages import SignedInRequest, posted


class NameForm(forms.Form):
    name = forms.CharField(label="Project name", max_length=200)


class GuidelinesForm(forms.Form):
    guidelines = forms.CharField(
        required=False,
        max_length=GUIDELINES_LIMIT,
        widget=forms.Textarea({"rows": 24}),
        help_text="Markdown. Leave it empty to go back to Quoth’s default guidelines.",
    )


def home(request: SignedInRequest) -> HttpResponse:
    form = NameForm(posted(request))
    if form.is_valid():
        return redirect(projects.create_project(form.cleaned_data["name"], lead=request.user))
    memberships = request.user.memberships.filter(project__deleted_at=None).select_related("project")
    context = {
        "form": form,
        "work": own_work(request.user),
        "memberships": memberships,
        "has_sample": any(membership.project.is_sample for membership in memberships),
        "deleted": Project.objects.deleted_and_led_by(request.user),
    }
    return render(request, "projects/home.html", context)


@require_POST
def sample(request: SignedInRequest) -> HttpResponse:
    return redirect(sample_novel(request.user))


def project(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.visible_to(request.user), pk=pk)
    context = {"project": project, "work": own_work(request.user, layer__novel__project=project)}
    if not project.is_led_by(request.user):
        return render(request, "projects/own_work.html", context)
    context |= {
        "standings": standings(project.novels.filter(deleted_at=None), request.user),
        "members": project.memberships.count(),
    }
    return render(request, "projects/dashboard.html", context)


def guidelines(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.visible_to(request.user), pk=pk)
    context = {"project": project, "html": projects.guidelines_html(project)}
    return render(request, "projects/guidelines.html", context | {"is_lead": project.is_led_by(request.user)})


def edit_guidelines(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.led_by(request.user), pk=pk)
    form = GuidelinesForm(posted(request), initial={"guidelines": projects.guidelines_markdown(project)})
    if form.is_valid():
        projects.update_project(project, **form.cleaned_data)
        return redirect("guidelines", pk)
    return render(request, "projects/edit_guidelines.html", {"project": project, "form": form})


def project_settings(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.led_by(request.user), pk=pk)
    form = NameForm(posted(request), initial={"name": project.name})
    if form.is_valid():
        projects.update_project(project, **form.cleaned_data)
        return redirect(project)
    context = {"project": project, "form": form, "deleted": project.novels.exclude(deleted_at=None)}
    return render(request, "projects/settings.html", context)


def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.led_by(request.user), pk=pk)
    if request.method != "POST":
        return render(
            request, "delete.html", {"project": project, "doomed": project, "place": "your first page"}
        )
    projects.delete_project(project)
    messages.success(request, f"{project} is deleted. You can restore it at the foot of this page.")
    return redirect("home")


@require_POST
def restore(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.deleted_and_led_by(request.user), pk=pk)
    projects.restore_project(project)
    return redirect(project)


urlpatterns = [
    path("", home, name="home"),
    path("sample/", sample, name="sample"),
    path("projects/<int:pk>/", project, name="project"),
    path("projects/<int:pk>/guidelines/", guidelines, name="guidelines"),
    path("projects/<int:pk>/guidelines/edit/", edit_guidelines, name="edit-guidelines"),
    path("projects/<int:pk>/settings/", project_settings, name="project-settings"),
    path("projects/<int:pk>/delete/", delete, name="delete-project"),
    path("projects/<int:pk>/restore/", restore, name="restore-project"),
]

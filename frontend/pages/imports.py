"""Adding novels, and adding annotations to a novel."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotator import formats
from annotator.models import Novel, Project, User
from annotator.scheme import InputError
from annotator.services.imports import ROLES, Terms, import_annotations, import_novels
from frontend.pages import SignedInRequest, posted


class TermsForm(forms.Form):
    role = forms.ChoiceField(
        label="Annotations become",
        required=False,
        choices=[
            ("", "Whatever their format usually holds"),
            *((key, label.capitalize()) for key, label in ROLES.items()),
        ],
        help_text="PDNC becomes gold, the original tool’s folder an annotator’s layer, and a program’s output the draft.",
    )
    annotator = forms.ModelChoiceField(
        User.objects.none(),
        label="Who carries on with them",
        required=False,
        empty_label="Nobody: they are finished",
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.fields["annotator"].queryset = User.objects.filter(memberships__project=project)  # type: ignore[attr-defined]

    def terms(self, by: User) -> Terms:
        chosen = self.cleaned_data
        return Terms(chosen["role"] or None, chosen["annotator"], chosen.get("replace_gold", False), by)


class UploadForm(TermsForm):
    title = forms.CharField(required=False, max_length=300)
    text = forms.CharField(required=False, strip=False, widget=forms.Textarea({"rows": 8}))


class ImportForm(TermsForm):
    replace_gold = forms.BooleanField(label="Replace the gold that this novel has", required=False)


def _uploaded(request: SignedInRequest) -> list[formats.File]:
    """Django drops a file's folders from its name, so the page sends the paths beside the files."""
    loose, inside = request.FILES.getlist("files"), request.FILES.getlist("folder")
    try:
        paths = msgspec.json.decode(request.POST.get("paths") or "[]", type=list[str])
    except msgspec.DecodeError as error:
        raise InputError("The folder did not arrive whole. Choose it again, or zip it.") from error
    names: Iterable[str] = paths if len(paths) == len(inside) else (f"folder/{file.name}" for file in inside)
    named = [*((file.name or "", file) for file in loose), *zip(names, inside, strict=True)]
    return formats.gather((name, file.size or 0, file.read) for name, file in named)


def upload(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.led_by(request.user), pk=pk)
    form = UploadForm(posted(request), project)
    if form.is_valid():
        try:
            files = _uploaded(request)
            if form.cleaned_data["text"].strip():
                files.append(formats.File("Pasted text.txt", form.cleaned_data["text"].encode()))
            if not files:
                raise InputError("Choose a file or a folder, or paste the text.")
            readings = list(formats.read_each(files))
            if form.cleaned_data["title"] and len(readings) == 1:
                readings[0].book = msgspec.structs.replace(readings[0].book, title=form.cleaned_data["title"])
            novels = import_novels(project, readings, form.terms(request.user))
            if len(novels) == 1:
                return redirect("preview", novels[0].pk)
            messages.success(
                request, f"Added {len(novels)} novels. Each one’s preview has its import report."
            )
            return redirect(project)
        except InputError as refusal:
            form.add_error(None, str(refusal))
    return render(request, "files/upload.html", {"project": project, "form": form})


def add_annotations(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = get_object_or_404(Novel.objects.led_by(request.user), pk=pk)
    form = ImportForm(posted(request), novel.project)
    if form.is_valid():
        try:
            for line in import_annotations(novel, _uploaded(request), form.terms(request.user)).lines():
                messages.info(request, line)
            return redirect(novel)
        except InputError as refusal:
            form.add_error(None, str(refusal))
    return render(request, "files/import.html", {"novel": novel, "form": form})


urlpatterns = [
    path("projects/<int:pk>/upload/", upload, name="upload"),
    path("novels/<int:pk>/import/", add_annotations, name="import-annotations"),
]

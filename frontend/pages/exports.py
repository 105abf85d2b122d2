"""Downloading a novel's or a project's annotations."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotator import formats
from annotator.downloads import download
from annotator.models import Novel, Project
from annotator.scheme import InputError
from annotator.services import exports
from annotator.services.consensus.summaries import consensus_of
from annotator.services.sources import GOLD, Source, choices, sources_of
from frontend.pages import SignedInRequest


class ExportForm(forms.Form):
    layer = forms.ChoiceField(label="What to export")
    format = forms.ChoiceField(choices=[(key, key) for key in formats.WRITERS])
    partial = forms.BooleanField(required=False, label="Export gold anyway, leaving out its open disputes")


def _export(
    request: SignedInRequest, sources: list[Source], export: Callable[..., exports.Export], **subject: object
) -> HttpResponse:
    form = ExportForm(request.GET or None)
    form.fields["layer"].choices = list(choices(sources, whole_project="novel" not in subject).items())  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            return download(*export(**form.cleaned_data).as_one_file())
        except InputError as refusal:
            form.add_error(None, str(refusal))
    golden = [source.novel for source in sources if source.key == GOLD]
    consensus = consensus_of(golden)
    counts = [each.summary for each in consensus.values()]
    context = {
        "form": form,
        "sources": sources,
        "writers": formats.WRITERS.items(),
        "chosen": request.GET.get("format", "pdnc"),
        "open": sum(summary.open_disputes for summary in counts),
        "unfinished": sum(summary.unfinished for summary in counts),
        "partial": [
            (novel, own)
            for novel in golden
            if len((own := consensus[novel.pk].summary).settled) < own.chapters
        ],
    }
    return render(request, "files/export.html", context | subject)


def export_novel(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = get_object_or_404(Novel.objects.visible_to(request.user), pk=pk)
    export = partial(exports.export_novel, novel, request.user)
    return _export(request, sources_of([novel], request.user), export, novel=novel)


def export_project(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.visible_to(request.user), pk=pk)
    sources = sources_of(project.novels.filter(deleted_at=None), request.user)
    return _export(request, sources, partial(exports.export_project, project, request.user), project=project)


urlpatterns = [
    path("novels/<int:pk>/export/", export_novel, name="export"),
    path("projects/<int:pk>/export/", export_project, name="export-project"),
]

"""What Quoth made of a novel, for the lead to check and correct."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotator.agreement.report import opening_words
from annotator.formats.pdnc_index import METADATA_KEYS
from annotator.models import Layer, Novel
from annotator.services import previews
from annotator.services.drafts import draft_jobs
from annotator.services.imports import latest_report
from annotator.suggest import METHODS
from annotator.suggest.marks import STYLE_LABELS, detect_style
from frontend.pages import SignedInRequest, posted, showing_refusals


class NovelForm(forms.Form):
    title = forms.CharField(max_length=300)
    author = forms.CharField(max_length=300, required=False)
    language = forms.RegexField(
        r"^[a-z]{2,3}$",
        help_text="A code such as en or fr. Speakers are suggested for English only.",
        error_messages={"invalid": "Give two or three small letters, such as en."},
    )
    quotation_style = forms.ChoiceField(required=False, choices=[("", "Detect it"), *STYLE_LABELS.items()])
    method = forms.ChoiceField(label="Speakers in the draft", choices=list(METHODS.items()))


def _novel(request: SignedInRequest, pk: int) -> Novel:
    return get_object_or_404(Novel.objects.led_by(request.user), pk=pk)


def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _novel(request, pk)
    form = NovelForm(posted(request), initial={name: getattr(novel, name) for name in NovelForm.base_fields})
    if form.is_valid():
        previews.correct_novel(novel, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("preview", pk)
    form.fields["quotation_style"].help_text = f"Detected: {STYLE_LABELS[detect_style(novel.text[:500_000])]}"
    visible = Layer.objects.visible_to(request.user).filter(
        novel=novel, kind__in=[Layer.Kind.DRAFT, Layer.Kind.GOLD]
    )
    layer = visible.first()
    context = {
        "novel": novel,
        "form": form,
        "job": draft_jobs([novel]).get(novel.pk),
        "report": latest_report(novel).lines(),
        "layer": layer,
        "paragraphs": previews.first_highlights(layer) if layer else [],
        "chapters": [(chapter, opening_words(novel.text, chapter.span, 90)) for chapter in novel.chapters],
        "assigned": previews.is_assigned(novel),
    }
    return render(request, "files/preview.html", context)


@require_POST
def chapters(request: SignedInRequest, pk: int) -> HttpResponse:
    novel, form = _novel(request, pk), request.POST
    starts = [
        (start, form.get(f"title-{start}") or chapter.title)
        for chapter in novel.chapters
        if f"join-{(start := chapter.span.start)}" not in form
    ]
    with showing_refusals(request):
        if words := form.get("opening", "").strip()[:200]:
            starts.append((previews.paragraph_opening(novel, words), form.get("title") or words))
        previews.set_chapters(novel, starts)
        messages.success(request, "The chapters are saved.")
    return redirect("preview", pk)


def metadata(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = _novel(request, pk)
    form = forms.Form(posted(request))
    for at, key in enumerate(METADATA_KEYS):
        form.fields[f"field{at}"] = forms.CharField(
            label=key, required=False, max_length=1000, initial=novel.metadata.get(key)
        )
    if form.is_valid():
        given = novel.metadata | dict(zip(METADATA_KEYS, form.cleaned_data.values(), strict=True))
        previews.correct_novel(novel, metadata={key: value for key, value in given.items() if value})
        return redirect("preview", pk)
    return render(request, "files/metadata.html", {"novel": novel, "form": form})


urlpatterns = [
    path("novels/<int:pk>/preview/", preview, name="preview"),
    path("novels/<int:pk>/chapters/", chapters, name="chapters"),
    path("novels/<int:pk>/metadata/", metadata, name="metadata"),
]

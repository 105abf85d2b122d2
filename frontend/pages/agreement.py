"""Agreement in a novel and in a project, and the reports of a novel's differences."""

from functools import partial

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import path
from django.utils.text import slugify

from annotator.agreement.figures import ANSWERED, Figures
from annotator.agreement.headline import Headline
from annotator.agreement.latex import as_latex
from annotator.agreement.report import Report
from annotator.downloads import download
from annotator.formats.tables import Rows, write_csv
from annotator.models import Novel, Project
from annotator.models.consensus import BlindAnswers
from annotator.services.consensus import measuring, rounds, tasks
from frontend.pages import SignedInRequest
from frontend.pages.consensus import reviewed_novel
from frontend.pages.waiting import result_or_progress


def _csv(rows: Rows) -> bytes:
    return "\ufeff".encode() + write_csv(rows)  # Excel needs the mark to read UTF-8.


def _table_file(request: SignedInRequest, headline: Headline, name: str) -> HttpResponse | None:
    match request.GET.get("download"):
        case "csv":
            return download(f"{name}-agreement.csv", _csv(headline.table()))
        case "tex":
            return download(f"{name}-agreement.tex", as_latex(headline).encode())
    return None


def agreement(request: SignedInRequest, pk: int) -> HttpResponse:
    novel = reviewed_novel(request, pk)
    has_blind = measuring.has_blind_answers(novel)
    blind = has_blind and "now" not in request.GET
    compute = partial(measuring.figures_of, novel, blind=blind)
    figures = result_or_progress(
        request, [novel], compute, tasks.measure_novel, Figures, "Measuring agreement", blind=blind
    )
    if isinstance(figures, HttpResponse):
        return figures
    context = {
        "novel": novel,
        "figures": figures,
        "headline": figures.headline,
        "attributes": ANSWERED,
        "groups": {
            "By pair": figures.by_pair,
            "By quotation type": figures.by_type,
            "By chapter": figures.by_chapter,
        },
        "has_blind": has_blind,
    }
    file = _table_file(request, figures.headline, novel.slug)
    return file or render(request, "consensus/agreement.html", context)


def project_agreement(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.objects.led_by(request.user), pk=pk)
    measured = project.novels.filter(deleted_at=None, pk__in=BlindAnswers.objects.values("layer__novel"))
    novels = [novel for novel in measured.reviewed_by(request.user) if measuring.has_blind_answers(novel)]
    compute = partial(measuring.project_headline, novels)
    headline = result_or_progress(
        request, novels, compute, tasks.measure_project, Headline, "Measuring agreement"
    )
    if isinstance(headline, HttpResponse):
        return headline
    hidden = measured.exclude(pk__in=Novel.objects.reviewed_by(request.user))
    context = {"project": project, "headline": headline, "novels": novels, "hidden": hidden}
    file = _table_file(request, headline, slugify(project.name)[:60] or "project")
    return file or render(request, "consensus/project_agreement.html", context)


def report_file(request: SignedInRequest, pk: int, number: int, suffix: str) -> HttpResponse:
    """Number 0 stands for the layers as they now are."""
    novel = reviewed_novel(request, pk)
    if suffix not in ("json", "csv", "html"):
        raise Http404
    round = get_object_or_404(novel.rounds.defer("revealed"), number=number) if number else None
    compute = partial(rounds.current_report, novel)
    found = (
        rounds.report_of(round)
        if round
        else result_or_progress(request, [novel], compute, tasks.write_report, Report, "Writing the report")
    )
    if isinstance(found, HttpResponse):
        return found
    if suffix == "html":
        page = render_to_string("consensus/report.html", {"novel": novel, "round": round, "report": found})
        data = page.encode()
    else:
        data = _csv(found.rows()) if suffix == "csv" else msgspec.json.encode(found)
    return download(f"{novel.slug}-{f'round-{number}' if number else 'differences'}.{suffix}", data)


urlpatterns = [
    path("novels/<int:pk>/consensus/agreement/", agreement, name="agreement"),
    path("novels/<int:pk>/consensus/reports/<int:number>.<slug:suffix>", report_file, name="report"),
    path("projects/<int:pk>/agreement/", project_agreement, name="project-agreement"),
]

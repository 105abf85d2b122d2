"""Files in and out."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import formats
from annotator.downloads import download
from annotator.models import Novel, Project
from annotator.services import exports, imports, previews
from api.authentication import caller
from api.queries import query
from api.serializers import AnnotatorSerializer
from api.structs import read_body


class UploadSerializer(AnnotatorSerializer):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), help_text="Zip any folder."
    )
    role = serializers.ChoiceField(list(imports.ROLES), required=False, help_text="What annotations become.")
    annotator = serializers.CharField(
        required=False, help_text="The username of whoever carries on with them."
    )
    replace_gold = serializers.BooleanField(default=False)


class ExportQuery(serializers.Serializer[None]):
    layer = serializers.CharField(required=False, help_text="gold, draft, a username or a layer's id.")
    format = serializers.ChoiceField(list(formats.WRITERS), default="pdnc")
    partial = serializers.BooleanField(default=False, help_text="Allow gold with open disputes.")  # type: ignore[assignment]


class Imported(Struct):
    id: int
    slug: str
    title: str
    report: formats.Report


class Imports(Struct):
    novels: list[Imported]


class ChapterStarts(Struct):
    starts: list[tuple[int, str]]


def _imports(novels: list[Novel]) -> Response:
    return Response(Imports([Imported(n.pk, n.slug, n.title, imports.latest_report(n)) for n in novels]), 201)


def _upload(request: Request, project: Project) -> tuple[list[formats.File], imports.Terms]:
    serializer = UploadSerializer(data=request.data, context={"project": project})
    serializer.is_valid(raise_exception=True)
    given: dict[str, Any] = dict(serializer.validated_data)
    return formats.gather((file.name, file.size, file.read) for file in given.pop("files")), imports.Terms(
        **given, by=caller(request)
    )


_exporting = extend_schema(
    tags=["files"], parameters=[ExportQuery], responses={(200, "application/octet-stream"): bytes}
)
_importing = extend_schema(tags=["files"], request=UploadSerializer, responses={201: Imports})


class UploadView(APIView):
    parser_classes = [MultiPartParser]

    @_importing
    def post(self, request: Request, pk: int) -> Response:
        """Add novels, with any annotations that come with them. A bare text is drafted in the background."""
        project = get_object_or_404(Project.objects.led_by(caller(request)), pk=pk)
        files, terms = _upload(request, project)
        return _imports(imports.import_novels(project, formats.read_each(files), terms))


class ImportView(APIView):
    parser_classes = [MultiPartParser]

    @_importing
    def post(self, request: Request, pk: int) -> Response:
        """Add annotations or a character list to a novel."""
        novel = get_object_or_404(Novel.objects.led_by(caller(request)), pk=pk)
        imports.import_annotations(novel, *_upload(request, novel.project))
        novel.refresh_from_db()
        return _imports([novel])


class ChaptersView(APIView):
    @extend_schema(tags=["novels"], request=ChapterStarts, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Set where each chapter begins, and its title. Once the novel is assigned, only titles can change."""
        novel = get_object_or_404(Novel.objects.led_by(caller(request)), pk=pk)
        previews.set_chapters(novel, read_body(request, ChapterStarts).starts)
        return Response(status=204)


class NovelExportView(APIView):
    @_exporting
    def get(self, request: Request, pk: int) -> HttpResponse:
        """Gold, or another layer that you may see. Several files come as a zip."""
        novel = get_object_or_404(Novel.objects.visible_to(caller(request)), pk=pk)
        return download(
            *exports.export_novel(novel, caller(request), **query(request, ExportQuery)).as_one_file(
                for_program=True
            )
        )


class ProjectExportView(APIView):
    @_exporting
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The same for every novel of a project."""
        project = get_object_or_404(Project.objects.visible_to(caller(request)), pk=pk)
        return download(
            *exports.export_project(project, caller(request), **query(request, ExportQuery)).as_one_file(
                for_program=True
            )
        )


urlpatterns = [
    path("projects/<int:pk>/upload/", UploadView.as_view(), name="api-upload"),
    path("projects/<int:pk>/export/", ProjectExportView.as_view(), name="api-project-export"),
    path("novels/<int:pk>/import/", ImportView.as_view(), name="api-import"),
    path("novels/<int:pk>/chapters/", ChaptersView.as_view(), name="api-chapters"),
    path("novels/<int:pk>/export/", NovelExportView.as_view(), name="api-export"),
]

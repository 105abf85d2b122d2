"""Novels, their assignments and their background jobs."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from annotator.models import Assignment, Job, Layer, Novel, Project
from annotator.services import assignments, novels
from annotator.services.drafts import start_draft
from annotator.services.jobs import retry_job
from annotator.services.previews import correct_novel
from api.resources import Resource, routes
from api.serializers import (
    AnnotatorSerializer,
    AssignmentSerializer,
    AssignSerializer,
    JobSerializer,
    LayerSerializer,
    NovelSerializer,
    NovelText,
)


class Novels(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    Resource[Novel],
):
    """Members read a project's novels; its leads manage them. Deleting can be reversed with `restore`."""

    queryset = Novel.objects.none()
    serializer_class = NovelSerializer

    def get_queryset(self) -> QuerySet[Novel]:
        if self.action in ("list", "retrieve", "text", "layers"):
            return Novel.objects.visible_to(self.user)
        return Novel.objects.led_by(self.user)

    def perform_update(self, serializer: BaseSerializer[Novel]) -> None:
        correct_novel(self.get_object(), **serializer.validated_data)
        serializer.instance = self.get_object()

    def perform_destroy(self, instance: Novel) -> None:
        novels.delete_novel(instance)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def restore(self, request: Request, pk: int) -> Response:
        novel = get_object_or_404(Novel, pk=pk, project__in=Project.objects.led_by(self.user))
        novels.restore_novel(novel)
        return Response(NovelSerializer(novel).data)

    @extend_schema(responses=NovelText)
    @action(detail=True)
    def text(self, request: Request, pk: int) -> Response:
        """The text that all offsets count in, by code points, and its chapters."""
        novel = self.get_object()
        return Response(NovelText(novel.text, novel.chapters))

    @extend_schema(responses=LayerSerializer(many=True))
    @action(detail=True, serializer_class=LayerSerializer)
    def layers(self, request: Request, pk: int) -> Response:
        """The layers that you may see."""
        return self.page_of(Layer.objects.visible_to(self.user).filter(novel=self.get_object()))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(methods=["post"], detail=True)
    def draft(self, request: Request, pk: int) -> Response:
        """Draft the novel again, in the background. Annotators' copies do not change."""
        return Response(JobSerializer(start_draft(self.get_object())).data, 202)

    @extend_schema(responses=JobSerializer(many=True))
    @action(detail=True, serializer_class=JobSerializer)
    def jobs(self, request: Request, pk: int) -> Response:
        """The novel's background jobs, the latest first."""
        return self.page_of(self.get_object().jobs.reverse())

    @extend_schema(request=AssignSerializer, responses={201: AssignmentSerializer})
    @action(methods=["post"], detail=True)
    def assign(self, request: Request, pk: int) -> Response:
        """Give a member their own copy of the draft."""
        novel = self.get_object()
        assignment = assignments.assign_novel(
            novel, **self.validated(AssignSerializer, project=novel.project)
        )
        return Response(AssignmentSerializer(assignment).data, 201)


class Assignments(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, Resource[Assignment]
):
    """Your own assignments, and those of the projects that you lead. Only an untouched one can be deleted."""

    queryset = Assignment.objects.none()
    serializer_class = AssignmentSerializer

    def get_queryset(self) -> QuerySet[Assignment]:
        allowed = Q(layer__novel__in=Novel.objects.led_by(self.user))
        if self.request.method == "GET":
            allowed |= Q(layer__in=Layer.objects.owned_by(self.user))
        return Assignment.objects.filter(allowed).select_related("layer")

    def perform_destroy(self, instance: Assignment) -> None:
        assignments.withdraw_assignment(instance)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def reopen(self, request: Request, pk: int) -> Response:
        """Let the annotator change a submitted layer."""
        assignment = self.get_object()
        assignments.reopen_assignment(assignment)
        return Response(AssignmentSerializer(assignment).data)

    @extend_schema(request=AnnotatorSerializer)
    @action(methods=["post"], detail=True)
    def reassign(self, request: Request, pk: int) -> Response:
        """Hand the layer, with the work so far, to another member."""
        assignment = self.get_object()
        chosen = self.validated(AnnotatorSerializer, project=assignment.layer.novel.project)
        assignments.reassign(assignment, **chosen)
        return Response(AssignmentSerializer(assignment).data)


class Jobs(mixins.RetrieveModelMixin, Resource[Job]):
    """A background job's progress, or why it failed."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.filter(novel__in=Novel.objects.led_by(self.user))

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def retry(self, request: Request, pk: int) -> Response:
        job = self.get_object()
        retry_job(job)
        return Response(JobSerializer(job).data)


urlpatterns = routes(novels=Novels, assignments=Assignments, jobs=Jobs)

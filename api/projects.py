"""Projects and their people."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from annotator.models import Invitation, Membership, Project
from annotator.services import projects
from annotator.services.invitations import invite
from api.resources import Resource, routes
from api.serializers import InvitationSerializer, MemberSerializer, ProjectSerializer


class Projects(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    Resource[Project],
):
    """Members read a project; its leads change it. Deleting can be reversed with `restore`."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        if self.action in ("list", "retrieve"):
            return Project.objects.visible_to(self.user)
        return Project.objects.led_by(self.user)

    def perform_create(self, serializer: BaseSerializer[Project]) -> None:
        serializer.instance = projects.create_project(serializer.validated_data["name"], lead=self.user)
        self.perform_update(serializer)

    def perform_update(self, serializer: BaseSerializer[Any]) -> None:
        assert serializer.instance is not None
        projects.update_project(serializer.instance, **serializer.validated_data)

    def perform_destroy(self, instance: Project) -> None:
        projects.delete_project(instance)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def restore(self, request: Request, pk: int) -> Response:
        project = get_object_or_404(Project.objects.deleted_and_led_by(self.user), pk=pk)
        projects.restore_project(project)
        return Response(ProjectSerializer(project).data)

    @extend_schema(responses=MemberSerializer(many=True))
    @action(detail=True, serializer_class=MemberSerializer)
    def members(self, request: Request, pk: int) -> Response:
        return self.page_of(self.get_object().memberships.select_related("user"))

    @extend_schema(responses=InvitationSerializer(many=True))
    @action(detail=True, serializer_class=InvitationSerializer)
    def invitations(self, request: Request, pk: int) -> Response:
        """The invitations that can still be used."""
        return self.page_of(self.get_object().invitations.usable())

    @extend_schema(responses={201: InvitationSerializer})
    @invitations.mapping.post
    def invite(self, request: Request, pk: int) -> Response:
        """Make a link with which one person joins."""
        project = self.get_object()
        terms = self.validated(InvitationSerializer)
        invitation, path = invite(project, by=self.user, **terms)
        return Response(InvitationSerializer(invitation).data | {"path": path}, 201)


class Members(mixins.UpdateModelMixin, mixins.DestroyModelMixin, Resource[Membership]):
    """A lead changes a member's role, or removes them. Their work stays."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return Membership.objects.filter(project__in=Project.objects.led_by(self.user))

    def perform_update(self, serializer: BaseSerializer[Any]) -> None:
        assert serializer.instance is not None
        projects.change_role(
            serializer.instance, serializer.validated_data.get("role", serializer.instance.role)
        )

    def perform_destroy(self, instance: Membership) -> None:
        projects.remove_member(instance)


class Invitations(mixins.DestroyModelMixin, Resource[Invitation]):
    """Revoke an invitation."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return Invitation.objects.filter(project__in=Project.objects.led_by(self.user))


urlpatterns = routes(projects=Projects, members=Members, invitations=Invitations)

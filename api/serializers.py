"""Projects, people, novels, assignments and jobs, as the API shows and takes them."""

from typing import get_args

from msgspec import Struct
from rest_framework import serializers

from annotator.formats.pdnc_index import METADATA_KEYS
from annotator.models import Assignment, Invitation, Job, Layer, Membership, Novel, Project, User
from annotator.models.projects import GUIDELINES_LIMIT
from annotator.scheme import Chapter
from annotator.services.assignments import Aid
from annotator.services.jobs import worker_is_alive
from annotator.suggest import METHODS
from annotator.suggest.marks import STYLE_LABELS


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["id", "name", "guidelines"]
        extra_kwargs = {"guidelines": {"max_length": GUIDELINES_LIMIT}}


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "username", "role"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    path = serializers.CharField(
        read_only=True, required=False, help_text="The link; given once, on creation."
    )

    class Meta:
        model = Invitation
        fields = ["id", "role", "label", "expires_at", "path"]
        read_only_fields = ["expires_at"]
        extra_kwargs = {"label": {"required": False}}


class NovelSerializer(serializers.ModelSerializer[Novel]):
    quotation_style = serializers.ChoiceField(list(STYLE_LABELS), allow_blank=True, required=False)
    method = serializers.ChoiceField(list(METHODS), required=False)
    metadata = serializers.DictField(child=serializers.CharField(max_length=1000), required=False)

    class Meta:
        model = Novel
        fields = [
            "id",
            "project",
            "slug",
            "title",
            "author",
            "language",
            "length",
            "quotation_style",
            "method",
            "metadata",
        ]
        read_only_fields = ["project", "slug", "length"]

    def validate_metadata(self, metadata: dict[str, str]) -> dict[str, str]:
        if unknown := sorted(metadata.keys() - set(METADATA_KEYS)):
            raise serializers.ValidationError(f"PDNC's index files have no column {unknown[0]!a}.")
        return metadata


class NovelText(Struct):
    text: str
    chapters: tuple[Chapter, ...]


class LayerSerializer(serializers.ModelSerializer[Layer]):
    class Meta:
        model = Layer
        fields = ["id", "kind", "name", "revision", "changed_at"]


class AnnotatorSerializer(serializers.Serializer[None]):
    annotator = serializers.CharField(help_text="A member's username.")

    def validate_annotator(self, username: str) -> User:
        members = User.objects.filter(memberships__project=self.context["project"])
        if member := members.filter(username__iexact=username).first():
            return member
        raise serializers.ValidationError("Nobody in this project has that username.")


class AssignSerializer(AnnotatorSerializer):
    first_chapter = serializers.IntegerField(min_value=0, required=False, help_text="Counted from 0.")
    last_chapter = serializers.IntegerField(min_value=0, required=False, help_text="Included.")
    aid = serializers.ChoiceField(get_args(Aid), required=False, help_text="Where answers are suggested.")


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    novel = serializers.IntegerField(source="layer.novel_id")
    annotator = serializers.CharField(source="layer.name")
    unaided_chapters = serializers.ListField(child=serializers.IntegerField())

    class Meta:
        model = Assignment
        fields = [
            "id",
            "novel",
            "layer",
            "annotator",
            "first_chapter",
            "last_chapter",
            "unaided_chapters",
            "submitted_at",
        ]


class JobSerializer(serializers.ModelSerializer[Job]):
    worker_is_alive = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ["id", "novel", "state", "progress", "attempts", "error", "worker_is_alive"]
        read_only_fields = fields

    def get_worker_is_alive(self, job: Job) -> bool:
        return worker_is_alive()

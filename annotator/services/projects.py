from importlib.resources import files

from django.db import transaction
from django.utils import timezone
from markdown_it import MarkdownIt

from annotator.models import Layer, Membership, Project, Role, User
from annotator.scheme import InputError
from annotator.services.consensus.blindness import record_review
from annotator.services.consensus.comparing import locked

COMMAND_LINE_PROJECT = "Imported novels"
# No raw HTML and no images: a lead's guidelines can neither run nor fetch anything.
_MARKDOWN = MarkdownIt("js-default").disable("image")


@transaction.atomic
def create_project(name: str, *, lead: User, is_sample: bool = False) -> Project:
    project = Project.objects.create(name=name, is_sample=is_sample)
    Membership.objects.create(project=project, user=lead, role=Role.LEAD)
    return project


def update_project(project: Project, **fields: str) -> None:
    """Only the named fields are written, so that two leads do not undo each other's changes."""
    Project.objects.filter(pk=project.pk).update(**fields)
    project.refresh_from_db()


def command_line_project() -> Project:
    """Where the commands put novels. The first lead leads it, from whenever their account exists."""
    first_lead = User.objects.filter(is_superuser=True).order_by("pk").first()
    if first_lead is None:
        unled = Project.objects.filter(memberships=None).first()
        return unled or Project.objects.create(name=COMMAND_LINE_PROJECT)
    own = Project.objects.led_by(first_lead).filter(name=COMMAND_LINE_PROJECT).first()
    return own or create_project(COMMAND_LINE_PROJECT, lead=first_lead)


def guidelines_markdown(project: Project) -> str:
    return project.guidelines or files("annotator").joinpath("guidelines.md").read_text(encoding="utf-8")


def guidelines_html(project: Project) -> str:
    """Safe to put in a page: any HTML in the Markdown comes out as text."""
    return str(_MARKDOWN.render(guidelines_markdown(project)))


@transaction.atomic
def change_role(membership: Membership, role: Role) -> None:
    if role != Role.LEAD:
        _step_down(membership)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """End someone's access. Their layers stay, and still count."""
    _step_down(membership)
    membership.delete()


def _step_down(membership: Membership) -> None:
    project = Project.objects.select_for_update().get(pk=membership.project_id)
    if not project.memberships.filter(role=Role.LEAD).exclude(pk=membership.pk).exists():
        raise InputError("A project needs a lead. Make someone else a lead first.")
    for novel in project.novels.filter(layers__kind=Layer.Kind.GOLD):
        with locked(novel) as layers:
            record_review(layers, membership.user)
    # Otherwise a former lead could come back through a link that they kept.
    project.invitations.filter(created_by=membership.user, used_at=None).delete()


def delete_project(project: Project) -> None:
    """Hide a project from everyone. Nothing is erased, so a lead can restore it."""
    project.deleted_at = timezone.now()
    project.save(update_fields=["deleted_at"])


def restore_project(project: Project) -> None:
    project.deleted_at = None
    project.save(update_fields=["deleted_at"])

"""Finds what a command's arguments name."""

from annotator.models import Novel, Project, User
from annotator.scheme import InputError


def find_novel(slug: str) -> Novel:
    novels = Novel.objects.filter(deleted_at=None, project__deleted_at=None)
    if novel := novels.filter(slug=slug).first():
        return novel
    known = ", ".join(novels.values_list("slug", flat=True)[:30]) or "none"
    raise InputError(f"There is no novel with the slug “{slug}”. The slugs are: {known}.")


def find_project(name_or_number: str) -> Project:
    projects = list(Project.objects.filter(deleted_at=None))
    named = [project for project in projects if name_or_number in (project.name, str(project.pk))]
    if len(named) == 1:
        return named[0]
    known = ", ".join(f"{project.pk} ({project.name})" for project in projects) or "none"
    raise InputError(f"“{name_or_number}” does not name one project. The projects are: {known}.")


def find_member(project: Project, username: str) -> User:
    if member := User.objects.filter(memberships__project=project, username__iexact=username).first():
        return member
    raise InputError(f"Nobody in the project {project} is called “{username}”.")

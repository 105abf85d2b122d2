"""Bringing novels and annotations in. Files are read whole before anything is stored."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
from django.db import transaction
from msgspec.structs import replace

from annotator import formats
from annotator.formats import File, Reading, Report, Role
from annotator.models import Novel, Project, User
from annotator.scheme import ATTRIBUTES, Annotations, InputError, Provenance
from annotator.scheme.coverage import covered_chapters
from annotator.services.assignments import adopt_work
from annotator.services.consensus.blindness import expose
from annotator.services.consensus.comparing import locked
from annotator.services.consensus.replacing import import_gold
from annotator.services.drafts import start_draft, stop_drafting
from annotator.services.layers import write_draft
from annotator.services.novels import add_novel

ROLES: dict[Role, str] = {
    "gold": "gold",
    "draft": "the draft",
    "annotator": "an annotator’s layer",
    "characters": "the character list for the draft",
}


@dataclass(frozen=True)
class Terms:
    """What to make of the annotations in an import."""

    role: Role | None = None  # By default, whatever their format usually holds.
    annotator: User | None = None  # Who carries on with them. Without one, a layer counts as submitted.
    replace_gold: bool = False
    by: User | None = None  # The lead who imports them. A command has none.

    def role_of(self, reading: Reading) -> Role | None:
        if reading.role in (None, "characters"):
            return reading.role
        return self.role or ("annotator" if self.annotator else reading.role)


def import_novels(
    project: Project, readings: Iterable[Reading], terms: Terms | None = None, *, slug: str = ""
) -> list[Novel]:
    """Add each novel that was read. With several, `slug` is the start of theirs."""
    if slug and not re.fullmatch(r"[-\w]{1,100}", slug, re.ASCII):
        raise InputError(f"“{slug}” is not a slug. Use up to 100 letters, digits, hyphens and underscores.")
    terms = terms or Terms()
    groups = _by_novel(list(readings), terms)
    slugs = [slug] if len(groups) == 1 else [slug and f"{slug[:90]}-{n + 1}" for n in range(len(groups))]
    if taken := Novel.objects.filter(slug__in=slugs).first():
        raise InputError(f"A novel with the slug “{taken.slug}” exists already. Choose another slug.")
    novels = []
    for group, own_slug in zip(groups, slugs, strict=True):
        with transaction.atomic():  # One for each novel, so that a corpus holds up nobody's saves.
            novels.append(novel := add_novel(project, group[0].book, slug=own_slug))
            roles = _store(novel, group, terms)
            if not roles & {"gold", "draft", "characters"}:
                start_draft(novel)
    return novels


def import_annotations(novel: Novel, files: Iterable[File], terms: Terms) -> Report:
    """Add annotations to a novel. If they come with another edition, they are carried over to its text."""
    readings = list(formats.read_each(files))
    if bare := next((reading for reading in readings if reading.role is None), None):
        raise InputError(f"{bare.name} is a text without annotations. Add it to the project as a novel.")
    if len(readings) > 1 and any(terms.role_of(reading) != "annotator" for reading in readings):
        raise InputError(f"There are {len(readings)} sets of annotations here. Import one at a time.")
    for reading in readings:
        if terms.role_of(reading) != "characters":
            reading.book = formats.transfer(reading.book, novel.text, reading.name, reading.report)
    with transaction.atomic():
        novel = Novel.objects.select_for_update().get(pk=novel.pk)
        _store(novel, readings, terms)
    return latest_report(novel)


def latest_report(novel: Novel) -> Report:
    return msgspec.convert(novel.import_report, Report)


def _by_novel(readings: list[Reading], terms: Terms) -> list[list[Reading]]:
    """Several annotators' folders for one text make one novel. So do a text and a character list."""
    groups: dict[object, list[Reading]] = {}
    for at, reading in enumerate(readings):
        if reading.book.text:
            key = reading.book.text if terms.role_of(reading) == "annotator" else at
            groups.setdefault(key, []).append(reading)
    novels = list(groups.values())
    if lists := [reading for reading in readings if not reading.book.text]:
        if len(novels) != 1 or len(lists) > 1 or novels[0][0].role:
            raise InputError(
                f"{lists[0].name} is a character list. Add it together with one novel’s text, "
                "or import it into a novel that is already there."
            )
        novels[0] += lists
    if terms.annotator and any(len(group) > 1 and not lists for group in novels):
        raise InputError("There are several layers of one text here. Import one at a time for an annotator.")
    return novels


def _store(novel: Novel, readings: Sequence[Reading], terms: Terms) -> set[Role | None]:
    report = Report()
    for reading in readings:
        if (role := terms.role_of(reading)) and reading.book.annotations:
            _store_annotations(novel, reading, reading.book.annotations, role, terms)
            reading.report.read.append(f"stored as {ROLES[role]}")
        report.extend(reading.report)
    novel.import_report = msgspec.to_builtins(report)
    novel.save(update_fields=["import_report"])
    return {terms.role_of(reading) for reading in readings}


def _store_annotations(novel: Novel, reading: Reading, found: Annotations, role: Role, terms: Terms) -> None:
    if role == "characters":
        if not found.characters:
            raise InputError(f"{reading.name} has no character list.")
        novel.given_characters = found.merged().characters
        novel.save(update_fields=["stored_characters"])
        start_draft(novel)
    elif role == "draft":
        stop_drafting(novel)
        write_draft(novel, _as_draft(found), keep=True)
    elif role == "annotator":
        layer = found if terms.annotator else found.as_finished()
        name, chapters = reading.folder or reading.name or "Imported", _covered(novel, reading, layer)
        adopt_work(novel, layer, name=name, annotator=terms.annotator, chapters=chapters)
        _note_seen(novel, None if terms.by == terms.annotator else terms.by, chapters)
    else:
        gold = _as_gold(found.as_finished(), reading.report)
        chapters = _covered(novel, reading, gold)
        # A command's import is the first lead's, so that someone can undo it.
        first_lead = User.objects.filter(memberships__project=novel.project, memberships__role="lead").first()
        import_gold(novel, gold, chapters, terms.by or first_lead, replacing=terms.replace_gold)
        _note_seen(novel, terms.by, chapters)
        if len(chapters) < len(novel.chapters):
            reading.report.read.append(f"it covers {len(chapters)} of {len(novel.chapters)} chapters")


def _note_seen(novel: Novel, importer: User | None, chapters: list[int]) -> None:
    """A lead who annotates can read the answers in a file that they import."""
    if importer:
        with locked(novel) as layers:
            expose(layers, importer, chapters)


def _covered(novel: Novel, reading: Reading, annotations: Annotations) -> list[int]:
    same_chapters = [c.span for c in reading.book.chapters] == [c.span for c in novel.chapters]
    covered = reading.book.covered if same_chapters else msgspec.UNSET
    return covered_chapters(replace(novel.as_book(annotations), covered=covered))


def _as_draft(annotations: Annotations) -> Annotations:
    quotations = (
        replace(q, confirmed=False, suggested=ATTRIBUTES, provenance=None) if q.confirmed else q
        for q in annotations.quotations
    )
    return replace(annotations, quotations=tuple(quotations))


def _as_gold(annotations: Annotations, report: Report) -> Annotations:
    for quotation in annotations.quotations:
        if not quotation.confirmed:
            report.skip("quotations that nobody had annotated", f"offset {quotation.span.start}")
    answers, imported = annotations.answers(), Provenance("imported")
    quotations = (replace(q, provenance=q.provenance or imported) for q in answers.quotations)
    return replace(answers, quotations=tuple(quotations))

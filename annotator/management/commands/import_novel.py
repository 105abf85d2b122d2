from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator import formats
from annotator.management.base import QuothCommand
from annotator.management.lookup import find_member, find_novel, find_project
from annotator.management.progress import reading_bar
from annotator.models import Novel
from annotator.services.imports import ROLES, Terms, import_annotations, import_novels, latest_report
from annotator.services.projects import command_line_project


class Command(QuothCommand):
    help = "Add novels, with any annotations that come with them. A PDNC folder becomes its novel's gold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a file, a folder or a zip")
        target = parser.add_mutually_exclusive_group()
        target.add_argument(
            "--slug", default="", help="the new novel's name in commands (default: its title)"
        )
        target.add_argument("--into", metavar="SLUG", help="add the annotations to this novel instead")
        parser.add_argument("--project", help="the name or number of the new novel's project")
        parser.add_argument("--as", dest="role", choices=ROLES, help="what the annotations become")
        parser.add_argument("--annotator", metavar="USERNAME", help="who carries on with the annotations")
        parser.add_argument("--replace-gold", action="store_true", help="replace the gold that the novel has")

    def handle(self, *args: Any, **options: Any) -> None:
        files = [file for path in options["paths"] for file in formats.load(path)]
        into = find_novel(options["into"]) if options["into"] else None
        found = () if into else formats.read_each(files)
        readings = list(reading_bar(found))
        if into:
            project = into.project
        else:
            project = find_project(options["project"]) if options["project"] else command_line_project()
        annotator = find_member(project, options["annotator"]) if options["annotator"] else None
        terms = Terms(options["role"], annotator, options["replace_gold"])
        if into:
            self._report(into, import_annotations(into, files, terms))
            return
        for novel in import_novels(project, readings, terms, slug=options["slug"]):
            self._report(novel, latest_report(novel))

    def _report(self, novel: Novel, report: formats.Report) -> None:
        self.stdout.write("\n  ".join([f"Imported {novel.title} as {novel.slug}.", *report.lines()]))

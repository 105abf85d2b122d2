from typing import Any

from annotator.management.commands import export_novel
from annotator.management.lookup import find_project
from annotator.services.exports import Export, export_project


class Command(export_novel.Command):
    help = "Write the gold, or another layer, of all the novels in a project, given by its name or number."
    subject = "PROJECT"

    def export(self, subject: str, choices: dict[str, Any]) -> Export:
        return export_project(find_project(subject), None, **choices)

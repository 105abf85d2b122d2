"""The `quoth` command, which is also `manage.py`."""

import os
import sys
from importlib.metadata import version

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
        print(_overview())
    elif sys.argv[1:] == ["--version"]:
        print(version("quoth"))
    else:
        execute_from_command_line(sys.argv)


def _overview() -> str:
    """Django's own list buries Quoth's commands among thirty others, and says nothing of them."""
    django.setup()
    names = sorted(name for name, app in get_commands().items() if app == "annotator")
    lines = (
        f"  {name:<16}{load_command_class('annotator', name).help.split('. ')[0].rstrip('.')}"
        for name in names
    )
    closing = "`quoth COMMAND --help` says more. Django's commands work too: `quoth help --commands`."
    return "\n".join(["usage: quoth COMMAND ...", "", *lines, "", closing])

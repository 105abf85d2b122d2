from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from annotator.scheme import InputError
from annotator.services.schema import prepare_database


class QuothCommand(BaseCommand):
    """A command that works on an empty data folder, and explains bad input without a traceback."""

    needs_database = True
    requires_system_checks = []  # They import every page, which doubles the time to start.
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

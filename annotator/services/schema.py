"""Keeping the database's tables up to date, so that nobody has to run `migrate`."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

logger = logging.getLogger(__name__)
_POSTGRES_LOCK = int.from_bytes(b"quoth")


def prepare_database() -> None:
    """Apply pending migrations. An embedded database that holds anything is copied first."""
    with _one_process_at_a_time():
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor == "sqlite" and executor.loader.applied_migrations:
            logger.info("Copied the database to %s before upgrading it", _copy_embedded_database())
        call_command("migrate", verbosity=0, skip_checks=True)


def _copy_embedded_database() -> Path:
    path: Path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    return path


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # An exclusive transaction on a file of its own is a lock that works on every system.
        with closing(sqlite3.connect(settings.DATA_DIR / "upgrade.lock", timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_POSTGRES_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_POSTGRES_LOCK])

"""Keeping the database's tables up to date, so that nobody has to run `migrate`."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotator.scheme import InputError

logger = logging.getLogger(__name__)
_POSTGRES_LOCK = int.from_bytes(b"quoth")


def prepare_database() -> None:
    """Apply pending migrations. An embedded database that holds anything is copied first."""
    with _one_process_at_a_time():
        upgrade = Upgrade(connection)
        if upgrade.plan and not upgrade.is_from_nothing and connection.vendor == "sqlite":
            path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
            copy_embedded_database(path)
            logger.info("Copied the database to %s before upgrading it", path)
        upgrade.run()


class Upgrade:
    """What a database needs to match this release."""

    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self.executor = MigrationExecutor(database)
        loader = self.executor.loader
        applied = {key for key in loader.applied_migrations if key[0] == "annotator"}
        if applied - loader.disk_migrations.keys():
            raise InputError("This data was written by a newer release of Quoth. Upgrade Quoth to open it.")
        self.is_from_nothing = not applied
        self.targets = loader.graph.leaf_nodes()
        self.plan = self.executor.migration_plan(self.targets)

    def run(self) -> None:
        if self.plan:
            self.executor.migrate(self.targets, self.plan)


def copy_embedded_database(path: Path) -> None:
    """One moment's state, as a single file, while others go on writing."""
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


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

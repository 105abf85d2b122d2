"""Backups. A backup is a SQLite file whichever database it came from, so the migrations open old ones."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.models import Model

from annotator.models import Invitation, Project, User, WorkerPulse
from annotator.scheme import InputError
from annotator.services.schema import Upgrade, copy_embedded_database

_ALIAS = "backup"
_ROWS_AT_A_TIME = 200
Track = Callable[[list[type[Model]]], Iterable[type[Model]]]  # Wraps the tables, to show progress.


def write_backup(path: Path, track: Track = iter) -> None:
    """Copy one moment's state while people work. The file appears whole or not at all."""
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name, or remove it first.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder) / "backup"
        partial.touch(mode=0o600)  # It holds password hashes and blind work.
        if connection.vendor == "sqlite":
            copy_embedded_database(partial)
        else:
            with _opened(partial) as backup, transaction.atomic():
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                Upgrade(backup).run()
                with transaction.atomic(_ALIAS):
                    _copy_tables(DEFAULT_DB_ALIAS, backup, track)
        partial.replace(path)


def restore_backup(path: Path, track: Track = iter) -> None:
    """Load a backup into an empty installation, all or nothing."""
    with tempfile.TemporaryDirectory() as folder, _opened(Path(folder) / "backup") as backup:
        shutil.copyfile(path, backup.settings_dict["NAME"])  # Upgrading must not change the user's file.
        _check_and_upgrade(backup, path)
        with transaction.atomic():
            if User.objects.exists() or Project.objects.exists():
                raise InputError(
                    "This installation is not empty. Restore into a new data folder or database."
                )
            Invitation.objects.all().delete()
            _copy_tables(_ALIAS, connections[DEFAULT_DB_ALIAS], track)


def _check_and_upgrade(backup: BaseDatabaseWrapper, path: Path) -> None:
    try:
        is_whole = backup.cursor().execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except DatabaseError:
        is_whole = False
    if not is_whole or (upgrade := Upgrade(backup)).is_from_nothing:
        raise InputError(f"{path} is not a Quoth backup, or it is damaged.")
    upgrade.run()


@contextmanager
def _opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    database = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    connections[_ALIAS] = SQLite(connections.configure_settings(database)[DEFAULT_DB_ALIAS], _ALIAS)
    try:
        with closing(connections[_ALIAS]) as opened:
            yield opened
    finally:
        del connections[_ALIAS]


def _copy_tables(source: str, target: BaseDatabaseWrapper, track: Track) -> None:
    """In any order: both databases check foreign keys only at the commit."""
    every = apps.get_app_config("annotator").get_models(include_auto_created=True)
    models = [model for model in every if model is not WorkerPulse]
    with target.cursor() as cursor:
        for model in track(models):
            for statement, values in _inserts(model, source, target):
                cursor.execute(statement, values)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _inserts(model: type[Model], source: str, target: BaseDatabaseWrapper) -> Iterator[tuple[str, list[Any]]]:
    """Plain SQL, since `bulk_create` would stamp every row with the present time."""
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    into = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(f.column) for f in fields)}) VALUES "
    slots = f"({', '.join(['%s'] * len(fields))})"
    stored = (
        model._base_manager.using(source).order_by("pk").values_list(*(field.attname for field in fields))
    )
    rows = stored.iterator(_ROWS_AT_A_TIME)
    while batch := list(islice(rows, _ROWS_AT_A_TIME)):
        values = [
            f.get_db_prep_save(value, target) for row in batch for f, value in zip(fields, row, strict=True)
        ]
        yield into + ", ".join([slots] * len(batch)), values

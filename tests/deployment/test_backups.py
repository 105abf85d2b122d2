import json
import sqlite3
from contextlib import closing

import pytest

from annotator.scheme import InputError
from annotator.services.backups import restore_backup, write_backup
from benchmarks.installation import Installation


def rows(quoth):
    dump = json.loads(quoth.quoth("dumpdata", "annotator", "--exclude=annotator.WorkerPulse").stdout)
    return {(row["model"].removeprefix("annotator."), row["pk"]): row["fields"] for row in dump}


def test_a_backup_taken_during_edits_restores_whole_into_either_database(department, edits, tmp_path):
    saved_before = {edit for _, edit in edits.acknowledged}
    department.quoth.quoth("backup", tmp_path / "first")
    embedded = Installation(tmp_path)
    embedded.quoth("restore", tmp_path / "first")
    restored = rows(embedded)

    def stored(model, field):
        return [
            row[field] for (kind, _), row in restored.items() if kind == model and row["layer"] == edits.layer
        ]

    logged = stored("edit", "uuid")
    assert saved_before <= set(logged)
    assert logged == [edit for _, edit in edits.acknowledged[: len(logged)]]
    latest = dict(edits.acknowledged[: len(logged)])
    assert set(stored("storedquotation", "version")) - {""} == set(latest.values())

    if department.quoth.postgres:
        embedded.quoth("backup", tmp_path / "second")
        moved_up = Installation(tmp_path, department.quoth.postgres)
        moved_up.quoth("restore", tmp_path / "second")
        assert rows(moved_up) == restored
        # New rows must not collide with restored ids.
        moved_up.quoth("import_novel", department.quoth.folder / "key.txt", "--slug", "again")


@pytest.fixture
def backup(transactional_db, novel, tmp_path):
    write_backup(tmp_path / "backup")
    return tmp_path / "backup"


def test_a_backup_never_overwrites_a_file_or_an_installation(backup):
    with pytest.raises(InputError, match="exists already"):
        write_backup(backup)
    with pytest.raises(InputError, match="not empty"):
        restore_backup(backup)


@pytest.mark.parametrize("keep", [0, 50, 20_000])
def test_a_cut_off_backup_is_refused(backup, keep):
    backup.write_bytes(backup.read_bytes()[:keep])
    with pytest.raises(InputError, match="not a Quoth backup, or it is damaged"):
        restore_backup(backup)


def test_a_backup_from_a_newer_release_is_refused(backup):
    with closing(sqlite3.connect(backup)) as file, file:
        file.execute("INSERT INTO django_migrations VALUES (NULL, 'annotator', '9999_later', '2030-01-01')")
    with pytest.raises(InputError, match="newer release"):
        restore_backup(backup)

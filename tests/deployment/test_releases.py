"""Each release's database, with a round, a decision and an edit in it, opens whole in this one."""

import gzip
import json
from pathlib import Path

import pytest

from benchmarks.installation import installation

RELEASES = Path(__file__).parent / "releases"


@pytest.mark.parametrize("release", sorted(path.name for path in RELEASES.iterdir()))
def test_a_released_database_migrates_and_gives_the_same_gold(release):
    with installation() as quoth:
        data = Path(quoth.settings["QUOTH_DATA_DIR"])
        data.mkdir()
        (data / "quoth.sqlite3").write_bytes(
            gzip.decompress((RELEASES / release / "quoth.sqlite3.gz").read_bytes())
        )
        quoth.quoth("export_novel", "the-key", "--format", "json", "--out", quoth.folder / "gold")
        quoth.quoth("import_novel", RELEASES / release / "novel.json", "--slug", "again")
        quoth.quoth("export_novel", "again", "--format", "json", "--out", quoth.folder / "again")
        migrated, imported = (
            json.loads((quoth.folder / name / "novel.json").read_bytes()) for name in ("gold", "again")
        )
    assert migrated == imported
    assert [q["provenance"]["how"] for q in migrated["novel"]["annotations"]["quotations"]].count(
        "decided"
    ) == 2

import sqlite3
from contextlib import closing
from dataclasses import dataclass

import psycopg2
import pytest

from benchmarks.installation import Installation, installation
from benchmarks.people import EditStream, Person
from tests import story

MODES = [
    pytest.param(False, id="embedded", marks=pytest.mark.xdist_group("embedded")),
    pytest.param(True, id="production", marks=[pytest.mark.servers, pytest.mark.xdist_group("production")]),
]


@dataclass
class Department:
    """A running Quoth with a lead, an annotator, and a drafted story that is slow enough to interrupt."""

    quoth: Installation
    lead: Person
    annotator: Person
    novel: int

    def sql(self, statement):
        settings = self.quoth.settings
        url, path = settings["DATABASE_URL"], f"{settings['QUOTH_DATA_DIR']}/quoth.sqlite3"
        with closing(psycopg2.connect(url) if url else sqlite3.connect(path, timeout=20)) as database:
            database.cursor().execute(statement)
            database.commit()

    def draft(self):
        return self.lead.api("POST", f"novels/{self.novel}/draft/")["id"]


@pytest.fixture(scope="session", params=MODES)
def department(request):
    with installation(production=request.param, QUOTH_JOB_LEASE_SECONDS="3") as quoth:
        quoth.start(workers=2)
        lead = Person.joining(quoth.url, quoth.first_lead_link(), "lead")
        text = quoth.folder / "key.txt"
        text.write_text("\n".join(story.TEXT.replace("Chapter ", f"Chapter {n or ''}") for n in range(60)))
        quoth.quoth("import_novel", text, "--slug", "key")
        (novel,) = lead.api("GET", "novels/")["results"]
        department = Department(quoth, lead, lead.invite(novel["project"], "annotator"), novel["id"])
        lead.job_in("done", department.draft())
        yield department


@pytest.fixture
def edits(department):
    """A stream of edits to a fresh assignment. When the test ends, each must be stored exactly once."""
    (taken,) = department.lead.api("GET", "assignments/")["results"][-1:] or [None]
    chapter = taken["last_chapter"] + 1 if taken else 0
    terms = {"annotator": "annotator", "first_chapter": chapter, "last_chapter": chapter}
    layer = department.lead.api("POST", f"novels/{department.novel}/assign/", terms)["layer"]
    stream = EditStream(department.annotator, layer, interval=0.05)
    stream.start()
    stream.wait_for_more(3)
    yield stream
    stream.wait_for_more(3)
    stream.finish()
    assert stream.discrepancies() == 0

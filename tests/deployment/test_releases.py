"""Each release's databases open whole in this one."""

import gzip
import json
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.installation import installation
from benchmarks.people import PASSWORD, Person
from tests.deployment.conftest import MODES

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
    assert migrated == imported == json.loads((RELEASES / release / "novel.json").read_bytes())
    assert [q["provenance"]["how"] for q in migrated["novel"]["annotations"]["quotations"]].count(
        "decided"
    ) == 2


# consensus.sqlite3.gz was made by 0.1.0, and consensus.json is what 0.1.0 gave for its three novels:
# "bell" has four annotators, one set aside, two rounds, a thread and two leads' decisions; "accepted" has one
# accepted chapter; "imported" has imported gold over a decision.
EXPECTED = json.loads((RELEASES / "0.1.0" / "consensus.json").read_bytes())
_SET_PASSWORDS = f"""
from annotator.models import User
for user in User.objects.all():
    user.set_password({PASSWORD!r})
    user.save()
"""


@contextmanager
def restored(name, *, production=False):
    """Signs people in to an installation that was restored from a backup of 0.1.0."""
    with installation(production=production) as quoth:
        backup = quoth.folder / "backup.sqlite3"
        backup.write_bytes(gzip.decompress((RELEASES / "0.1.0" / f"{name}.sqlite3.gz").read_bytes()))
        quoth.quoth("restore", backup)
        quoth.quoth("shell", "-c", _SET_PASSWORDS)
        quoth.start()

        def sign_in(username):
            person = Person(quoth.url)
            person.request("GET", "/sign-in/")
            person.request("POST", "/sign-in/", data={"username": username, "password": PASSWORD})
            return person

        yield sign_in


@pytest.fixture(scope="module", params=MODES)
def upgraded(request):
    with restored("consensus", production=request.param) as sign_in:
        yield sign_in


def novel_path(lead, slug):
    return next(f"novels/{n['id']}/" for n in lead.api("GET", "novels/")["results"] if n["slug"] == slug)


def gold_of(lead, slug):
    return lead.api("GET", f"{novel_path(lead, slug)}export/?layer=gold&format=json")["novel"]["annotations"]


def by_name(gold):
    text = json.dumps(gold["quotations"])
    for character in gold["characters"]:
        text = text.replace(f'"{character["id"]}"', json.dumps(character["name"]))
    return json.loads(text)


@pytest.mark.parametrize("slug", EXPECTED)
def test_gold_rounds_and_blind_figures_are_those_that_the_release_gave(upgraded, slug):
    lead, expected = upgraded("lead"), EXPECTED[slug]
    gold, path = gold_of(lead, slug), novel_path(lead, slug)
    assert by_name(gold) == by_name(expected["gold"])
    once_each = {character["name"]: character for character in reversed(expected["gold"]["characters"])}
    assert {c["name"]: (c["aliases"], c["gender"]) for c in gold["characters"]} == {
        name: (c["aliases"], c["gender"]) for name, c in once_each.items()
    }
    assert len(gold["characters"]) == len(once_each)

    assert lead.api("GET", f"{path}rounds/")["rounds"] == expected["rounds"]
    for number, report in enumerate(expected["reports"], 1):
        found = lead.api("GET", f"{path}consensus/report/?round={number}")
        assert (found["disagreements"], found["agreement"]) == (report["disagreements"], report["agreement"])
    if expected["rounds"]:
        blind = lead.api("GET", f"{path}agreement/?blind=1")["overall"]
        for attribute, figures in expected["blind"].items():
            assert {name: blind[attribute][name] for name in figures} == pytest.approx(figures), attribute


def test_threads_rounds_and_undo_go_on_working(upgraded):
    lead, annotator = upgraded("second-lead"), upgraded("annotator-b")
    path, thread = novel_path(lead, "bell"), EXPECTED["bell"]["thread"]
    start, end = thread["span"]
    assert (
        lead.api("GET", f"{path}consensus/hearing/?start={start}&end={end}")["remarks"] == thread["remarks"]
    )
    disputes = lead.api("GET", f"{path}consensus/docket/")
    assert (disputes["summary"]["reopened"], disputes["undo"]) == (0, "Take one side")

    layer = annotator.api("GET", "assignments/")["results"][0]["layer"]
    shown = annotator.api("GET", f"layers/{layer}/round/docket/")["entries"]
    assert len(shown) == len(EXPECTED["bell"]["reports"][1]["disagreements"])
    detail = annotator.api("GET", f"layers/{layer}/round/hearing/?start={start}&end={end}")
    assert (len({own[0]["speaker"] for own in detail["answers"]}), detail["remarks"]) == (
        4,
        thread["remarks"],
    )

    gold = gold_of(lead, "bell")
    lead.api("POST", f"{path}consensus/step/", {})
    assert lead.api("GET", f"{path}consensus/docket/")["summary"]["outcomes"]["open"] == 1
    lead.api("POST", f"{path}consensus/step/", {"redo": True})
    assert gold_of(lead, "bell") == gold


def test_a_decision_that_imported_gold_hid_comes_back_when_the_import_is_undone(upgraded):
    lead = upgraded("lead")
    path = novel_path(lead, "imported")
    lead.api("POST", f"{path}consensus/step/", {})
    detail = [
        e for e in lead.api("GET", f"{path}consensus/docket/")["entries"] if e["words"].startswith("Then")
    ]
    lead.api("POST", f"{path}consensus/step/", {"redo": True})
    assert [entry["outcome"] for entry in detail] == ["decided"]
    assert by_name(gold_of(lead, "imported")) == by_name(EXPECTED["imported"]["gold"])


def test_what_the_releases_faults_left_behind_is_put_right():
    """In "g16", 0.1.0 had put the same words in gold twice. In "copied", an annotator changed one of five answers
    after seeing gold. In "undone", the lead decided one dispute twice."""
    with restored("faults") as sign_in:
        lead = sign_in("lead")
        parts = [part for quotation in gold_of(lead, "g16")["quotations"] for part in quotation["parts"]]
        assert parts == [[81, 109], [133, 144], [157, 189], [193, 215], [260, 283], [303, 323]]

        blind = lead.api("GET", f"{novel_path(lead, 'copied')}agreement/?blind=1")["overall"]["speaker"]
        assert (blind["n"], blind["observed"]) == (5, 0.8)

        path = novel_path(lead, "undone")
        assert lead.api("POST", f"{path}consensus/step/", {})["label"] == "Take B"
        assert lead.api("GET", f"{path}consensus/docket/")["summary"]["outcomes"] == {"agreed": 4, "open": 1}

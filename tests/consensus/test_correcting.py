"""Gold in the workspace, and imported gold."""

import json
import uuid

import msgspec
import pytest
from django.core.management import call_command
from msgspec.structs import replace

from annotator import formats
from annotator.models import Layer, Novel
from annotator.sample import STORY
from annotator.scheme import Annotations, Character, InputError, Quotation
from annotator.services.assignments import adopt_work
from annotator.services.exports import export_novel
from annotator.services.gold import gold_layer
from annotator.services.imports import Terms, import_annotations, import_novels
from tests import story
from tests.conftest import edit
from tests.consensus.desk import confirm

RAIN = story.span("shook the rain")


def import_as_gold(desk, annotations, format="pdnc"):
    written = formats.write(replace(story.BOOK, annotations=annotations), format)
    files = [formats.File(f"Key/{name}", data) for name, data in written.items()]
    import_annotations(desk.novel, files, Terms("gold", replace_gold=True, by=desk.lead))


def test_a_lead_splits_what_both_joined_and_adds_what_both_missed(desk, pair):
    joined = desk.in_gold("q1")
    tail = replace(joined, id="tail", parts=joined.parts[1:], referring_expression=(), confirmed=False)
    desk.edit_gold({joined.id: {"parts": joined.parts[:1], "mentions": ()}, "tail": tail})
    assert (desk.state("q1"), len(desk.gold.quotations)) == ("unfinished", 4)
    parrot = Quotation("rain", (RAIN,), "parrot", type="Implicit", confirmed=True)
    desk.edit_gold({"tail": {"confirmed": True}, "rain": parrot}, {"parrot": Character("parrot", "A parrot")})
    desk.name("A parrot", name="Polly")
    edit(pair[0], "q1", speaker="wife")
    assert [len(q.parts) for q in desk.gold.quotations] == [1] * 6
    assert (desk.speaker(RAIN), desk.state(RAIN), desk.state("q1")) == ("Polly", "decided", "decided again")
    for _ in range(3):
        desk.undo()
    assert (desk.state("q1"), desk.names()) == ("open", ["Captain Hale", "Mrs. Hale", "Nora"])


def test_merging_two_of_golds_characters_says_that_they_are_one_person(desk, pair):
    wife, captain = (desk.person(name)["id"] for name in ("Mrs. Hale", "Captain Hale"))
    desk.edit_gold(characters={wife: {"merged_into": captain}})
    assert (desk.state("q2"), desk.speaker("q3")) == ("agreed", "Captain Hale")
    desk.edit_gold(characters={wife: {"merged_into": None}})
    assert (desk.state("q2"), desk.speaker("q3")) == ("open", "Mrs. Hale")


def test_an_edit_of_gold_applies_once_and_conflicts_as_in_any_layer(desk, other_desk, pair, api_as):
    path = f"/api/layers/{gold_layer(desk.novel).pk}/"
    row = desk.api.get(path).json()["chapter"]["quotations"][0]

    def body(**changes):
        change = {"kind": "quotation", "key": row["value"]["id"], "base": row["version"]}
        return {
            "id": str(uuid.uuid4()),
            "label": "Edit",
            "changes": [change | {"value": row["value"] | changes}],
        }

    first = body(type="Anaphoric")
    sent = [(desk.api, first), (desk.api, first), (other_desk.api, body(type="Implicit"))]
    sent += [(other_desk.api, body() | {"reverts": first["id"]}), (api_as(pair[0].owner), body())]
    assert [api.post(f"{path}edits/", edit).status_code for api, edit in sent] == [204, 204, 409, 400, 404]
    history = desk.api.get(f"{path}history/?key={row['value']['id']}").json()["edits"]
    assert [each["by"] for each in history] == ["lead", "Quoth"]
    assert desk.api.post(f"{path}edits/", body() | {"reverts": first["id"]}).status_code == 204
    assert (desk.in_gold("q0").type, desk.state("q0")) == ("Explicit", "agreed")


def test_the_workspace_shows_where_gold_has_gaps(desk, pair):
    chapter = desk.api.get(f"/api/layers/{gold_layer(desk.novel).pk}/").json()["chapter"]
    assert (len(chapter["quotations"]), chapter["gaps"]) == (2, [list(story.span("Then she has it still"))])


def test_imported_gold_can_be_corrected_and_the_annotators_do_not_change_it(desk, pair):
    import_as_gold(desk, story.with_changes(story.ANSWERS, q4={"speaker": "wife"}))
    assert [desk.state(key) for key in ("q0", "q2", "q4")] == ["decided", "decided again", "decided again"]
    assert (desk.speaker("q4"), desk.names(), desk.questions()) == (
        "Mrs. Hale",
        ["Captain Hale", "Mrs. Hale", "Nora"],
        {},
    )
    desk.take("q2", pair[1])
    assert (desk.speaker("q2"), desk.in_gold("q0").provenance.how) == ("Mrs. Hale", "imported")
    desk.act({"type": "Supersede", "revision": 1})
    assert (desk.outcomes(), desk.speaker("q4")) == (
        ["agreed", "agreed", "decided", "agreed", "agreed"],
        "Nora",
    )
    desk.undo()
    assert desk.speaker("q4") == "Mrs. Hale"


def test_replacing_gold_by_an_import_is_asked_for_and_can_be_undone(desk, pair):
    desk.take("q2", pair[1])
    desk.name("Nora", name="Miss Nora")
    decided = desk.in_gold("q2")
    files = [
        formats.File(
            "k.json", formats.write(replace(story.BOOK, annotations=story.ANSWERS), "json")["novel.json"]
        )
    ]
    with pytest.raises(InputError, match="has gold already"):
        import_annotations(desk.novel, files, Terms("gold"))
    import_as_gold(desk, story.ANSWERS)
    imported = desk.gold
    import_as_gold(desk, story.OTHER_ANSWERS)
    desk.undo()
    assert desk.gold == imported
    assert "Undo: Import gold" in desk.page("consensus/")
    desk.undo()
    assert (desk.in_gold("q2"), desk.speaker("q4"), desk.state("q4")) == (decided, "Miss Nora", "agreed")
    desk.redo()
    assert desk.gold.quotations == imported.quotations


def test_a_novels_first_gold_is_not_lost_to_an_undo(desk):
    import_as_gold(desk, story.ANSWERS)
    desk.undo(status=[400])
    assert len(desk.gold.quotations) == 5


@pytest.mark.parametrize("format", ["json", "pdnc"])
def test_gold_of_some_chapters_is_still_that_after_an_export_and_an_import(desk, project, format):
    first_chapter = Annotations(story.ANSWERS.characters, story.ANSWERS.quotations[:3])
    for name in "AB":
        adopt_work(desk.novel, first_chapter, name=name, chapters=[0])
    export = export_novel(desk.novel, desk.lead, format=format)
    files = [formats.File(f"Key/{name}", data) for name, data in export.files.items()]
    (again,) = import_novels(project, formats.read_each(files))
    files = export_novel(again, desk.lead, format=format).files
    assert b"1 of 2 chapters settled" in files.pop("LEFT-OUT.txt")
    assert files.items() < export.files.items()
    if format == "json":
        assert json.loads(files["novel.json"])["novel"]["covered"] == [0]


def test_the_suggesters_output_is_imported_as_a_draft(db, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.management.base.prepare_database", lambda: None)
    call_command("suggest", str(STORY), "--out", str(tmp_path / "Bell"))
    call_command("import_novel", str(tmp_path / "Bell"))
    novel = Novel.objects.get()
    assert [layer.kind for layer in novel.layers.all()] == [Layer.Kind.DRAFT]
    assert "stored as the draft" in msgspec.json.encode(novel.import_report).decode()


def test_adding_what_another_lead_has_since_called_not_speech_is_a_conflict(desk, other_desk, pair):
    path = f"/api/layers/{gold_layer(desk.novel).pk}/"
    seen = desk.api.get(path).json()["chapter"]["seen"]
    other_desk.rule("q2", [])
    added = Quotation(
        "new", (story.span("Then she"),), desk.person("Nora")["id"], type="Implicit", confirmed=True
    )
    change = {"kind": "quotation", "key": "new", "base": None, "value": msgspec.to_builtins(added)}
    edit = {"id": str(uuid.uuid4()), "label": "Add", "changes": [change], "seen": seen}
    assert (desk.api.post(f"{path}edits/", edit).status_code, desk.in_gold("q2")) == (409, None)
    seen = desk.api.get(path).json()["chapter"]["seen"]
    assert desk.api.post(f"{path}edits/", edit | {"seen": seen}).status_code == 204


def test_matching_an_imported_character_takes_their_quotations_off_the_list(desk, layer_a):
    confirm(layer_a)
    renamed = (replace(c, name="Eleanor") if c.id == "nora" else c for c in story.ANSWERS.characters)
    import_as_gold(desk, replace(story.ANSWERS, characters=tuple(renamed)))
    assert desk.state("q4") == "decided again"
    desk.act({"type": "Move", "entries": [desk.person("Eleanor")["id"]], "to": desk.person("Nora")["id"]})
    assert desk.state("q4") == "decided"


def test_partial_gold_in_different_formats_has_different_names(desk, pair):
    exports = (
        export_novel(desk.novel, desk.lead, format=each, partial=True) for each in ("json", "xlsx", "pdnc")
    )
    ends = [export.as_one_file()[0].removeprefix(desk.novel.slug) for export in exports]
    assert ends == ["-gold-partial.json.zip", "-gold-partial.xlsx.zip", "-gold-partial.zip"]

"""Stage, exports, insights and scores respect the chapters that a layer covers."""

import io
import json
import re
import zipfile

import pytest
from msgspec.structs import replace

from annotator.models import Assignment
from annotator.scheme import Chapter, InputError, Span
from annotator.services.assignments import assign_novel, reassign
from annotator.services.exports import export_novel
from annotator.services.layers import write_draft
from annotator.services.novels import add_novel
from tests import story
from tests.consensus.desk import Desk, confirm, reopen, submit


def stage(desk):
    return re.search(r'aria-current="step">([^<]+)', desk.page())[1]


def finish(desk, users, first, last):
    layers = [assign_novel(desk.novel, user, first_chapter=first, last_chapter=last).layer for user in users]
    for layer in layers:
        confirm(layer)
    submit(*layers)
    return layers


@pytest.fixture
def pilot(desk, annotator_a, annotator_b):
    """The first of the two chapters, agreed and submitted."""
    return finish(desk, (annotator_a, annotator_b), 0, 0)


def test_a_settled_pilot_is_not_the_whole_novel(desk, pilot):
    assert (stage(desk), "1 of 2 chapters settled" in desk.page()) == ("Consensus", True)
    assert b"1 of 2 chapters settled" in desk.pages.get(desk.novel.project.get_absolute_url()).content
    assert b"Not complete: Chapter 2" in export_novel(desk.novel, desk.lead).files["LEFT-OUT.txt"]
    (insights,) = desk.get("insights/")["novels"]
    assert (insights["covered"], insights["counts"]["words"]) == (1, len(story.TEXT[: story.BREAK].split()))
    finish(desk, [layer.owner for layer in pilot], 1, 1)
    assert (stage(desk), list(export_novel(desk.novel, desk.lead).files)[-1]) == (
        "Gold",
        "quotation_info.csv",
    )


def test_a_program_still_gets_one_file_of_a_pilot_and_a_person_gets_the_notice(desk, pilot):
    assert desk.get("export/?format=json")["novel"]["covered"] == [0]
    download = desk.pages.get(f"/novels/{desk.novel.pk}/export/?layer=gold&format=json")
    assert zipfile.ZipFile(io.BytesIO(download.content)).namelist() == [
        "TheKey/novel.json",
        "TheKey/LEFT-OUT.txt",
    ]


def test_front_matter_that_nobody_was_given_does_not_hold_a_novel_back(
    project, lead, annotator_a, annotator_b
):
    cuts = [0, 60, story.BREAK, len(story.TEXT)]
    chapters = tuple(Chapter(f"Part {n}", Span(*cuts[n : n + 2])) for n in range(3))
    desk = Desk(lead, add_novel(project, replace(story.BOOK, chapters=chapters)))
    write_draft(desk.novel, story.DRAFT)
    finish(desk, (annotator_a, annotator_b), 1, 1)
    assert "1 of 3 chapters settled" in desk.page()
    finish(desk, (annotator_a, annotator_b), 2, 2)
    assert stage(desk) == "Gold"


def test_gold_with_open_disputes_is_exported_only_on_request_and_says_so(desk, disputed):
    with pytest.raises(InputError, match="2 open disputes"):
        export_novel(desk.novel, desk.lead)
    files = export_novel(desk.novel, desk.lead, partial=True).files
    assert b"leaves out 2 open disputes" in files["LEFT-OUT.txt"]
    assert b"Then she has it" not in files["quotation_info.csv"]


def test_only_what_both_a_layer_and_gold_cover_is_scored(desk, pilot, add_annotator, monkeypatch):
    draft = desk.get("scores/?layer=draft")
    assert (draft["figures"]["span_precision"], draft["chapters"], draft["seen_in_training"]) == (1, 1, False)
    finish(desk, (add_annotator("c"), add_annotator("d")), 1, 1)
    own = desk.get(f"scores/?layer={pilot[0].pk}")["figures"]
    assert (own["speaker"], own["span_recall"]) == (1, 1)
    desk.novel.title = "Emma"
    desk.novel.save()
    assert "was trained on this novel" in desk.page("scores/?layer=draft")


def test_reopening_or_reassigning_puts_a_novel_back_to_annotating(
    desk, annotator_a, annotator_b, add_annotator
):
    layers = finish(desk, (annotator_a, annotator_b), 0, 1)
    assert stage(desk) == "Gold"
    reopen(layers[0])
    assert (stage(desk), "Still at work: annotator-a." in desk.page()) == ("Annotating", True)
    submit(layers[0])
    reassign(Assignment.objects.get(layer=layers[1]), add_annotator("heir"))
    assert (stage(desk), "Everyone has submitted" in desk.page()) == ("Annotating", False)


def test_an_untouched_layer_can_be_withdrawn_after_it_is_reassigned(desk, layer_a, annotator_b):
    reassign(layer_a.assignment, annotator_b)
    assert "Not started" in desk.page()
    response = desk.pages.post(f"/assignments/{layer_a.assignment.pk}/withdraw/", follow=True)
    assert (response.status_code, stage(desk)) == (200, "Ready to assign")


def test_one_person_with_two_ranges_is_one_annotator(desk, annotator_a):
    layers = [*finish(desk, [annotator_a], 0, 0), *finish(desk, [annotator_a], 1, 1)]
    project = f"/api/projects/{desk.novel.project_id}/"
    (novel,) = desk.api.get(f"{project}insights/?layer=annotator-a").json()["novels"]
    assert (novel["counts"]["quotations"], novel["counts"]["characters"]) == (5, 5)
    export = json.loads(desk.api.get(f"{project}export/?layer=annotator-a&format=json").content)
    assert len(export["novel"]["annotations"]["quotations"]) == 5
    assert desk.page("export/").count(">annotator-a") == 1
    assert (
        len(desk.get(f"export/?layer={layers[1].pk}&format=json")["novel"]["annotations"]["quotations"]) == 2
    )
    hits = desk.get("concordance/?layer=annotator-a&speaker=Nora")["hits"]
    assert [hit["url"].split("?")[0] for hit in hits] == [layer.get_absolute_url() for layer in layers]

"""Accepting whole layers as gold."""

import pytest

from annotator.services.assignments import assign_novel
from tests.conftest import change, edit
from tests.consensus.desk import confirm


def accept(desk, layer, accepted=True):
    desk.act({"type": "Accept", "side": str(layer.pk), "accepted": accepted})


def test_a_single_layer_can_be_accepted_and_that_can_be_undone(desk, answered):
    desk.act({"type": "Accept", "side": str(answered.pk)})
    gold = desk.gold
    assert [q.provenance.how for q in gold.quotations] == desk.outcomes() == ["accepted"] * 5
    assert desk.disputes()["entries"] == []
    desk.undo()
    assert desk.gold.quotations == ()
    desk.redo()
    assert desk.gold == gold


def test_accepted_answers_stay_when_their_annotator_changes_them_and_new_ones_flow_in(desk, layer_a):
    confirm(layer_a, "q0", "q1", "q2")
    accept(desk, layer_a)
    edit(layer_a, "q2", speaker="wife")
    change(layer_a, {"q1": None})
    confirm(layer_a, "q3")
    assert [desk.speaker(key) for key in ("q1", "q2", "q3", "q4")] == [
        "Nora",
        "Captain Hale",
        "Mrs. Hale",
        None,
    ]
    assert [desk.state(key) for key in ("q0", "q1", "q2")] == ["accepted", "accepted again", "accepted again"]


def test_layers_for_different_chapters_are_accepted_side_by_side(desk, annotator_a, annotator_b):
    first = assign_novel(desk.novel, annotator_a, last_chapter=0).layer
    second = assign_novel(desk.novel, annotator_b, first_chapter=1).layer
    for layer in (first, second):
        confirm(layer)
        accept(desk, layer)
    assert desk.outcomes() == ["accepted"] * 5
    desk.take("q0", first)
    accept(desk, first, False)
    assert desk.outcomes() == ["decided", "unfinished", "unfinished", "accepted", "accepted"]
    desk.act({"type": "Accept", "side": None})
    assert len(desk.gold.quotations) == 1


def test_a_layer_takes_the_place_of_one_accepted_for_the_same_chapters_names_included(desk, pair):
    change(pair[1], characters={"wife": {"name": "Jane Hale", "aliases": ("Mrs. Hale",)}})
    for layer, speaker in ((pair[0], "Captain Hale"), (pair[1], "Jane Hale")):
        accept(desk, layer)
        assert (desk.speaker("q2"), desk.questions()) == (speaker, {})
    desk.undo()
    assert (desk.speaker("q2"), desk.speaker("q3"), desk.questions()) == ("Captain Hale", "Mrs. Hale", {})


@pytest.mark.parametrize(("stopped", "speaker", "kept"), [(0, "Mrs. Hale", 3), (1, "Captain Hale", 5)])
def test_a_layer_accepted_for_some_of_anothers_chapters_takes_those(
    desk, answered, annotator_b, stopped, speaker, kept
):
    layers = answered, assign_novel(desk.novel, annotator_b, last_chapter=0).layer
    accept(desk, layers[0])
    confirm(layers[1], q2={"speaker": "wife"})
    accept(desk, layers[1])
    assert (desk.speaker("q2"), len(desk.gold.quotations)) == ("Mrs. Hale", 5)
    accept(desk, layers[stopped], False)
    assert (desk.speaker("q2"), len(desk.gold.quotations)) == (speaker, kept)


def test_a_layer_that_is_set_aside_is_not_accepted(desk, pair):
    accept(desk, pair[1])
    desk.set_aside(pair[1])
    assert desk.gold.quotations == ()
    desk.act({"type": "Accept", "side": str(pair[1].pk)}, status=[400])
    desk.undo()
    assert desk.speaker("q2") == "Mrs. Hale"

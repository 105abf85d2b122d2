import uuid

import msgspec
import pytest
from msgspec.structs import replace

from annotator.scheme import Mention, Span
from annotator.services.assignments import assign_novel
from annotator.services.layers import read_layer, write_draft
from tests import story
from tests.conftest import edit, stored


def body(**changes):
    value = msgspec.to_builtins(replace(story.ANSWERS.quotations[0], **changes))
    return {
        "id": str(uuid.uuid4()),
        "label": "Edit",
        "changes": [{"kind": "quotation", "key": "q0", "base": "", "value": value}],
    }


@pytest.fixture
def send(api_as, answered):
    client = api_as(answered.owner)
    return lambda edit: client.post(f"/api/layers/{answered.pk}/edits/", edit)


def test_a_retry_applies_once_and_a_stale_edit_is_a_conflict(send, answered):
    first = body(note="one")
    assert [send(edit).status_code for edit in (first, first, body(note="two"))] == [204, 204, 409]
    assert (answered.edits.count(), stored(answered, "q0").note) == (1, "one")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"speaker": "nobody"}, "not in the list"),
        ({"parts": (Span(0, 10**6),)}, "outside the text"),
        ({"parts": (Span(80, 200),), "mentions": ()}, "another quotation"),
        ({"mentions": (Mention(Span(0, 7)),)}, "inside one part"),
        ({"note": "a\0b"}, "NUL"),
    ],
)
def test_an_invalid_edit_is_refused_whole(send, answered, changes, cause):
    assert cause in send(body(**changes)).json()["detail"]
    assert read_layer(answered) == story.ANSWERS


def test_suggestions_follow_the_layers_own_answers_and_store_nothing(api_as, layer_a, layer_b):
    def suggested(layer):
        found = api_as(layer.owner).get(f"/api/layers/{layer.pk}/suggestions/?at=0").json()["suggestions"]
        return {each["quotation"]["id"]: each["quotation"] for each in found}

    before = suggested(layer_b)
    edit(layer_a, "q0", addressees=("wife",), suggested=("mentions",))
    edit(layer_a, "q4", confirmed=True)
    layer = read_layer(layer_a)
    mine = suggested(layer_a)
    assert mine["q0"]["addressees"] == mine["q0"]["mentions"][0]["referents"] == ["wife"]
    assert "q4" not in mine
    assert (read_layer(layer_a), suggested(layer_b)) == (layer, before)


@pytest.mark.parametrize(
    ("path", "queries"), [("chapters/1/", 5), ("suggestions/?at=0", 6), ("overview/", 5), ("", 7)]
)
def test_the_hot_reads_take_few_queries(api_as, answered, django_assert_max_num_queries, path, queries):
    client = api_as(answered.owner)
    assert answered.novel.text
    with django_assert_max_num_queries(queries):
        assert client.get(f"/api/layers/{answered.pk}/{path}").status_code == 200


def test_a_save_takes_few_queries(send, django_assert_max_num_queries):
    with django_assert_max_num_queries(14):
        assert send(body(note="one")).status_code == 204


def test_an_imported_draft_is_shown_as_it_is_and_only_its_gaps_are_filled(api_as, novel, annotator_a):
    write_draft(novel, story.with_changes(story.DRAFT, q0={"speaker": "wife", "addressees": ()}), keep=True)
    layer = assign_novel(novel, annotator_a).layer
    first = (
        api_as(annotator_a)
        .get(f"/api/layers/{layer.pk}/suggestions/?at=0")
        .json()["suggestions"][0]["quotation"]
    )
    assert (first["speaker"], "nora" in first["addressees"], len(first["suggested"])) == ("wife", True, 5)

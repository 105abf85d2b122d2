"""A lead's corrections of who is who hold for later lists, and can be taken back."""

import pytest

from annotator.scheme import Character
from annotator.services.assignments import assign_novel
from tests.conftest import change
from tests.consensus.desk import confirm


def merge_on_the_page(desk, name, into):
    desk.act({"type": "Move", "entries": [desk.person(name)["id"]], "to": desk.person(into)["id"]})


def merge_in_gold(desk, name, into):
    desk.edit_gold(characters={desk.person(name)["id"]: {"merged_into": desk.person(into)["id"]}})


@pytest.mark.parametrize("merge", [merge_on_the_page, merge_in_gold])
@pytest.mark.parametrize(("name", "into"), [("Nora", "Mrs. Hale"), ("Mrs. Hale", "Nora")])
def test_a_later_assignment_follows_a_merge(desk, annotator_a, annotator_b, merge, name, into):
    def annotate(chapter):
        for user in (annotator_a, annotator_b):
            confirm(assign_novel(desk.novel, user, first_chapter=chapter, last_chapter=chapter).layer)

    annotate(0)
    merge(desk, name, into)
    annotate(1)
    assert (desk.names(), desk.speaker("q3"), desk.speaker("q4")) == (["Captain Hale", into], into, into)
    assert (desk.questions(), desk.outcomes()) == ({}, ["agreed"] * 5)
    assert [side["begins"] for side in desk.disputes()["sides"]] == ["Chapter 1"] * 2 + ["Chapter 2"] * 2


def test_a_newcomer_is_not_misled_by_one_entry_that_a_lead_has_moved(desk, pair, add_annotator):
    entry = desk.person("Captain Hale")["entries"][0][0]["id"]
    desk.act({"type": "Move", "entries": [entry], "to": desk.person("Nora")["id"]})
    confirm(assign_novel(desk.novel, add_annotator("newcomer")).layer)
    for name in ("Captain Hale", "Nora"):
        assert [own["name"] for own in desk.person(name)["entries"][2]] == [name]


@pytest.mark.parametrize("merge", [merge_on_the_page, merge_in_gold])
def test_a_leads_own_merge_is_not_listed_for_another_look(desk, pair, merge):
    desk.name("Mrs. Hale", gender="F")
    merge(desk, "Nora", "Mrs. Hale")
    assert desk.disputes()["summary"]["reopened"] == 0
    change(pair[0], characters={"nora": {"name": "Norah"}})
    assert desk.person("Mrs. Hale")["reopened"]


def test_someone_else_takes_back_same_person_as_in_what_is_decided(desk, pair):
    change(pair[0], {"q2": {"speaker": "maid"}}, {"maid": Character("maid", "The maid")})
    desk.take("q2", pair[0])
    merge_on_the_page(desk, "The maid", "Nora")
    assert desk.speaker("q2") == "Nora"
    desk.act({"type": "Move", "entries": [f"{pair[0].pk}:maid"], "to": None})
    assert (desk.speaker("q2"), desk.state("q2")) == ("The maid", "decided")
    assert desk.person("Nora")["character"]["aliases"] == []


def test_someone_else_on_one_entry_takes_back_the_merge_for_every_list(desk, pair):
    merge_on_the_page(desk, "Nora", "Mrs. Hale")
    desk.act({"type": "Move", "entries": [f"{pair[0].pk}:nora"], "to": None})
    assert (desk.names(), desk.speaker("q4"), desk.questions()) == (
        ["Captain Hale", "Mrs. Hale", "Nora"],
        "Nora",
        {},
    )


def test_accepting_a_layer_keeps_the_name_that_a_leads_merge_kept(desk, pair):
    added = {"tom": Character("tom", "Tom"), "gray": Character("gray", "Mr. Gray")}
    change(pair[0], {"q0": {"speaker": "gray"}}, added)
    desk.take("q0", pair[0])
    merge_on_the_page(desk, "Tom", "Mr. Gray")
    desk.act({"type": "Accept", "side": str(pair[0].pk)})
    assert (desk.speaker("q0"), desk.questions()) == ("Mr. Gray", {})


def test_an_entry_with_the_names_of_two_who_are_merged_stands_for_them(desk, pair):
    change(pair[0], characters={"tom": Character("tom", "Tom"), "gray": Character("gray", "Mr. Gray")})
    merge_on_the_page(desk, "Tom", "Mr. Gray")
    change(pair[1], characters={"both": Character("both", "Tom Gray", ("Tom", "Mr. Gray"))})
    assert [own["name"] for own in desk.person("Mr. Gray")["entries"][1]] == ["Tom Gray"]


def test_a_deleted_character_whom_a_later_decision_names_is_listed_for_another_look(desk, pair):
    change(pair[0], {"q2": {"speaker": "maid"}}, {"maid": Character("maid", "The maid")})
    desk.name("The maid")
    desk.edit_gold(characters={desk.person("The maid")["id"]: None})
    assert not desk.person("The maid")["reopened"]
    desk.take("q2", pair[0])
    assert desk.person("The maid")["reopened"]
    merge_on_the_page(desk, "The maid", "Nora")
    assert (desk.speaker("q2"), desk.disputes()["summary"]["reopened"]) == ("Nora", 0)


def test_the_methods_of_the_present_figures_say_that_a_lead_corrected_matches(desk, pair):
    def is_said():
        return "corrected some matches" in desk.get("agreement/")["headline"]["methods"]

    assert not is_said()
    merge_on_the_page(desk, "Nora", "Mrs. Hale")
    assert is_said()
    desk.undo()
    assert not is_said()
    desk.act({"type": "Move", "entries": [f"{pair[0].pk}:nora"], "to": None})
    assert is_said()

import re

import pytest
from playwright.sync_api import expect

from annotator.services.layers import read_characters, read_layer
from tests import story
from tests.browser.workspace_page import WorkspacePage
from tests.conftest import stored


@pytest.fixture
def work(page_as, answered):
    return WorkspacePage(page_as(answered.owner), answered)


def test_enter_saves_what_is_on_screen_across_chapters_and_submits(page_as, layer_a):
    work = WorkspacePage(page_as(layer_a.owner), layer_a)
    seen = []
    for _ in story.DRAFT.quotations:
        seen.append(work.current.locator(".speaker").inner_text())
        work.press("Enter")
    expect(work.page.get_by_text("Every quotation is confirmed.")).to_be_visible()
    layer = read_layer(layer_a)
    names = {character.id: character.name for character in layer.characters}
    assert [names[q.speaker] for q in layer.quotations if q.confirmed] == seen
    work.submit()
    work.press("x")
    assert read_layer(layer_a) == layer


def test_answering_by_keyboard_alone(page_as, unaided):
    work = WorkspacePage(page_as(unaided.owner), unaided)
    work.press("Shift+C", "a", "p", "Enter", "d", "n", "o", "Enter", "r", "r")
    work.press("ArrowRight", "v", "ArrowRight", "p", "Enter")
    first, right = stored(unaided, "q0"), story.ANSWERS.quotations[0]
    assert (first.speaker, first.addressees, first.type) == ("captain", ("nora",), "Explicit")
    assert first.referring_expression == right.referring_expression
    assert [mention.referents for mention in first.mentions] == [("nora",), ("nora",)]
    work.press("p", "w", "a", "f", "n")
    work.page.keyboard.type("Is it her?")
    work.press("Enter")
    second = stored(unaided, "q1")
    assert (second.speaker, second.addressees, second.flagged, second.note) == (
        "nora",
        ("captain",),
        True,
        "Is it her?",
    )
    assert not second.confirmed


def test_join_split_and_not_speech_are_undone_after_a_reload(work, answered):
    work.press("ArrowDown", "k")
    assert len(read_layer(answered).quotations) == 6
    work.press("j", "ArrowDown", "x")
    assert [q.id for q in read_layer(answered).quotations] == ["q0", "q1", "q3", "q4"]
    work.page.reload()
    work.settle()
    for label in ("Not speech", "Join with the previous quotation", "Split"):
        work.press("Control+z")
        expect(work.page.get_by_text(f"Undone: {label}")).to_be_visible()
    work.settle()
    assert read_layer(answered) == story.ANSWERS
    work.press("y", "h")
    expect(work.page.get_by_role("dialog")).to_contain_text("Redo: Split")


def test_a_new_alias_offers_its_occurrences(work, answered):
    dialog = work.edit_character("Mrs. Hale")
    dialog.get_by_label("Another name for them").fill("the key")
    work.press("Enter")
    dialog.get_by_role("checkbox").last.uncheck()
    work.click("Add 1 mention")
    assert stored(answered, "q0").mentions[1].span == story.span("the key")
    assert stored(answered, "q4") == story.ANSWERS.quotations[4]
    work.click("Split off")
    expect(work.page.get_by_text("is now a character of their own, in 1 quotation")).to_be_attached()
    work.settle()
    assert stored(answered, "q0").mentions[1].referents == (read_characters(answered)[-1].id,)


def test_deleting_a_character_hands_on_its_uses_in_every_chapter(work, answered):
    work.edit_character("Nora").get_by_label("Another character").select_option(label="Mrs. Hale")
    work.click("Delete, and give them the uses")
    expect(work.page.get_by_role("dialog")).to_be_hidden()
    work.settle()
    assert [q.speaker for q in read_layer(answered).quotations] == [
        "captain",
        "wife",
        "captain",
        "wife",
        "wife",
    ]
    work.press("u")
    assert read_layer(answered).quotations == story.ANSWERS.quotations


def test_search_leads_to_another_chapter_and_work_resumes_there(work, answered):
    work.press("/")
    work.page.keyboard.type("GARDEN")
    work.page.get_by_role("list", name="Results").get_by_role("button", name=re.compile("garden")).click()
    expect(work.page.locator("mark.found")).to_have_text("garden")
    with work.page.expect_response("**/position/"):
        pass
    expect(WorkspacePage(work.page, answered).current).to_contain_text("Mrs. Hale")


def test_those_who_are_present_are_addressed(page_as, unaided):
    work = WorkspacePage(page_as(unaided.owner), unaided)
    for who, way in (("captain", "main"), ("nora", "toggle"), ("wife", "toggle")):
        work.choose(who, way)
    work.press("g", "Enter")
    work.choose("nora", "main")
    work.press("Enter")
    assert stored(unaided, "q1").addressees == ("captain", "wife")


def test_a_lead_can_read_a_layer_but_not_change_it(page_as, lead, answered):
    work = WorkspacePage(page_as(lead), answered)
    work.press("ArrowDown", "x", "2", "Enter")
    expect(work.state).to_have_text("Read only")
    expect(work.current).to_contain_text("Nora")
    assert read_layer(answered) == story.ANSWERS

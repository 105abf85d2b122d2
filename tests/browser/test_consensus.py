import io
import zipfile

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from annotator.services.assignments import adopt_work
from annotator.services.gold import current_gold, gold_layer
from tests import story
from tests.browser.workspace_page import WorkspacePage, drag
from tests.conftest import change
from tests.consensus.desk import Desk, confirm, reopen, submit


def press(page, *keys):
    for key in keys:
        page.wait_for_selector(".consensus[aria-busy=false] :is(.verdict, .editing)")
        page.keyboard.press(key)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_selector(".consensus[aria-busy=false]")


def speakers(novel):
    gold = current_gold(novel).annotations
    names = {character.id: character.name for character in gold.characters}
    return [names[quotation.speaker] for quotation in gold.quotations]


def test_three_people_go_through_two_rounds_to_gold(page_as, lead, novel, disputed):
    leading, first, second = (page_as(user) for user in (lead, *(layer.owner for layer in disputed)))
    leading.goto(f"/novels/{novel.pk}/consensus/")
    leading.get_by_role("button", name="Open round 1").click()

    for page in (first, second):
        page.goto("/")
        page.get_by_role("link", name="Discuss round 1").click()
        expect(page.get_by_role("navigation", name="Disputes").get_by_role("listitem")).to_have_count(2)
    first.get_by_label("Comment").fill("She is in the garden, so it is the captain.")
    first.get_by_role("button", name="Send").click()
    expect(first.get_by_role("form", name="Discussion").locator("p")).to_have_count(1)
    second.reload()
    expect(second.get_by_role("form", name="Discussion")).to_contain_text("She is in the garden")
    with second.expect_popup() as popup:
        second.get_by_role("link", name="Change my answer").click()
    work = WorkspacePage(popup.value)
    work.answer.get_by_role("button", name="Speaker: Captain Hale").click()
    work.settle()

    leading.get_by_role("button", name="Open round 2").click()
    expect(leading.locator("td.bar")).to_have_text(["2", "1", "1"])
    leading.get_by_role("link", name="Settle disputes").click()
    press(leading, "Shift+2", "Shift+1", "Enter")
    leading.get_by_role("link", name="Download gold").click()
    with leading.expect_download() as download:
        leading.get_by_role("button", name="Download").click()
    table = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).read("TheKey/quotation_info.csv")
    assert '''"Mrs. Hale","['Nora']","Explicit"''' in table.decode()
    made = [(q.provenance.how, q.provenance.round) for q in current_gold(novel).annotations.quotations]
    assert made == [("agreed", 1), ("agreed", 1), ("agreed", 1), ("decided", 2), ("agreed", 1)]

    submit(*disputed)
    first.goto("/")
    first.get_by_role("link", name="Compare with gold").click()
    expect(first.locator("tr.disputed")).to_have_text(["AddresseesCaptain Hale, NoraNora"])


def test_a_swapped_conversation_is_settled_at_once_and_undone(page_as, lead, novel):
    swapped = {
        q.id: {"speaker": q.addressees[0], "addressees": (q.speaker,)} for q in story.ANSWERS.quotations[:3]
    }
    adopt_work(novel, story.with_changes(story.ANSWERS, **swapped), name="One")
    adopt_work(novel, story.ANSWERS, name="Other")
    page = page_as(lead)
    page.goto(f"/novels/{novel.pk}/consensus/disputes/")
    press(page, "r", "2")
    assert speakers(novel) == ["Captain Hale", "Nora", "Captain Hale", "Mrs. Hale", "Nora"]
    press(page, "u", "h")
    assert current_gold(novel).open_disputes == 3
    expect(page.locator(".sides")).not_to_contain_text("Other")


def test_the_lead_gives_another_answer_where_both_were_wrong(page_as, lead, novel, disputed):
    page = page_as(lead)
    page.goto(f"/novels/{novel.pk}/consensus/disputes/?listing=all")
    page.get_by_role("button", name="Have you seen the key").click()
    press(page, "e", "s")
    page.keyboard.type("The Parrot")
    press(page, "Enter", "Enter")
    assert speakers(novel)[0] == "The Parrot"
    drag(page, story.span("shook the rain"))
    press(page, "q", "1", "i", "Enter")
    assert current_gold(novel).annotations.quotations[0].parts == (story.span("shook the rain"),)


@pytest.fixture
def three_disputes(novel):
    """On the speakers of q0, q2 and q4, with no run among them."""
    other = story.with_changes(
        story.ANSWERS, q0={"speaker": "wife"}, q2={"speaker": "nora"}, q4={"speaker": "group"}
    )
    return [
        adopt_work(novel, own, name=name).layer for name, own in (("One", story.ANSWERS), ("Other", other))
    ]


def disputes_page(page_as, lead, novel, query=""):
    page = page_as(lead)
    page.goto(f"/novels/{novel.pk}/consensus/disputes/{query}")
    page.wait_for_selector(".consensus[aria-busy=false]")
    return page


def test_a_double_click_decides_one_dispute(page_as, lead, novel, three_disputes):
    page = disputes_page(page_as, lead, novel)
    box = page.get_by_role("button", name="Take One").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(page.locator(".verdict .section-head")).to_contain_text("2 of 3")
    press(page, "ArrowDown")
    assert current_gold(novel).open_disputes == 2


def test_keys_pressed_during_a_save_wait_for_their_dispute(page_as, lead, novel, three_disputes):
    page, held = disputes_page(page_as, lead, novel), []
    page.route("**/actions/", lambda route: held.append(route), times=1)
    page.keyboard.type("12cHmm")
    page.wait_for_timeout(200)
    held[0].continue_()
    expect(page.get_by_label("Comment")).to_have_value("Hmm")
    assert (speakers(novel)[::2], current_gold(novel).open_disputes) == (["Captain Hale", "Nora"], 1)


def test_a_stale_decision_is_refused_and_takes_the_keys_behind_it_along(page_as, lead, novel, three_disputes):
    page, held = disputes_page(page_as, lead, novel), []
    Desk(lead, novel).take("q0", three_disputes[1])
    page.route("**/actions/", lambda route: held.append(route), times=1)
    page.keyboard.type("11")
    page.wait_for_timeout(200)
    held[0].continue_()
    expect(page.get_by_role("status").last).to_contain_text("has changed this")
    expect(page.locator(".verdict")).to_contain_text("In gold: decided by lead")
    press(page, "h")
    assert (speakers(novel)[0], current_gold(novel).open_disputes) == ("Mrs. Hale", 2)


def test_undo_inside_another_answer_is_that_answers_own(page_as, lead, novel, three_disputes):
    page = disputes_page(page_as, lead, novel)
    press(page, "1", "e", "a", "Control+z", "Control+z", "Enter")
    assert [(q.type, q.provenance.how) for q in current_gold(novel).annotations.quotations[:3:2]] == [
        ("Explicit", "decided"),
        ("Implicit", "decided"),
    ]


def test_a_mix_that_has_someone_speak_only_to_themselves_says_so(page_as, lead, novel):
    swapped = {"speaker": "nora", "addressees": ("captain",)}
    adopt_work(novel, story.ANSWERS, name="One")
    adopt_work(novel, story.with_changes(story.ANSWERS, q2=swapped), name="Other")
    page = disputes_page(page_as, lead, novel)
    press(page, "Shift+1", "Shift+2")
    expect(page.locator(".verdict")).to_contain_text("Captain Hale speaks only to themselves")


def test_two_people_become_one_only_on_confirming(page_as, lead, novel, disputed):
    reopen(disputed[0])
    change(disputed[0], characters={"nora": {"name": "Norah"}})
    page, desk = disputes_page(page_as, lead, novel), Desk(lead, novel)
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Same person as…").click()
    page.keyboard.press("ArrowDown")
    page.get_by_label("The same person as").select_option(label="Mrs. Hale")
    assert len(desk.names()) == 3
    page.get_by_role("button", name="They are one person").click()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    assert desk.names() == ["Captain Hale", "Mrs. Hale"]


def test_lists_and_their_counts_say_what_is_so(page_as, lead, novel, layer_a, layer_b, add_annotator):
    page = disputes_page(page_as, lead, novel)
    expect(page.get_by_role("link", name="gold")).to_have_count(0)
    desk = Desk(lead, novel)
    confirm(layer_a, "q0", "q1", "q2")
    confirm(layer_b, q2={"speaker": "wife"})
    page.reload()
    page.get_by_label("Filter by state").select_option("open")
    page.get_by_label("List").select_option("unfinished")
    rows = page.get_by_role("navigation", name="Disputes").get_by_role("listitem")
    expect(rows).to_have_count(2)
    expect(page.get_by_role("button", name="Quotations")).to_contain_text("1 open")
    page.get_by_label("Filter by state").select_option("settled")
    expect(page.locator(".empty")).to_contain_text("fits the filters")
    for key in ("q0", "q1"):
        desk.take(key, layer_a)
    page.get_by_label("List").select_option("audit")
    expect(page.locator(".empty")).to_contain_text("nothing to audit")


def test_the_lead_splits_joins_and_adds_in_golds_workspace_and_undoes_it(page_as, lead, novel, disputed):
    desk, page = Desk(lead, novel), disputes_page(page_as, lead, novel)
    press(page, "1", "ArrowUp")
    start = desk.gold
    page.keyboard.press("w")
    page.wait_for_url(f"**{gold_layer(novel).get_absolute_url()}*")
    work = WorkspacePage(page)
    expect(work.answer).to_contain_text("In gold: decided by lead")
    work.press("ArrowUp", "k", "Enter", "j")
    work.drag(story.span("shook the rain"))
    work.press("q", "s")
    page.keyboard.type("A parrot")
    work.press("Enter", "i", "Enter")
    assert [len(q.parts) for q in desk.gold.quotations] == [1, 1, 1, 2, 1]
    assert speakers(novel)[0] == "A parrot"
    work.press(".")
    expect(page.locator("mark.gap")).to_have_text(["You are both too early"])
    work.press(*"u" * 7, wait=False)
    work.settle()
    assert [replace(q, id="") for q in desk.gold.quotations] == [replace(q, id="") for q in start.quotations]
    work.press("u")
    expect(page.locator("mark.gap")).to_have_text(["Then she has it still"])


def test_back_from_the_workspace_shows_gold_as_it_now_is(page_as, lead, novel, disputed):
    page = disputes_page(page_as, lead, novel)
    press(page, "1", "ArrowUp")
    page.keyboard.press("w")
    page.wait_for_url(f"**{gold_layer(novel).get_absolute_url()}*")
    WorkspacePage(page).press("a")
    page.go_back()
    expect(page.get_by_role("row", name="Type").get_by_role("cell").last).to_have_text("Anaphoric")

import io
import zipfile

from playwright.sync_api import expect

from annotator.services.assignments import adopt_work
from annotator.services.gold import current_gold
from tests import story
from tests.browser.workspace_page import WorkspacePage, drag


def press(page, *keys):
    for key in keys:
        page.wait_for_selector(".consensus[aria-busy=false] :is(.verdict, .editing)")
        page.keyboard.press(key)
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

"""The main job, through a real installation: a novel goes in, two people annotate it, and gold comes out."""

import ast
import re
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from annotator.sample import STORY
from benchmarks.installation import installation
from benchmarks.people import PASSWORD
from tests.browser.workspace_page import WorkspacePage
from tests.corpus import TEXTS
from tests.deployment.conftest import MODES

NOVELS = [
    pytest.param(STORY, id="sample"),
    pytest.param(TEXTS / "pride-and-prejudice.txt", id="austen", marks=pytest.mark.corpus),
]


@pytest.fixture(scope="module", params=MODES)
def quoth(request, browser):
    with installation(production=request.param) as quoth:
        quoth.start()
        context = browser.new_context()
        join(context.new_page(), quoth.first_lead_link(), "lead")
        quoth.lead = context.storage_state()
        context.close()
        yield quoth


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def set_up(quoth, new_page, path):
    """Takes a novel as far as the assigning form, with two annotators ticked."""
    lead = new_page(quoth.url, storage_state=quoth.lead)
    lead.goto("/")
    lead.get_by_label("Project name").fill("Dialogue")
    lead.get_by_role("button", name="Create project").click()
    project = lead.url
    lead.get_by_role("link", name="Add a novel").click()
    lead.get_by_label("Files", exact=True).set_input_files(path)
    lead.get_by_role("button", name="Add", exact=True).click()
    expect(lead.get_by_label("Title 1", exact=True)).to_be_visible()
    preview = lead.url

    annotators = {f"{path.stem}-{letter}": new_page(quoth.url) for letter in "ab"}
    lead.goto(f"{project}people/")
    for name, page in annotators.items():
        lead.get_by_role("button", name="Create invitation link").click()
        join(page, lead.get_by_label("Link", exact=True).input_value(), name)

    lead.goto(preview)
    expect(lead.locator(".excerpt mark").first).to_be_visible(timeout=90_000)
    lead.get_by_role("link", name="Looks right").click()
    for name in annotators:
        lead.get_by_label(name).check()
    return lead, annotators


@pytest.mark.parametrize("path", NOVELS)
def test_from_a_text_to_gold(quoth, new_page, path):
    lead, annotators = set_up(quoth, new_page, path)
    lead.get_by_label("To", exact=True).select_option(label="Chapter 1")
    lead.get_by_label("Suggested answers").select_option("all")
    lead.get_by_role("button", name="Assign", exact=True).click()

    for number, page in enumerate(annotators.values()):
        page.goto("/")
        page.get_by_role("link", name="Start annotating").click()
        work = WorkspacePage(page)
        expect(page.locator(".margin-label.confirmed")).to_have_count(0)
        count = page.locator(".margin-label").count()
        work.press(*["Enter"] * (count - 1))
        if number:
            work.press("s")
            page.keyboard.type("The Stranger")
            work.press("Enter")
        work.press("Enter")
        work.submit()

    lead.reload()
    lead.get_by_role("link", name=re.compile(r"Settle \d disputes")).click()
    expect(lead.get_by_role("row", name=re.compile("Not on every list"))).to_contain_text("The Stranger")
    lead.get_by_role("button", name="Accept all as proposed").click()
    expect(lead.locator("tr.disputed").first).to_contain_text("The Stranger")
    lead.keyboard.press("2")
    lead.get_by_role("link", name="Download partial gold").click()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download").click()

    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name.split("/")[1]: name for name in archive.namelist()}
        text, gold = (
            archive.read(files["novel_text.txt"]).decode(),
            pd.read_csv(archive.open(files["quotation_info.csv"])),
        )
    assert set(files) == {"novel_text.txt", "character_info.csv", "quotation_info.csv", "LEFT-OUT.txt"}
    assert "Gutenberg" not in text
    assert (len(gold), gold.speaker.iloc[-1]) == (count, "The Stranger")
    for spans, parts in zip(gold.quoteByteSpans, gold.subQuotationList, strict=True):
        assert [text[start:end] for start, end in ast.literal_eval(spans)] == ast.literal_eval(parts)


def annotate(page, stranger_at):
    """Confirm every suggestion, answer where there is none, and give a few quotations to a new character."""
    page.goto("/")
    page.get_by_role("link", name="Start annotating").click()
    work = WorkspacePage(page)
    expect(page.locator(".totals")).to_contain_text("0 of")
    total = int(page.locator(".totals").inner_text().split()[2])
    for number in range(total):
        shown = page.wait_for_function(_UNCONFIRMED, polling=5).json_value()
        if number in stranger_at:
            work.press("s")
            page.keyboard.type("The Stranger")
            work.press("Enter")
        work.press(*["1"] * ("No speaker" in shown), *["i"] * ("(suggested" in shown), "Enter", wait=False)
    expect(page.locator(".totals")).to_have_text(f"{total} of {total} confirmed")
    work.submit()
    return total


_UNCONFIRMED = """() => document.querySelector(".margin-label.suggested[aria-current=true]")?.title"""


def speaker_agreement(lead, novel):
    lead.goto(f"{novel}consensus/agreement/")
    return lead.locator(".headline").get_by_role("row", name="Speaker").inner_text()


@pytest.mark.corpus
def test_three_people_take_ten_chapters_through_two_rounds_to_gold(quoth, new_page):
    lead, annotators = set_up(quoth, new_page, TEXTS / "jane-eyre.txt")
    novel, (first, second) = lead.url.split("#")[0], annotators.values()
    expect(lead.locator("[data-job] progress")).to_have_count(0, timeout=120_000)
    lead.reload()
    for name in annotators:
        lead.get_by_label(name).check()
    titles = lead.get_by_label("To", exact=True).locator("option").all_inner_texts()
    one = next(
        at for at, title in enumerate(titles) if re.fullmatch(r"chapter (1|i)\.?", title, re.IGNORECASE)
    )
    lead.get_by_label("From", exact=True).select_option(index=one)
    lead.get_by_label("To", exact=True).select_option(index=one + 9)
    lead.get_by_role("button", name="Assign", exact=True).click()
    total = annotate(first, ())
    annotate(second, (3, 200, 400))

    blind = speaker_agreement(lead, novel)
    lead.goto(f"{novel}consensus/")
    lead.get_by_role("button", name="Open round 1").click()
    disputes = int(lead.locator("td.bar").first.inner_text())
    second.goto("/")
    second.get_by_role("link", name="Discuss round 1").click()
    expect(second.get_by_role("navigation", name="Disputes").get_by_role("listitem")).to_have_count(
        min(disputes, 150)
    )
    second.get_by_label("Comment").fill("I take it back: this is not speech.")
    second.get_by_role("button", name="Send", exact=True).click()
    first.goto("/")
    first.get_by_role("link", name="Discuss round 1").click()
    expect(first.get_by_role("form", name="Discussion")).to_contain_text("I take it back")
    for page in (second, first):
        with page.expect_popup() as popup:
            page.get_by_role("link", name="Change my answer").click()
        work = WorkspacePage(popup.value)
        work.press("x")
        work.submit()

    lead.get_by_role("button", name="Open round 2").click()
    expect(lead.locator("td.bar")).to_have_text([str(n) for n in (disputes, disputes - 1, disputes - 1)])
    lead.get_by_role("link", name="Settle disputes").click()
    lead.get_by_role("button", name="Accept all as proposed").click()
    lead.wait_for_selector(".consensus[aria-busy=false] .verdict")
    lead.keyboard.type("2" * (disputes - 1))
    expect(lead.locator(".banner")).to_contain_text(f"10 of {len(titles)} chapters settled", timeout=120_000)
    lead.get_by_role("link", name="Download partial gold").click()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        gold = pd.read_csv(archive.open("JaneEyre/quotation_info.csv"))
        left_out = archive.read("JaneEyre/LEFT-OUT.txt").decode()
    assert (len(gold), gold.speaker.isna().sum(), "The Stranger" in set(gold.speaker)) == (total - 1, 0, True)
    assert f"Not complete: {titles[0]}" in left_out or f"Not complete: {titles[10]}" in left_out
    assert speaker_agreement(lead, novel) == blind

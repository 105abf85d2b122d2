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


@pytest.mark.parametrize("path", NOVELS)
def test_from_a_text_to_gold(quoth, new_page, path):
    lead = new_page(quoth.url, storage_state=quoth.lead)
    lead.goto("/")
    lead.get_by_label("Project name").fill("Dialogue")
    lead.get_by_role("button", name="Create project").click()
    project = lead.url
    lead.get_by_role("link", name="Add a novel").click()
    lead.get_by_label("Files", exact=True).set_input_files(path)
    lead.get_by_role("button", name="Add", exact=True).click()
    expect(lead.get_by_label("Title 1", exact=True)).to_have_value("Chapter 1")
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
    lead.get_by_label("To", exact=True).select_option(label="Chapter 1")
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
    lead.get_by_role("link", name="Download gold").click()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download").click()

    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name.split("/")[1]: name for name in archive.namelist()}
        text, gold = (
            archive.read(files["novel_text.txt"]).decode(),
            pd.read_csv(archive.open(files["quotation_info.csv"])),
        )
    assert set(files) == {"novel_text.txt", "character_info.csv", "quotation_info.csv"}
    assert "Gutenberg" not in text
    assert (len(gold), gold.speaker.iloc[-1]) == (count, "The Stranger")
    for spans, parts in zip(gold.quoteByteSpans, gold.subQuotationList, strict=True):
        assert [text[start:end] for start, end in ast.literal_eval(spans)] == ast.literal_eval(parts)

"""Every page, in light and dark, with markup in everything that a user can write."""

import pytest
from lxml import etree
from msgspec.structs import replace
from playwright.sync_api import expect

from annotator.models import Layer
from annotator.services.consensus.rounds import open_round
from annotator.services.gold import gold_layer
from annotator.services.layers import write_layer
from annotator.services.projects import update_project
from tests import story
from tests.browser.workspace_page import WorkspacePage

MARKUP = "<img src=x id=injected></script>"


@pytest.fixture
def marked_up(lead, novel, disputed):
    update_project(novel.project, name=MARKUP, guidelines=f"# Rules\n\n{MARKUP} [link](javascript:alert(1))")
    novel.title = novel.author = MARKUP
    novel.chapters = [replace(chapter, title=MARKUP) for chapter in novel.chapters]
    novel.save()
    for layer, answers in zip(disputed, (story.ANSWERS, story.OTHER_ANSWERS), strict=True):
        named = tuple(replace(c, name=c.name + MARKUP, aliases=(layer.name,)) for c in answers.characters[:3])
        noted = story.with_changes(answers, q0={"note": MARKUP}, q2={"note": MARKUP, "flagged": True})
        write_layer(layer, replace(noted, characters=named))
    Layer.objects.filter(pk=disputed[1].pk).update(name=MARKUP)
    open_round(novel, lead)
    return novel


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible_and_show_markup_as_text(
    page_as, accessibility_faults, lead, marked_up, disputed, scheme
):
    def check(page):
        assert page.locator("#injected, a[href^=javascript]").count() == 0, page.url
        assert accessibility_faults(page) == [], page.url

    work = WorkspacePage(page_as(disputed[0].owner, color_scheme=scheme), disputed[0])
    check(work.page)
    for opener in ("Keys", "History", "Submit…", "Guidelines", "Chapters", "Find"):
        work.click(opener)
        check(work.page)
        work.press("Escape")
    work.click("Characters")
    work.edit_character(f"Nora{MARKUP}")
    check(work.page)

    page, novel, project = (
        page_as(lead, color_scheme=scheme),
        marked_up.get_absolute_url(),
        marked_up.project.get_absolute_url(),
    )
    ready = {
        f"{novel}insights/": "svg",
        f"{novel}consensus/disputes/?at=0": ".verdict",
        f"{novel}consensus/disputes/": ".character-disputes",
        gold_layer(marked_up).get_absolute_url(): "mark.gap",
    }
    paths = [
        f"{novel}{name}"
        for name in ("", "preview/", "export/", "consensus/", "consensus/agreement/", "scores/?layer=draft")
    ]
    for path in (
        *ready,
        *paths,
        "/",
        project,
        *(f"{project}{name}/" for name in ("upload", "people", "guidelines", "agreement")),
    ):
        assert page.goto(path).ok
        page.wait_for_selector(ready.get(path, "h1"))
        check(page)


def test_a_mark_of_a_chart_leads_to_its_quotations(page_as, answered):
    page = page_as(answered.owner)
    page.goto(f"/novels/{answered.novel_id}/insights/")
    page.locator("xpath=//*[@*[local-name()='href']='#speaker=Nora']/*[local-name()='rect']").click()
    concordance = page.get_by_role("region", name="Concordance")
    expect(concordance.get_by_role("row")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").last.click()
    assert "Captain" in "".join(etree.parse(download.value.path()).getroot().itertext())
    concordance.get_by_role("link", name="Chapter 2").click()
    expect(WorkspacePage(page).current).to_contain_text("Nora")


def test_a_slow_page_shows_that_it_is_loading(page_as, lead, novel):
    page = page_as(lead)
    page.goto(novel.get_absolute_url())
    # With 204 the browser stays on this page, as it does while it waits.
    page.route("**/export/", lambda route: route.fulfill(status=204))
    bar = page.get_by_role("progressbar", name="Loading")
    expect(bar).to_have_count(0)
    page.get_by_role("link", name="Export").click(no_wait_after=True)
    expect(bar).to_have_css("opacity", "1")


def test_an_export_shows_progress_until_its_file_arrives(page_as, answered):
    page = page_as(answered.owner)
    page.goto(f"/novels/{answered.novel_id}/export/")
    with page.expect_download():
        page.get_by_role("button", name="Download").click()
    status = page.get_by_text("Preparing the file")
    expect(status).to_have_count(0)
    # The first download must not end the wait for the second.
    page.route("**/export/?*", lambda route: route.fulfill(status=204))
    page.get_by_role("button", name="Download").click(no_wait_after=True)
    page.wait_for_timeout(500)
    expect(status).to_be_visible()

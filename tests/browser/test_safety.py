"""Ways in which annotation tools lose or bend their users' work."""

import random

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.scheme import Annotations, Book, Character, Quotation, Span
from annotator.services.assignments import assign_novel, submit_assignment
from annotator.services.exports import export_novel
from annotator.services.layers import read_characters, read_layer, write_draft
from annotator.services.novels import add_novel
from tests import story
from tests.browser.workspace_page import WorkspacePage
from tests.conftest import stored

EDITS = "**/edits/"


@pytest.fixture
def open_text(page_as, project, annotator_a):
    def open_it(text, *quotations):
        novel = add_novel(project, Book(text))
        write_draft(novel, Annotations((Character("tom", "Tom"),), quotations))
        layer = assign_novel(novel, annotator_a, aid="none").layer
        return WorkspacePage(page_as(annotator_a), layer), layer

    return open_it


def exported(layer):
    return export_novel(layer.novel, layer.owner).files["quotation_info.csv"].decode()


def test_offsets_count_code_points(open_text):
    work, layer = open_text('🎩 "Good day," said Tom.')
    work.drag((3, 12))
    work.press("q", "1", "e", "Enter")
    assert read_layer(layer).quotations[0].parts == ((3, 12),)
    assert "['Good day,']\",\"[[3, 12]]" in exported(layer)


def test_a_selection_crosses_lines_paragraphs_highlights_and_screens(open_text):
    paragraph = (
        "My dear sister, the weather here\n"
        + "is wet and the roads are worse than any that I remember,\n" * 6
    )
    text = "She read it.\n\n" + "\n".join([paragraph] * 20) + "\nThat was all.\n"
    work, layer = open_text(text, Quotation("old", (Span(14, 28),)))
    end = text.rindex("remember,") + len("remember,")
    work.drag((17, end))
    work.press("q")
    rest, letter = read_layer(layer).quotations
    assert (rest.span.of(text), letter.span, len(letter.parts)) == ("My", (17, end), 20)


def test_nested_mentions_are_drawn_reachable_and_exported(open_text):
    work, layer = open_text('"I saw her father," said Tom.', Quotation("q", (Span(1, 18),)))
    for span in ((7, 17), (7, 10)):
        work.drag(span)
        work.press("1")
    expect(work.page.locator("mark.part.mention.nested")).to_have_text("her")
    work.press("Escape", "ArrowRight")
    expect(work.answer).to_contain_text("“her father” refers to")
    work.press("ArrowRight")
    expect(work.answer).to_contain_text("“her” refers to")
    work.press("Escape", "1", "e", "Enter")
    assert "[['her', 'her father']]" in exported(layer)


def test_many_edits_each_paint_once_and_leave_no_garbage(open_text):
    text = '"Yes," said Tom.\n\n' * 30
    work, layer = open_text(text, *(Quotation(f"q{n}", (Span(18 * n + 1, 18 * n + 5),)) for n in range(30)))
    devtools = work.page.context.new_cdp_session(work.page)

    def after(count):
        work.page.evaluate(
            """async (count) => {
              for (let n = 0; n < count; n++) {
                document.dispatchEvent(new KeyboardEvent("keydown", { key: "ea"[n % 2] }));
                await new Promise((done) => setTimeout(done));
                if (!document.querySelector(`.part.current.${["explicit", "anaphoric"][n % 2]}`)) throw n;
              }
            }""",
            count,
        )
        work.settle()
        devtools.send("HeapProfiler.collectGarbage")
        return devtools.send("Runtime.getHeapUsage")["usedSize"], work.page.locator("*").count()

    (heap, elements), (later_heap, later_elements) = after(120), after(380)
    assert layer.edits.count() == 500
    assert later_elements == elements
    assert later_heap < heap + 1_000_000  # The engine's compiled code goes on growing a little.


def test_a_stray_drag_creates_nothing_and_names_keep_their_spelling(page_as, answered):
    work = WorkspacePage(page_as(answered.owner), answered)
    work.drag(story.span("shook the rain"))
    work.press("Escape")
    start = story.span("yard").start
    work.drag((start, start + 1))
    expect(work.page.get_by_role("toolbar", name="Selected words")).to_be_hidden()
    assert not answered.edits.exists()
    for name in ("McDonald", "O'Brien", "Henry VIII"):
        work.press("s")
        work.page.keyboard.type(name)
        work.press("Enter")
    assert [character.name for character in read_characters(answered)[-3:]] == [
        "McDonald",
        "O'Brien",
        "Henry VIII",
    ]


@pytest.mark.parametrize(
    ("choice", "kept"), [("Keep this one", "Implicit"), ("Keep the other one", "Anaphoric")]
)
def test_two_tabs_never_overwrite_each_other_silently(page_as, answered, choice, kept):
    one, other = (WorkspacePage(page_as(answered.owner), answered) for _ in range(2))
    one.press("a")
    other.press("ArrowDown", "f", "ArrowUp")
    other.press("i", "Enter", "Enter", wait=False)
    expect(other.page.get_by_role("dialog")).to_contain_text("another tab")
    assert (stored(answered, "q0").type, stored(answered, "q1").flagged) == ("Anaphoric", True)
    other.click(choice)
    assert stored(answered, "q0").type == kept
    assert other.drawing() == WorkspacePage(one.page, answered, at=0).drawing()


@pytest.mark.parametrize("trouble", ["The server cannot be reached", "You are signed out"])
def test_edits_outlast_an_outage_and_a_reload(page_as, answered, trouble):
    answered.owner.set_password("a long wet road")
    answered.owner.save()
    work = WorkspacePage(page_as(answered.owner), answered)
    if "signed" in trouble:
        Session.objects.all().delete()
    else:
        work.page.route(EDITS, lambda route: route.abort())
        while work.page.evaluate(f"fetch('/api/layers/{answered.pk}/edits/').then(() => true, () => false)"):
            pass  # On a busy machine, the route takes a moment to apply.
    work.press(*"aeaeaeaeaf", wait=False)
    expect(work.state).to_have_text("10 changes not saved")
    expect(work.page.get_by_role("alert")).to_contain_text(f"{trouble}. Your changes are kept")
    work.page.reload()
    if "signed" in trouble:
        work.page.get_by_label("Username").fill(answered.owner.username)
        work.page.get_by_label("Password").fill("a long wet road")
        work.page.get_by_role("button", name="Sign in").click()
        expect(work.state).to_be_visible()
    else:
        expect(work.state).to_have_text("10 changes not saved")
        expect(work.current).to_contain_text("⚑")
        work.page.unroute(EDITS)
    work.settle()
    assert answered.edits.count() == 10
    assert (stored(answered, "q0").type, stored(answered, "q0").flagged) == ("Anaphoric", True)


def test_a_refused_edit_is_kept_until_the_annotator_gives_it_up(page_as, answered):
    work = WorkspacePage(page_as(answered.owner), answered)
    submit_assignment(answered.assignment)
    work.press("f", wait=False)
    expect(work.page.get_by_role("alert")).to_contain_text("This work is submitted")
    work.click("Discard that change")
    expect(work.current).not_to_contain_text("⚑")


def test_drafting_again_changes_no_answer_and_brings_nothing_back(page_as, layer_a):
    work = WorkspacePage(page_as(layer_a.owner), layer_a)
    work.press("2", "Enter", "x")
    before = read_layer(layer_a)
    write_draft(layer_a.novel, story.DRAFT)
    WorkspacePage(work.page, layer_a, at=0)
    expect(work.page.locator(".margin-label")).to_have_count(2)
    assert read_layer(layer_a) == before


def test_merged_characters_are_separated_later_with_their_own_quotations(page_as, answered):
    work = WorkspacePage(page_as(answered.owner), answered)
    work.edit_character("Nora").get_by_label("Another character").select_option(label="Mrs. Hale")
    work.click("Merge into them")
    work.press("ArrowDown", "f")
    expect(work.current).to_contain_text("Mrs. Hale")
    work = WorkspacePage(page_as(answered.owner), answered)
    work.edit_character("Mrs. Hale")
    work.click("Separate")
    speakers = [quotation.speaker for quotation in read_layer(answered).answers().quotations]
    assert speakers == ["captain", "nora", "captain", "wife", "nora"]


def test_an_explicit_quotation_without_a_speaker_does_not_look_finished(page_as, unaided):
    work = WorkspacePage(page_as(unaided.owner), unaided)
    work.press("e", "Enter", "ArrowUp")
    expect(work.answer).to_contain_text("Incomplete")
    expect(work.answer).to_contain_text("No speaker yet")
    work.click("Submit…")
    expect(work.page.get_by_role("dialog")).to_contain_text("Unfinished: 5 quotations")


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_undos_and_retries_leave_client_and_server_equal(page_as, unaided, seed):
    keys, faults = random.Random(seed), random.Random(seed)
    work = WorkspacePage(page_as(unaided.owner), unaided)

    def unreliable(route):
        luck = faults.random()
        if luck < 0.06:
            route.fetch()  # The edit arrives, but its acknowledgement does not.
        route.abort() if luck < 0.1 else route.continue_()

    work.page.route(EDITS, unreliable)
    choices = [*"123wpv0eaixjkfuuuy", "Shift+2", "Enter", "ArrowDown", "ArrowUp", "ArrowRight"]
    work.press(*keys.choices(choices, k=90), wait=False)
    fresh = WorkspacePage(page_as(unaided.owner), unaided)
    work.settle()
    assert unaided.edits.count() > 10
    for index, chapter in enumerate(story.BOOK.chapters):
        work.page.locator(".book-strip button").nth(index).click()
        expect(work.page.locator(".chapter-title")).to_have_text(chapter.title)
        assert work.drawing() == WorkspacePage(fresh.page, unaided, at=chapter.span.start).drawing()

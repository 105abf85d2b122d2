"""The figures that go into a paper."""

import csv
import io

import pytest
from msgspec.structs import replace

from annotator.models import Novel
from annotator.scheme import Chapter, Mention, Span
from annotator.services.assignments import adopt_work, assign_novel
from annotator.services.layers import write_draft
from annotator.services.novels import add_novel
from tests import story
from tests.conftest import stored
from tests.consensus.desk import Desk, confirm, submit


def rows(headline):
    return {row["attribute"]: row for row in headline["rows"]}


def test_each_attribute_gets_the_coefficient_that_suits_the_design_with_its_own_n(desk, pair, add_annotator):
    submit(*pair)
    figures = desk.blind()
    speaker = rows(figures["headline"])["speaker"]["overall"]
    assert (speaker["coefficient"], speaker["value"]) == (
        "Cohen’s κ",
        figures["overall"]["speaker"]["cohen_kappa"],
    )
    assert (speaker["n"], speaker["conversations"], speaker["chapters"], len(speaker["interval"])) == (
        5,
        2,
        2,
        2,
    )
    assert rows(figures["headline"])["mention_referents"]["overall"]["n"] == 6

    third = assign_novel(desk.novel, add_annotator("third"), last_chapter=0).layer
    confirm(third)
    submit(third)
    figures = desk.blind()
    assert rows(figures["headline"])["speaker"]["overall"]["coefficient"] == "Krippendorff’s α"
    assert (figures["overall"]["speaker"]["n"], figures["overall"]["speaker"]["fleiss_kappa"]) == (5, None)
    assert figures["by_pair"]["annotator-a and annotator-b"]["speaker"]["cohen_kappa"] == speaker["value"]
    assert figures["by_pair"]["annotator-a and third"]["speaker"]["n"] == 3
    assert "3 annotators labelled 5 quotations in 2 of the 2 chapters" in figures["headline"]["methods"]


def test_chapters_without_suggestions_stand_beside_the_rest_but_not_for_drafted_spans(
    desk, annotator_a, annotator_b
):
    layers = [assign_novel(desk.novel, user, aid="tenth").layer for user in (annotator_a, annotator_b)]
    (unaided,) = layers[0].assignment.unaided_chapters
    keys = (("q0", "q1", "q2"), ("q3", "q4"))[unaided]
    answers = {q.id: q for q in story.ANSWERS.quotations if q.id in keys}
    for layer in layers:
        given = {
            key: {
                "speaker": q.speaker,
                "type": q.type,
                "mentions": tuple(Mention(m.span, m.referents) for m in q.mentions),
            }
            for key, q in answers.items()
        }
        confirm(layer, **given)
    submit(*layers)
    figures = desk.blind()
    table = rows(figures["headline"])
    assert (table["speaker"]["unaided"]["n"], table["speaker"]["overall"]["n"]) == (len(keys), 5)
    assert (table["span"]["unaided"], table["mention_spans"]["unaided"]) == (None, None)
    assert figures["without_accepted"]["mention_spans"]["n"] == 0
    assert figures["unaided_chapters"] == [f"{unaided + 1}. Chapter {unaided + 1}"]
    assert desk.page("consensus/agreement/").count("No suggestions") == 1


def test_one_corrected_mention_does_not_make_its_neighbours_a_persons(desk, layer_a, layer_b):
    you, nora = stored(layer_a, "q0").mentions
    confirm(layer_a, q0={"mentions": (Mention(you.span, ("wife",)), nora), "suggested": ("speaker",)})
    confirm(layer_b)
    own = desk.get("agreement/")["without_accepted"]
    assert (own["mention_referents"]["n"], own["mention_spans"]["n"]) == (1, 0)


def test_accepted_suggestions_are_set_apart_and_audited(desk):
    accepted = {
        key: {"suggested": ("speaker",), "confidence": sure} for key, sure in (("q1", 0.8), ("q2", 0.4))
    }
    for name in "AB":
        adopt_work(desk.novel, story.with_changes(story.ANSWERS, **accepted), name=name)
    figures = desk.blind()
    assert (figures["overall"]["speaker"]["n"], figures["without_accepted"]["speaker"]["n"]) == (5, 3)
    assert [entry["words"][:6] for entry in desk.disputes("audit")["entries"]] == ["Then s", "I have"]


def test_a_projects_table_pools_its_novels_and_downloads(desk, disputed, project, lead):
    other = add_novel(project, story.BOOK)
    for name in ("annotator-a", "annotator-b"):
        adopt_work(other, story.ANSWERS, name=name)
    headline = desk.api.get(f"/api/projects/{project.pk}/agreement/").json()
    speaker = rows(headline)["speaker"]["overall"]
    # Each novel's characters are categories of their own: chance is (2·1 + 2·2 + 1·2 + 2·2 + 2·2 + 1·1) / 100.
    assert (speaker["n"], speaker["value"]) == (10, pytest.approx((0.9 - 0.17) / (1 - 0.17), abs=1e-5))
    page = f"/projects/{project.pk}/agreement/"
    table = csv.DictReader(io.StringIO(desk.pages.get(f"{page}?download=csv").content.decode("utf-8-sig")))
    assert next(row for row in table if row["Attribute"] == "Speaker")["Value"] == "0.8795"
    latex = desk.pages.get(f"{page}?download=tex").content.decode()
    assert (latex.isascii(), r"Speaker & Cohen's $\kappa$ & $0.880$" in latex, "of 2 novels" in latex) == (
        True,
    ) * 3

    write_draft(other, story.DRAFT)
    assign_novel(other, lead)
    assert rows(desk.api.get(f"/api/projects/{project.pk}/agreement/").json())["speaker"]["overall"]["n"] == 5


def test_a_long_novel_is_assigned_with_a_tenth_of_its_chapters_unaided(
    project, lead, annotator_a, annotator_b
):
    cuts = [*range(0, 300, 10), len(story.TEXT)]
    chapters = tuple(Chapter(f"Part {n}", Span(*cuts[n : n + 2])) for n in range(30))
    desk = Desk(lead, add_novel(project, replace(story.BOOK, chapters=chapters)))
    write_draft(desk.novel, story.DRAFT)
    assert '<option value="tenth" selected>' in desk.page()
    first, second = (
        assign_novel(desk.novel, user, aid="tenth").unaided_chapters for user in (annotator_a, annotator_b)
    )
    assert ([chapter // 10 for chapter in first], first) == ([0, 1, 2], second)


@pytest.mark.parametrize(("assigned_in", "now_in"), [("fr", "fr"), ("en", "fr")])
def test_suggested_answers_never_count_as_none_whatever_the_language(
    desk, add_annotator, assigned_in, now_in
):
    novel = Novel.objects.filter(pk=desk.novel.pk)
    novel.update(language=assigned_in)
    for name in "ab":
        confirm(layer := assign_novel(desk.novel, add_annotator(name)).layer)
        submit(layer)
    novel.update(language=now_in)
    assert rows(desk.blind()["headline"])["speaker"]["unaided"] is None

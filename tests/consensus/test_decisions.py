"""What a lead decided changes only by a lead's hand."""

import pytest
from msgspec.structs import replace

from annotator.scheme import Character, Quotation, Span
from annotator.services.assignments import adopt_work, assign_novel
from annotator.services.layers import write_draft
from tests import story
from tests.conftest import change, edit
from tests.consensus.desk import PLACES, confirm, submit

EVERYONE = ["Captain Hale", "Mrs. Hale", "Nora"]


def test_agreed_answers_follow_the_annotators_until_a_lead_touches_them(desk, pair):
    for layer in pair:
        edit(layer, "q0", speaker="wife")
    assert desk.speaker("q0") == "Mrs. Hale"
    edit(pair[0], "q0", speaker="captain")
    assert (desk.state("q0"), desk.speaker("q0")) == ("open", None)
    desk.take("q0", pair[0])
    for layer in pair:
        edit(layer, "q0", speaker="group")
    assert (desk.state("q0"), desk.speaker("q0")) == ("decided again", "Captain Hale")
    desk.rule("q0", [desk.in_gold("q0")])
    assert desk.state("q0") == "decided"
    desk.rule("q0", None)
    assert (desk.state("q0"), desk.speaker("q0")) == ("agreed", "_group")


@pytest.mark.parametrize("who", [(0,), (1,), (0, 1)], ids=["A", "B", "both"])
@pytest.mark.parametrize("altered", [{"name": "Mr. Brown"}, {"merged_into": "nora"}], ids=["rename", "merge"])
def test_a_rename_or_a_merge_raises_a_question_and_changes_no_decided_speaker(desk, pair, who, altered):
    desk.take("q2", pair[1])
    for at in who:
        change(pair[at], characters={"wife": altered})
    assert (desk.speaker("q2"), desk.names()) == ("Mrs. Hale", EVERYONE)
    assert desk.questions()


def test_a_rename_that_everyone_makes_is_followed_where_nothing_is_decided(desk, pair):
    assert desk.speaker("q3") == "Mrs. Hale"
    for layer in pair:
        change(layer, characters={"wife": {"name": "Ellen"}})
    assert (desk.speaker("q3"), desk.questions()) == ("Ellen", {})


def test_two_lists_that_merge_the_same_entries_either_way_agree(desk, pair):
    change(pair[0], characters={"wife": {"merged_into": "captain"}})
    change(pair[1], characters={"captain": {"merged_into": "wife"}})
    assert desk.outcomes() == ["agreed"] * 5


def test_setting_an_annotator_aside_and_back_keeps_decisions_and_each_person_once(desk, pair, add_annotator):
    third = assign_novel(desk.novel, add_annotator("third")).layer
    confirm(third, q2={"speaker": "nora"})
    change(pair[0], characters={"nora": {"name": "Norah"}})
    desk.take("q2", pair[0])
    desk.name("Nora", name="Miss Nora")
    desk.edit_gold({desk.in_gold("q4").id: {"type": "Anaphoric"}})
    gold = [replace(q, provenance=None) for q in desk.gold.quotations]
    for aside in (True, False):
        desk.set_aside(pair[0], aside)
        assert [replace(q, provenance=None) for q in desk.gold.quotations] == gold
        assert desk.names() == ["Captain Hale", "Miss Nora", "Mrs. Hale"]
        assert (desk.state("q2"), desk.person("Miss Nora")["outcome"]) == ("decided", "decided")


def test_a_newcomer_never_takes_a_decision_out_of_gold(desk, pair, add_annotator):
    desk.take("q2", pair[1])
    desk.rule("q0", [])
    third = assign_novel(desk.novel, add_annotator("third")).layer
    assert (desk.state("q2"), desk.speaker("q2"), desk.questions()) == ("decided", "Mrs. Hale", {})
    confirm(third, q2={"speaker": "wife"})
    assert (desk.state("q2"), desk.state("q0"), desk.in_gold("q0")) == ("decided", "decided again", None)
    edit(third, "q2", speaker="captain")
    assert (desk.state("q2"), desk.speaker("q2")) == ("decided again", "Mrs. Hale")


def test_a_decided_name_outlasts_more_chapters_for_the_same_two(desk, annotator_a, annotator_b):
    for first_chapter in (0, 1):
        for user in (annotator_a, annotator_b):
            confirm(
                assign_novel(desk.novel, user, first_chapter=first_chapter, last_chapter=first_chapter).layer
            )
        if first_chapter == 0:
            desk.name("Nora", name="Miss Nora")
    assert (desk.speaker("q4"), desk.names()) == ("Miss Nora", ["Captain Hale", "Miss Nora", "Mrs. Hale"])


def test_a_decision_stays_when_its_side_changes_to_the_others_answer(desk, pair):
    desk.take("q2", pair[0])
    edit(pair[0], "q2", note="Unsure", flagged=True)
    edit(pair[1], "q0", type="Anaphoric")
    assert desk.state("q2") == "decided"
    edit(pair[0], "q2", speaker="wife")
    assert (desk.state("q2"), desk.speaker("q2")) == ("decided again", "Captain Hale")


def test_redo_brings_back_the_last_thing_undone(desk, pair):
    for layer in pair:
        desk.take("q2", layer)
        desk.undo()
        assert desk.state("q2") == "open"
    desk.redo()
    assert desk.speaker("q2") == "Mrs. Hale"


def test_redo_works_after_the_annotators_have_changed_what_undo_left(desk, pair):
    desk.rule("q0", [])
    desk.undo()
    for layer in pair:
        edit(layer, "q0", speaker="wife")
    assert desk.speaker("q0") == "Mrs. Hale"
    desk.redo()
    assert desk.in_gold("q0") is None


def test_a_decision_on_a_stale_view_is_a_conflict(desk, other_desk, pair):
    stale = other_desk.taking("q2", pair[1])
    desk.take("q2", pair[0])
    assert "changed this" in other_desk.act(stale, status=[409]).json()["detail"]
    stale = desk.taking("q0", pair[0])
    edit(pair[1], "q0", speaker="nora")
    desk.act(stale, status=[409])
    nora = other_desk.person("Nora")
    desk.name("Nora", name="Miss Nora")
    other_desk.act(
        {"type": "Naming", "person": nora["id"], "basis": nora["basis"], "character": None}, status=[409]
    )
    assert (desk.speaker("q2"), desk.speaker("q4")) == ("Captain Hale", "Miss Nora")


def test_each_lead_undoes_only_their_own_and_never_over_the_others(desk, other_desk, pair):
    desk.take("q2", pair[0])
    other_desk.undo(status=[400])
    other_desk.rule("q0", [])
    desk.undo()
    assert (desk.state("q2"), desk.in_gold("q0")) == ("open", None)
    desk.redo()
    other_desk.take("q2", pair[1])
    desk.undo(status=[409])
    other_desk.undo()
    desk.undo()
    assert desk.state("q2") == "open"


def test_two_new_people_with_no_name_in_common_are_one_only_if_the_lead_says_so(desk, pair):
    for layer, name in zip(pair, ("The maid", "The gardener"), strict=True):
        change(layer, {"q0": {"speaker": "new"}}, {"new": Character("new", name)})
    submit(*pair)
    before = desk.blind()
    assert (desk.state("q0"), before["overall"]["speaker"]["observed"]) == ("open", 0.6)
    desk.act({"type": "Move", "entries": [f"{pair[1].pk}:new"], "to": f"{pair[0].pk}:new"})
    after = desk.blind()
    assert (desk.speaker("q0"), after["overall"]["speaker"]["observed"]) == ("The maid", 0.8)
    assert "corrected some matches" in after["headline"]["methods"]
    assert "corrected who is who" in desk.page("consensus/agreement/")
    desk.undo()
    assert (desk.state("q0"), desk.blind()) == ("open", before)


def test_parting_a_match_changes_the_blind_figures_and_says_so(desk, pair):
    submit(*pair)
    desk.act({"type": "Move", "entries": [f"{pair[1].pk}:nora"], "to": None})
    figures = desk.blind()
    assert (figures["overall"]["speaker"]["observed"], figures["headline"]["corrected"]) == (0.4, True)


def test_entries_that_come_to_share_a_name_are_a_question(desk, pair):
    for layer, name in zip(pair, ("The maid", "Bessie"), strict=True):
        change(layer, {"q0": {"speaker": "new"}}, {"new": Character("new", name)})
    assert desk.state("q0") == "open"
    change(pair[0], characters={"new": {"name": "Bessie"}})
    bessies = [person for person in desk.disputes()["people"] if "namesake" in person["differences"]]
    assert [person["part_of"] for person in bessies] == [person["id"] for person in reversed(bessies)] != []


def test_those_who_were_never_given_a_quotation_do_not_vote_against_it(desk, add_annotator):
    write_draft(desk.novel, replace(story.DRAFT, quotations=story.DRAFT.quotations[1:]))
    finder, *others = (assign_novel(desk.novel, add_annotator(name)).layer for name in "abc")
    change(finder, {"q0": story.ANSWERS.quotations[0]})
    write_draft(desk.novel, story.DRAFT)
    assert desk.state("q0") == "unfinished"
    for layer in (finder, *others):
        confirm(layer)
    assert desk.state("q0") == "open"
    answers = desk.get("consensus/report/")["disagreements"][0]["answers"]["span"]
    assert list(answers.values()) == ["“Have you seen the key, Nora?”", "not marked", "not marked"]


def test_removing_a_drafted_quotation_is_a_vote(desk, pair, add_annotator):
    third = assign_novel(desk.novel, add_annotator("third")).layer
    for layer in (pair[1], third):
        change(layer, {"q0": None})
    assert (desk.state("q0"), desk.in_gold("q0")) == ("majority", None)


def test_the_majority_decides_names_only_itself_and_leaves_ties_open(desk, disputed):
    wild = {q.id: {"speaker": "group"} for q in story.ANSWERS.quotations[:4]}
    third = adopt_work(desk.novel, story.with_changes(story.ANSWERS, **wild), name="Third").layer
    assert desk.outcomes() == ["majority", "majority", "open", "majority", "agreed"]
    assert desk.in_gold("q0").provenance.by == ("annotator-a", "annotator-b")
    assert desk.disputes()["summary"]["with_majority"] == {"Third": 0.25, "annotator-a": 1, "annotator-b": 1}
    desk.set_aside(third)
    assert desk.outcomes() == ["agreed", "agreed", "open", "open", "agreed"]
    desk.set_aside(disputed[0])
    desk.set_aside(disputed[1], status=[400])


def test_gold_names_the_character_that_both_chose_whatever_the_order_of_the_lists(desk):
    shuffled = (
        replace(c, aliases=("Hale",)) if c.id == "wife" else c for c in story.ANSWERS.characters[::-1]
    )
    adopt_work(desk.novel, story.ANSWERS, name="A")
    adopt_work(desk.novel, replace(story.ANSWERS, characters=tuple(shuffled)), name="B")
    assert desk.speaker("q0") == "Captain Hale"


def test_gold_cannot_be_made_invalid_by_reopening(desk, pair):
    desk.rule("q2", [])
    q1 = desk.in_gold("q1")
    desk.rule("q1", [replace(q1, parts=(*q1.parts, PLACES["q2"]))])
    desk.rule("q2", None)
    parts = sorted(part for quotation in desk.gold.quotations for part in quotation.parts)
    assert parts == sorted(p for q in story.DRAFT.quotations if q.id != "q2" for p in q.parts)
    refused = desk.rule("q1", [replace(q1, parts=(PLACES["q0"], *q1.parts))], status=[400])
    assert "another quotation" in refused.json()["detail"]


def test_neighbours_that_both_claim_the_punctuation_between_them_are_kept_apart(desk):
    whole = story.span('I have not," she said, "but')

    def halves(cut):
        parts = (Span(whole.start, cut), Span(cut, whole.end))
        return [
            Quotation(f"h{n}", (part,), "nora", type="Implicit", confirmed=True)
            for n, part in enumerate(parts)
        ]

    early, late = halves(story.span('," she').start), halves(story.span("she said").start)
    first, _ = (
        adopt_work(desk.novel, replace(story.ANSWERS, quotations=tuple(own)), name="L").layer
        for own in (early, late)
    )
    desk.rule(late[0].span, [replace(late[0], speaker=f"{first.pk}:captain")])
    one, other = desk.gold.quotations
    assert (one.parts, other.parts[0].of(story.TEXT)) == (late[0].parts, 'she said, "but')


def test_undoing_a_match_after_the_annotators_have_made_it_too(desk, pair):
    for layer in pair:
        change(layer, {"q4": {"speaker": "maid"}}, {"maid": Character("maid", "The maid")})
    desk.act({"type": "Move", "entries": [desk.person("The maid")["id"]], "to": desk.person("Nora")["id"]})
    assert desk.speaker("q4") == "Nora"
    for layer in pair:
        change(layer, characters={"maid": {"merged_into": "nora"}})
    desk.undo()
    assert (desk.speaker("q4"), desk.names()) == ("Nora", EVERYONE)


def test_parting_an_entry_lists_the_decisions_that_rest_on_it(desk, pair):
    desk.take("q2", pair[1])
    move = {
        "type": "Move",
        "entries": [f"{pair[1].pk}:wife"],
        "to": None,
        "person": desk.person("Mrs. Hale")["id"],
    }
    desk.act(move)
    assert (desk.state("q2"), desk.speaker("q2")) == ("decided again", "Mrs. Hale")
    desk.act(move | {"to": f"{pair[0].pk}:nora"}, status=[409])


def test_a_decided_half_and_a_following_half_never_share_their_comma(desk, pair, add_annotator):
    confirm(assign_novel(desk.novel, add_annotator("third")).layer)
    q0, comma = story.ANSWERS.quotations[0], story.span(", Nora").start

    def split(cut):
        for layer in pair:
            head, tail = (Span(q0.span.start, cut),), (Span(cut, q0.span.end),)
            change(
                layer,
                {
                    key: replace(q0, id=key, parts=own, mentions=())
                    for key, own in (("q0", head), ("t", tail))
                },
            )

    split(comma + 1)
    desk.edit_gold({desk.in_gold("q0").id: {"type": "Anaphoric"}})
    split(comma)
    assert [q.parts[0].of(story.TEXT) for q in desk.gold.quotations[:2]] == ["Have you seen the key,", "Nora"]


def test_a_lead_can_undo_past_a_step_that_the_other_has_overtaken(desk, other_desk, pair):
    desk.rule("q0", [])
    desk.take("q2", pair[0])
    other_desk.take("q2", pair[1])
    desk.undo(status=[409])
    desk.post("consensus/step/", {"past_conflicts": True})
    assert (desk.state("q0"), desk.speaker("q2")) == ("agreed", "Mrs. Hale")
    desk.post("consensus/step/", {"past_conflicts": True}, status=[400])


def test_an_undo_cannot_set_the_last_annotator_aside(desk, other_desk, pair):
    for aside in (True, False):
        desk.set_aside(pair[0], aside)
    other_desk.set_aside(pair[1])
    desk.undo(status=[409])

"""Rounds and blind answers are facts: nothing that anyone does later adds to them."""

import pytest
from msgspec.structs import replace

from annotator.models import Assignment, Role
from annotator.scheme import Span
from annotator.services.assignments import adopt_work, assign_novel, reassign, withdraw_assignment
from annotator.services.projects import change_role
from tests import story
from tests.conftest import change, edit, stored
from tests.consensus.desk import PLACES, confirm, reopen, submit


@pytest.fixture
def seen_by(api_as):
    """What the API shows a layer's annotator of their round, or of gold."""

    def get(layer, view="round", place=None):
        layer.refresh_from_db()
        what = "docket/" if place is None else "hearing/?start={}&end={}".format(*PLACES[place])
        return api_as(layer.owner).get(f"/api/layers/{layer.pk}/{view}/{what}")

    return get


def blind_speakers(desk):
    figures = desk.blind()["overall"]["speaker"]
    return figures["n"], figures["observed"]


def test_the_blind_figures_do_not_move_after_discussion(desk, pair):
    early = Span(PLACES["q0"].start - 12, PLACES["q0"].end)
    edit(pair[0], "q0", parts=(early,))
    desk.open_round()
    blind = desk.blind()
    edit(pair[0], "q0", parts=(PLACES["q0"],))
    edit(pair[1], "q2", speaker="captain")
    change(pair[1], characters={"wife": {"merged_into": "nora"}})
    desk.open_round()
    desk.set_aside(pair[1])
    submit(*pair)
    assert (desk.blind(), blind_speakers(desk)) == (blind, (5, 0.8))


def test_blind_answers_are_stored_without_a_round(desk, pair, seen_by):
    submit(*pair)
    desk.take("q2", pair[0])
    assert len(seen_by(pair[1], "against-gold").json()["entries"]) == 1
    reopen(pair[1])
    edit(pair[1], "q2", speaker="captain")
    assert (blind_speakers(desk), desk.get("agreement/")["overall"]["speaker"]["observed"]) == ((5, 0.8), 1)


def test_submitting_too_early_leaves_untouched_chapters_blind(desk, layer_a, layer_b):
    confirm(layer_a)
    confirm(layer_b, "q0", "q1", "q2")
    submit(layer_a, layer_b)
    reopen(layer_b)
    confirm(layer_b, "q3", "q4")
    assert blind_speakers(desk) == (3, 1)
    submit(layer_b)
    assert blind_speakers(desk) == (5, 1)


def test_a_round_shows_what_it_stored_and_nothing_later(desk, layer_a, layer_b, seen_by, add_annotator):
    confirm(layer_a, "q0", "q1", "q2")
    confirm(
        layer_b, "q0", "q1", "q2", "q3", q2={"speaker": "wife", "note": "Private"}, q3={"speaker": "nora"}
    )
    assert seen_by(layer_a).status_code == 400
    assert desk.open_round()["chapters"] == [0]
    listed, shown = seen_by(layer_a).json(), seen_by(layer_a, place="q2").json()
    assert (len(listed["entries"]), shown["answers"][1][0]["note"]) == (1, "")

    parts = (PLACES["q2"], PLACES["q3"])
    change(layer_a, {"q2": {"parts": parts}, "q3": None})
    edit(layer_b, "q2", speaker="nora")
    change(layer_b, characters={"wife": {"name": "Xanthippe"}})
    adopt_work(desk.novel, story.ANSWERS, annotator=add_annotator("latecomer"))
    desk.rule("q2", [])
    later = seen_by(layer_a, place="q2").json()
    assert (later["answers"], later["span"], later["gold"]) == (shown["answers"], shown["span"], None)
    assert later["current"][0]["parts"] == [list(part) for part in parts]
    assert seen_by(layer_a).json() == listed | {"entries": [listed["entries"][0] | {"reopened": True}]}
    assert [seen_by(layer_a, place=key).status_code for key in ("q0", "q3")] == [400, 400]


def test_a_round_leaves_out_a_dispute_that_runs_into_a_chapter_that_it_does_not_cover(desk, pair, seen_by):
    change(pair[0], {"q2": {"parts": (PLACES["q2"], PLACES["q3"])}, "q3": None})
    edit(pair[1], "q4", confirmed=False)
    assert desk.open_round()["disputes"] == 0
    assert seen_by(pair[0]).json()["entries"] == []


def test_a_round_is_shown_only_to_those_who_were_in_it(desk, pair, seen_by, add_annotator):
    desk.open_round()
    reassign(pair[0].assignment, add_annotator("heir"))
    assert (seen_by(pair[0]).status_code, seen_by(pair[1]).status_code) == (400, 200)


@pytest.mark.parametrize("way_out", ["withdraw", "hand on", "step down"])
def test_a_lead_who_could_read_the_others_does_not_count_as_blind(
    desk, other_desk, layer_a, annotator_b, way_out
):
    lead, novel = other_desk.lead, desk.novel
    own = assign_novel(novel, lead)
    confirm(layer_a, "q0", "q1", "q2")
    if way_out == "hand on":
        reassign(own, annotator_b)
        reassign(Assignment.objects.get(pk=own.pk), lead)
    else:
        withdraw_assignment(own)
        if way_out == "step down":
            change_role(lead.memberships.get(), Role.ANNOTATOR)
        own = assign_novel(novel, lead)
    confirm(layer_a, "q3", "q4")
    confirm(own.layer)
    submit(layer_a, own.layer)
    assert blind_speakers(desk) == (2, 1)  # The second chapter had no answers while they could look.


def test_a_lead_who_has_submitted_gives_no_more_blind_answers(desk, other_desk, layer_a):
    own = assign_novel(desk.novel, other_desk.lead).layer
    confirm(own, "q0", "q1", "q2")
    submit(own)
    confirm(layer_a)
    reopen(own)
    confirm(own, "q3", "q4")
    submit(own, layer_a)
    assert blind_speakers(desk) == (3, 1)


def test_a_lead_who_takes_over_a_submitted_layer_is_shut_out_until_they_submit(other_desk, pair):
    submit(*pair)
    reassign(Assignment.objects.get(layer=pair[0]), other_desk.lead)
    assert other_desk.api.get(f"/api/layers/{pair[1].pk}/").status_code == 404


def test_someone_who_had_a_layer_is_not_blind_in_another(desk, layer_a, annotator_a, annotator_b):
    confirm(layer_a)
    reassign(layer_a.assignment, annotator_b)
    second = assign_novel(desk.novel, annotator_a).layer
    confirm(second)
    submit(layer_a, second)
    assert blind_speakers(desk) == (0, None)


def test_gold_is_shown_only_while_everyones_work_is_submitted(desk, pair, seen_by):
    edit(pair[0], "q4", confirmed=False)
    submit(*pair)
    assert seen_by(pair[1], "against-gold").status_code == 400
    desk.open_round()
    desk.take("q2", pair[0])
    for layer in pair:
        assert seen_by(pair[1], "against-gold").status_code == 400
        submit(layer)
    # What gold has yet to settle is no difference from it.
    assert [e["words"][:4] for e in seen_by(pair[1], "against-gold").json()["entries"]] == ["Then"]
    assert seen_by(pair[1], "against-gold", "q4").status_code == 400


def test_a_rounds_count_report_and_list_agree_and_its_annotators_can_answer(desk, disputed, seen_by):
    desk.take("q2", disputed[0])
    assert desk.open_round()["disputes"] == 1
    report = desk.get("consensus/report/?round=1")
    assert (len(report["disagreements"]), report["decided"], len(seen_by(disputed[0]).json()["entries"])) == (
        1,
        1,
        1,
    )
    edit(disputed[1], "q3", type="Explicit")
    assert stored(disputed[1], "q3").type == "Explicit"


def test_someone_who_is_outvoted_gets_their_layer_back(desk, disputed):
    adopt_work(desk.novel, story.ANSWERS, name="Third")
    assert desk.open_round()["disputes"] == 2
    assert Assignment.objects.get(layer=disputed[1]).submitted_at is None


def test_asking_twice_for_a_round_opens_one(desk, pair):
    for _ in range(2):
        desk.pages.post(f"/novels/{desk.novel.pk}/consensus/rounds/", {"number": 1})
    desk.post("rounds/", {"number": 1}, status=[400])
    assert desk.novel.rounds.count() == 1


def test_different_chapters_give_undefined_agreement_and_drop_nothing(desk, layer_a, layer_b):
    confirm(layer_a, "q0", "q1", "q2")
    confirm(layer_b, "q3", "q4")
    assert desk.outcomes() == ["unfinished"] * 5
    assert desk.get("agreement/")["overall"]["speaker"]["observed"] is None
    assert "two answers" in desk.post("rounds/", status=[400]).json()["detail"]


def test_a_report_gives_spans_in_words_and_genders_beside_names(desk, pair):
    q0 = stored(pair[0], "q0")
    change(
        pair[0],
        {"q0": replace(q0, parts=(story.span("Have you seen"),), mentions=())},
        {"nora": {"gender": "M"}},
    )
    rows = desk.pages.get(f"/novels/{desk.novel.pk}/consensus/reports/0.csv").content.decode()
    assert '"Nora (male)","Nora (female)"' in rows
    assert '"“Have you seen”","“Have you seen the key, Nora?”"' in rows


def test_work_that_is_handed_on_is_blind_as_its_authors(desk, layer_a, layer_b, add_annotator):
    confirm(layer_a)
    confirm(layer_b, "q0", "q1", "q2", q2={"speaker": "wife"})
    reassign(layer_b.assignment, add_annotator("heir"))
    confirm(layer_b, q2={"speaker": "captain"})
    submit(layer_a, layer_b)
    speakers = {pair: table["speaker"] for pair, table in desk.blind()["by_pair"].items()}
    assert {pair: (each["n"], round(each["observed"], 2)) for pair, each in speakers.items()} == {
        "annotator-a and annotator-b": (3, 0.67),
        "annotator-a and heir": (2, 1),
    }


def test_an_imported_layer_with_an_annotators_name_is_someone_else(desk, annotator_a):
    adopt_work(desk.novel, story.ANSWERS, name=annotator_a.username)
    own = assign_novel(desk.novel, annotator_a).layer
    confirm(own)
    submit(own)
    assert blind_speakers(desk) == (5, 1)


def test_an_agreement_is_not_credited_to_a_round_that_one_of_them_missed(desk, pair, add_annotator):
    desk.open_round()
    assert desk.in_gold("q0").provenance.round == 1
    confirm(assign_novel(desk.novel, add_annotator("newcomer")).layer)
    provenance = desk.in_gold("q0").provenance
    assert (provenance.by[-1], provenance.round) == ("newcomer", None)
    desk.open_round()
    assert desk.in_gold("q0").provenance.round == 2

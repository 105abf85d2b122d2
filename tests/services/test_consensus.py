import pytest
from msgspec.structs import replace

from annotator.agreement.decisions import Accept, SetAside, Supersede
from annotator.agreement.persons import Move
from annotator.models import Layer
from annotator.scheme import Annotations, InputError
from annotator.services.assignments import adopt_work, reopen_assignment
from annotator.services.consensus import benches, rounds
from annotator.services.consensus.comparing import settle
from annotator.services.consensus.deciding import NewAction, Take, decide, step
from annotator.services.consensus.docket import docket
from annotator.services.consensus.hearings import hearing
from annotator.services.exports import export_novel
from annotator.services.gold import current_gold
from annotator.services.layers import create_layer
from tests import story
from tests.conftest import edit


def entries(novel, listing="disputes"):
    return docket(benches.lead_bench(novel), listing).entries


def take_all(novel, layer, lead):
    decide(novel, NewAction("Take", [Take(e.span, e.basis, str(layer.pk)) for e in entries(novel)]), lead)


def test_a_decision_is_reopened_only_when_the_answers_under_it_change(novel, disputed, lead):
    first, second = disputed
    take_all(novel, first, lead)
    reopen_assignment(second.assignment)
    edit(second, "q0", type="Anaphoric")
    edit(second, "q2", note="Still unsure", flagged=True)
    rounds.open_round(novel, lead)
    assert [entry.outcome for entry in entries(novel)] == ["open", "decided", "decided"]
    edit(second, "q2", speaker="nora")
    assert [(entry.outcome, entry.reopened) for entry in entries(novel)][1:] == [
        ("open", True),
        ("decided", False),
    ]


def test_a_decision_on_answers_that_have_changed_is_refused(novel, disputed, lead):
    seen = entries(novel)[0]
    reopen_assignment(disputed[1].assignment)
    edit(disputed[1], "q2", speaker="nora")
    with pytest.raises(InputError, match="changed this"):
        decide(novel, NewAction("Take", [Take(seen.span, seen.basis, str(disputed[1].pk))]), lead)


def test_gold_names_the_character_that_both_chose_whatever_the_order_of_the_lists(novel):
    shuffled = tuple(
        replace(c, aliases=("Hale",)) if c.id == "wife" else c for c in story.ANSWERS.characters[::-1]
    )
    adopt_work(novel, story.ANSWERS, name="A")
    adopt_work(novel, replace(story.ANSWERS, characters=shuffled), name="B")
    gold = current_gold(novel).annotations
    assert next(c.name for c in gold.characters if c.id == gold.quotations[0].speaker) == "Captain Hale"


def test_different_chapters_give_undefined_agreement_and_drop_nothing(novel, lead, annotator_a, annotator_b):
    for user, done in ((annotator_a, slice(3)), (annotator_b, slice(3, None))):
        answers = {q.id: {"confirmed": True} for q in story.DRAFT.quotations[done]}
        adopt_work(novel, story.with_changes(story.DRAFT, **answers), annotator=user)
    assert [case.outcome for case in settle(novel).cases] == ["unfinished"] * 5
    assert rounds.figures_of(novel, blind=False).overall["speaker"].observed is None
    with pytest.raises(InputError, match="two answers"):
        rounds.open_round(novel, lead)


def test_a_round_shows_disputed_items_only_and_keeps_its_blind_figures(novel, disputed, lead):
    first, second = disputed
    with pytest.raises(InputError):
        benches.round_bench(first)
    rounds.open_round(novel, lead)
    second.refresh_from_db()
    edit(second, "q2", speaker="captain", note="Private")
    edit(second, "q4", speaker="captain")
    bench = benches.round_bench(first)
    assert [entry.outcome for entry in docket(bench, "all").entries] == ["agreed", "open"]
    assert hearing(bench, story.span("Then she")).answers[1][0].note == ""
    with pytest.raises(InputError):
        hearing(bench, story.span("We came"))
    edit(second, "q4", speaker="nora")
    rounds.open_round(novel, lead)
    blind, now = (rounds.figures_of(novel, blind=blind).overall["speaker"] for blind in (True, False))
    assert (blind.n, blind.observed, now.observed) == (5, 0.8, 1)


def test_gold_with_open_disputes_is_exported_only_on_request_and_says_so(novel, disputed, lead):
    with pytest.raises(InputError, match="2 open disputes"):
        export_novel(novel, lead)
    files = export_novel(novel, lead, partial=True).files
    assert b"leaves out 2 open disputes" in files["LEFT-OUT.txt"]
    assert b"Then she has it" not in files["quotation_info.csv"]
    assert not benches.may_see_gold(disputed[1])
    take_all(novel, disputed[0], lead)
    assert "LEFT-OUT.txt" not in export_novel(novel, lead).files
    assert len(benches.gold_bench(disputed[1]).cases) == 2


def test_the_majority_decides_ties_stay_open_and_an_outlier_can_be_set_aside(novel, disputed, lead):
    wild = {q.id: {"speaker": "group"} for q in story.ANSWERS.quotations[:4]}
    third = adopt_work(novel, story.with_changes(story.ANSWERS, **wild), name="Third").layer
    assert [case.outcome for case in settle(novel).cases] == [
        "majority",
        "majority",
        "open",
        "majority",
        "agreed",
    ]
    assert rounds.majority_rates(settle(novel)) == {"Third": 0.25, "annotator-a": 1, "annotator-b": 1}
    decide(novel, NewAction("Aside", [SetAside(str(third.pk), True)]), lead)
    assert [case.outcome for case in settle(novel).cases] == ["agreed", "agreed", "open", "open", "agreed"]


def test_a_single_layer_can_be_accepted_in_place_of_imported_gold_and_undone(novel, answered, lead):
    imported = create_layer(
        novel, Layer.Kind.GOLD, "Gold", Annotations(story.ANSWERS.characters, story.ANSWERS.quotations[:1])
    )
    decide(novel, NewAction("Accept", [Accept(str(answered.pk))]), lead)
    assert len(current_gold(novel).annotations.quotations) == 1
    decide(novel, NewAction("Replace", [Supersede(imported.revision)]), lead)
    assert [q.provenance.how for q in current_gold(novel).annotations.quotations] == ["accepted"] * 5
    step(novel, redo=False)
    assert len(current_gold(novel).annotations.quotations) == 1


def test_the_lead_can_correct_a_match(novel, disputed, lead):
    first, second = disputed
    decide(novel, NewAction("Match", [Move((f"{second.pk}:wife",), f"{first.pk}:captain")]), lead)
    assert [entry.differences for entry in entries(novel) if entry.words.startswith("Then she")] == [
        ("mentions",)
    ]


def test_accepted_suggestions_are_set_apart_and_audited(novel):
    accepted = {
        "q1": {"suggested": ("speaker",), "confidence": 0.8},
        "q2": {"suggested": ("speaker",), "confidence": 0.4},
    }
    for name in "AB":
        adopt_work(novel, story.with_changes(story.ANSWERS, **accepted), name=name)
    figures = rounds.figures_of(novel, blind=False)
    assert (figures.overall["speaker"].n, figures.without_accepted["speaker"].n) == (5, 3)
    assert [entry.words[:6] for entry in entries(novel, "audit")] == ["Then s", "I have"]


def test_a_round_never_shows_someone_who_was_assigned_after_it(novel, disputed, lead, add_annotator):
    rounds.open_round(novel, lead)
    adopt_work(novel, story.ANSWERS, annotator=add_annotator("latecomer"))
    assert [side.name for side in docket(benches.round_bench(disputed[0])).sides] == [
        "annotator-a",
        "annotator-b",
    ]

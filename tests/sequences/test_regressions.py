"""The shortest sequences in which the state machine has found a fault."""

import pytest

from tests.sequences.driver import Driver
from tests.sequences.model import LEADS
from tests.sequences.story import CHAPTERS, DRAFTS, WHOLE, Entry

LEAD = LEADS[0]
ENTRIES, SUGGESTED = DRAFTS[0]
ANSWERS = {key: quote._replace(confirmed=True) for key, quote in SUGGESTED.items()}


@pytest.fixture
def api(db):
    api = Driver()
    api.write_draft(DRAFTS[0])
    return api


def annotate(api, user, chapters=CHAPTERS, **changes):
    terms = {"annotator": user, "first_chapter": chapters[0], "last_chapter": chapters[-1]}
    layer = str(api.post(LEAD, f"{api.path}/assign", terms).json()["layer"])
    api.read_layer(user, layer)
    api.edit(user, layer, {key: q for key, q in ANSWERS.items() if q.chapter in chapters} | changes, {})
    return layer


def gold(api):
    entries, quotes = api.read_layer(LEAD, api.gold_layer(LEAD))
    return sorted(quote.recast(lambda who: entries[who].name) for quote in quotes.values())


def summary(api):
    return api.docket(LEAD)["summary"]


def test_importing_one_chapter_keeps_what_is_agreed_in_the_others(api):
    annotate(api, "ann")
    annotate(api, "bob")
    assert summary(api)["settled"] == [0, 1, 2]
    api.import_gold(LEAD, ENTRIES, {"q0": ANSWERS["q0"]}, [0])
    assert [min(quote.lines) for quote in gold(api)] == [0, 3, 5, 6]
    api.post(LEAD, f"{api.path}/consensus/step", {"redo": False})
    assert len(gold(api)) == len(ANSWERS)


def test_a_character_who_has_left_gold_is_nobodys_namesake(api):
    layers = [annotate(api, "ann"), annotate(api, "bob")]
    assert summary(api)["open_people"] == 0
    api.decide(LEAD, {"type": "Move", "entries": [f"{layer}:nora" for layer in layers], "to": None})
    assert summary(api)["open_people"] == 0


@pytest.mark.parametrize(("chapter", "lines"), [(0, [3, 5, 6]), (1, [0, 1, 2, 6])])
def test_an_import_settles_only_its_own_part_of_a_case(api, chapter, lines):
    annotate(api, "ann", q2=ANSWERS["q2"]._replace(parts=ANSWERS["q2"].parts + ANSWERS["q3"].parts), q3=None)
    annotate(api, "bob")
    annotate(api, "cyd")
    api.import_gold(LEAD, ENTRIES, {}, [chapter])
    assert [min(quote.lines) for quote in gold(api)] == lines


def test_a_dispute_that_runs_into_a_chapter_leaves_it_unsettled(api):
    annotate(api, "ann", q2=ANSWERS["q2"]._replace(parts=ANSWERS["q2"].parts + ANSWERS["q3"].parts), q3=None)
    annotate(api, "bob")
    assert (summary(api)["settled"], summary(api)["with_disputes"]) == ([2], [0, 1])


def not_speech(api, lead, line):
    entry = next(entry for entry in api.docket(lead)["entries"] if entry["span"][0] == WHOLE[line][0])
    api.decide(lead, {"type": "Ruling", "span": entry["span"], "basis": entry["basis"], "quotations": []})


def go_back(api, lead, status, *, redo=False):
    api.post(lead, f"{api.path}/consensus/step", {"redo": redo}, expect=[status])


def test_undoing_an_import_keeps_a_name_that_the_other_lead_has_given(api):
    annotate(api, "ann")
    annotate(api, "bob")
    summary(api)
    layer = api.gold_layer(LEAD)
    api.import_gold(LEAD, ENTRIES, ANSWERS, CHAPTERS)
    entries, quotes = api.read_layer(LEADS[1], layer)
    who = quotes["q0"].speaker
    api.edit(LEADS[1], layer, {}, {who: entries[who]._replace(name="The captain")})
    go_back(api, LEAD, 200)
    assert gold(api)[0].speaker == "The captain"


@pytest.mark.parametrize("was_imported", [False, True])
def test_undoing_an_import_never_overrules_the_other_lead(api, was_imported):
    annotate(api, "ann")
    annotate(api, "bob")
    summary(api)
    if was_imported:
        api.import_gold(LEAD, ENTRIES, ANSWERS, CHAPTERS)
    api.import_gold(LEAD, ENTRIES, {}, [0, 2])
    not_speech(api, LEADS[1], 3)
    go_back(api, LEAD, 409 if was_imported else 200)
    assert not any(3 in quote.lines for quote in gold(api))


def test_a_decision_is_not_redone_over_a_later_import(api):
    annotate(api, "ann")
    not_speech(api, LEAD, 0)
    go_back(api, LEAD, 200)
    api.import_gold(LEADS[1], ENTRIES, ANSWERS, CHAPTERS)
    go_back(api, LEAD, 409, redo=True)


def test_an_undo_that_would_close_a_circle_of_merges_is_a_conflict(api):
    api.import_gold(LEAD, ENTRIES, ANSWERS, CHAPTERS)
    layer = api.gold_layer(LEAD)
    entries, _ = api.read_layer(LEAD, layer)
    one, other, _ = entries
    for lead, who, into in ((LEAD, one, other), (LEAD, one, None), (LEADS[1], other, one)):
        api.edit(lead, layer, {}, {who: entries[who]._replace(merged_into=into)})
    go_back(api, LEAD, 409)


def test_a_lead_is_not_blind_where_gold_has_been_undone(api):
    api.post(LEAD, f"{api.path}/assign", {"annotator": "ann"})
    api.import_gold(LEAD, ENTRIES, {"q0": ANSWERS["q0"]}, [0])
    go_back(api, LEAD, 200)
    layer = annotate(api, LEADS[1])
    api.post(LEADS[1], f"layers/{layer}/submission")
    assert [key for key, _ in api.blind_answers()] == [(layer, 1), (layer, 2)]


def test_undo_brings_back_the_leads_name_for_someone_left_off_the_list(api):
    layer = annotate(api, "ann")
    api.edit("ann", layer, {}, {"maid": Entry("The maid")})
    for name in ("Susan", None):
        person = next(p for p in api.docket(LEAD)["people"] if p["entries"][0][0]["name"] == "The maid")
        character = name and {"id": person["id"], "name": name}
        api.decide(
            LEAD, {"type": "Naming", "person": person["id"], "basis": person["basis"], "character": character}
        )
    go_back(api, LEAD, 200)
    entries, _ = api.read_layer(LEAD, api.gold_layer(LEAD))
    assert entries[person["id"]].name == "Susan"

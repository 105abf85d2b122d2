from msgspec.structs import replace

from annotator.scheme import Annotations, Character, Quotation, Span
from tests import story


def with_merges(**merges):
    characters = tuple(replace(c, merged_into=merges.get(c.id)) for c in story.DRAFT.characters)
    return Annotations(characters, story.DRAFT.quotations)


def test_a_suggestion_is_not_an_answer():
    first, *rest = story.DRAFT.quotations
    layer = Annotations(story.DRAFT.characters, (replace(first, confirmed=True), *rest))
    assert [quotation.id for quotation in layer.answers().quotations] == ["q0"]


def test_a_merge_passes_names_and_uses_to_the_survivor():
    merged = with_merges(nora="wife", wife="captain").merged()
    assert merged.characters[0].names == ("Captain Hale", "Hale", "Mrs. Hale", "Nora")
    assert {quotation.speaker for quotation in merged.quotations} == {"captain"}
    assert merged.quotations[3].addressees == ("captain",)


def test_a_cycle_of_merges_loses_nobody():
    merged = with_merges(nora="wife", wife="nora").merged()
    listed = {character.id for character in merged.characters}
    assert {name for c in merged.characters for name in c.names} >= {"Nora", "Mrs. Hale"}
    assert all(quotation.characters() <= listed for quotation in merged.quotations)


def test_a_confirmed_quotation_without_a_speaker_is_incomplete():
    assert Quotation("q", (Span(0, 1),), type="Explicit", confirmed=True).status == "incomplete"


def test_trimming_drops_marks_and_spaces_at_the_edges_only():
    text = " “Well, sir!” "
    assert Span(0, len(text)).trimmed(text).of(text) == "Well, sir"


def test_the_main_name_comes_first():
    assert Character("c", "Captain Hale", ("Hale",)).names == ("Captain Hale", "Hale")

import pytest
from msgspec.structs import replace

from annotator.models import Layer
from annotator.scheme import Annotations, InputError
from annotator.services import assignments
from annotator.services.layers import read_layer, write_draft
from annotator.services.novels import add_novel
from annotator.services.projects import remove_member
from tests import story
from tests.conftest import edit, stored


def ids(layer):
    return [quotation.id for quotation in read_layer(layer).quotations]


def test_a_range_of_chapters_gets_only_its_quotations(novel, annotator_a):
    assert ids(assignments.assign_novel(novel, annotator_a, first_chapter=1).layer) == ["q3", "q4"]


@pytest.mark.parametrize(("first", "last"), [(1, 0), (0, 2), (-1, 1)])
def test_chapters_that_are_not_a_range_are_refused(novel, annotator_a, first, last):
    with pytest.raises(InputError, match="first and a last chapter"):
        assignments.assign_novel(novel, annotator_a, first_chapter=first, last_chapter=last)


def test_nobody_annotates_a_chapter_twice(novel, annotator_a, layer_a, layer_b):
    with pytest.raises(InputError, match="already assigned"):
        assignments.assign_novel(novel, annotator_a, first_chapter=1)
    with pytest.raises(InputError, match="already assigned"):
        assignments.reassign(layer_b.assignment, annotator_a)


def test_only_members_are_assigned(novel, outsider):
    with pytest.raises(InputError, match="not a member"):
        assignments.assign_novel(novel, outsider)


def test_a_novel_without_a_draft_cannot_be_assigned(project, annotator_a):
    with pytest.raises(InputError, match="no draft"):
        assignments.assign_novel(add_novel(project, story.BOOK), annotator_a)


def test_imported_answers_in_the_draft_are_only_suggestions_to_an_annotator(novel, annotator_a):
    answered = tuple(replace(q, confirmed=True, suggested=(), note="mine") for q in story.DRAFT.quotations)
    write_draft(novel, Annotations(story.DRAFT.characters, answered))
    assert read_layer(assignments.assign_novel(novel, annotator_a).layer).quotations == story.DRAFT.quotations


def test_an_unaided_assignment_has_spans_and_no_answers(novel, annotator_a):
    quotations = read_layer(assignments.assign_novel(novel, annotator_a, aid="none").layer).quotations
    assert [q.parts for q in quotations] == [q.parts for q in story.DRAFT.quotations]
    assert not any(q.characters() or q.type or q.referring_expression for q in quotations)


def test_both_annotators_get_the_same_unaided_sample(novel, annotator_a, annotator_b):
    first, second = (assignments.assign_novel(novel, who, aid="sample") for who in (annotator_a, annotator_b))
    assert len(first.unaided_chapters) == 1
    assert first.unaided_chapters == second.unaided_chapters


def test_a_new_draft_leaves_annotators_copies_alone(novel, layer_a):
    before = read_layer(layer_a)
    write_draft(novel, Annotations())
    assert read_layer(layer_a) == before


def test_only_an_untouched_assignment_can_be_withdrawn(novel, layer_a, layer_b):
    edit(layer_a, "q0", note="Begun")
    with pytest.raises(InputError, match="has begun"):
        assignments.withdraw_assignment(layer_a.assignment)
    assignments.withdraw_assignment(layer_b.assignment)
    assert list(novel.layers.filter(kind=Layer.Kind.ANNOTATOR)) == [layer_a]


def test_reassigning_moves_the_work_and_the_access(layer_a, annotator_a, annotator_b):
    assignments.reassign(layer_a.assignment, annotator_b)
    assert list(Layer.objects.owned_by(annotator_b)) == [layer_a]
    assert not Layer.objects.visible_to(annotator_a).exists()


def test_a_submitted_layer_is_closed_until_it_is_reopened(layer_a, annotator_a):
    assignments.submit_assignment(layer_a.assignment)
    with pytest.raises(InputError, match="submitted"):
        edit(layer_a, "q0", note="Too late")
    assignments.reopen_assignment(layer_a.assignment)
    edit(layer_a, "q0", note="In time")
    assert stored(layer_a, "q0").note == "In time"


def test_a_lead_who_annotates_is_blind_until_they_submit(novel, lead, layer_a):
    own = assignments.assign_novel(novel, lead)
    assert layer_a not in Layer.objects.visible_to(lead)
    assignments.submit_assignment(own)
    assert layer_a in Layer.objects.visible_to(lead)


def test_removing_a_member_keeps_their_work(lead, annotator_a, layer_a):
    remove_member(annotator_a.memberships.get())
    assert not Layer.objects.visible_to(annotator_a).exists()
    assert len(ids(Layer.objects.visible_to(lead).get(pk=layer_a.pk))) == 5

"""The replay's count of actions is what the real workspace needs."""

import pytest
from msgspec.structs import replace

from annotator import formats
from annotator.analysis.replay import replay, unanswered
from annotator.analysis.scoring import score
from annotator.sample import STORY, sample_layers
from annotator.scheme import Book
from annotator.services.assignments import assign_novel
from annotator.services.layers import read_layer, write_draft
from annotator.services.novels import add_novel
from tests.browser.workspace_page import WorkspacePage
from tests.corpus import PDNC


def sample():
    text = STORY.read_text(encoding="utf-8")
    return Book(text, annotations=sample_layers(text)[1])


def first_chapter():
    book = formats.read(PDNC / "PrideAndPrejudice").book
    end = next(c.span.end for c in book.chapters if c.span.end > book.annotations.quotations[0].span.start)
    quotations = tuple(q for q in book.annotations.quotations if q.span.end <= end)
    return replace(book, annotations=replace(book.annotations, quotations=quotations))


@pytest.mark.parametrize("read", [sample, pytest.param(first_chapter, marks=pytest.mark.corpus)])
def test_playing_the_counted_actions_ends_with_gold(page_as, project, annotator_a, read):
    book = read()
    novel = add_novel(project, book)
    write_draft(novel, unanswered(book.annotations))
    layer = assign_novel(novel, annotator_a).layer
    actions = [action for step in replay(book.text, book.annotations) for action in step.actions]
    assert len(actions) > len(book.annotations.quotations)

    work = WorkspacePage(page_as(annotator_a), layer)
    for kind, what in actions:
        if kind == "key":
            work.press(what)
        elif kind == "drag":
            work.drag(what)
        elif kind == "button":
            work.click(what)
        elif kind in ("mention", "remove"):
            work.answer.locator(
                f"[data-span='{what.start}-{what.end}'] .{'name' if kind == 'mention' else kind}"
            ).click()
        else:
            work.choose(what, kind)
        work.settle()
    figures = score(book.text, book.annotations, read_layer(layer).answers()).figures()
    assert {name: value for name, value in figures.items() if value < 1} == {}

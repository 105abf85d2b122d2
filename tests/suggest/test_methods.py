"""Each sieve and each syntactic category, on a passage written for it. The last quotation is the one in question."""

import re

import numpy as np
import pytest

from annotator.scheme import ATTRIBUTES, Character, Quotation, Span
from annotator.suggest.scene import Scene
from annotator.suggest.speakers import find_method
from annotator.suggest.speakers.learners import Solver

CAST = [
    Character("ann", "Ann", gender="F"),
    Character("tom", "Tom", gender="M"),
    Character("ned", "Ned", gender="M"),
]
OPENING = '"It is late," said Ann.\n\n"It is early," said Tom.\n\n'


def choose(method, text):
    spans = (Span(*match.span(1)) for match in re.finditer(r'"([^"]+)"', text))
    quotations = [Quotation(f"q{n}", (span,), suggested=ATTRIBUTES) for n, span in enumerate(spans)]
    *_, (best, *_) = find_method(method)(
        Scene(text + "\n\nThe end.", CAST, quotations), range(len(quotations))
    )
    return best.reason.partition(":")[0], best.character


@pytest.mark.parametrize(
    ("text", "sieve", "speaker"),
    [
        ('"Come in," said Tom to Ann.', "Trigram", "tom"),
        ('Ann looked at Tom. "Come in," she said.', "Trigram", "ann"),
        ('Ned, with a glance at Ann, slowly remarked, "It is wet."', "Subject of a speech verb", "ned"),
        ('Ned shut the gate. "It is wet."', "Single mention", "ned"),
        ('"Are you there, Ned?" asked Ann.\n\n"I am."', "Vocative", "ned"),
        ('Tom went out. In came Ned. "It is wet."', "Paragraph-final mention", "ned"),
        (OPENING + '"It is not."', "Conversational pattern", "ann"),
        (OPENING + 'The clock struck.\n\n"It is not."', "Loose conversational pattern", "ann"),
        ('Ned sat by Tom. Ned yawned.\n\n"It is wet."', "Most common mention", "ned"),
    ],
)
def test_each_sieve(text, sieve, speaker):
    assert choose("sieves", text) == (sieve, speaker)


@pytest.mark.parametrize(
    ("text", "category", "speaker"),
    [
        ('"Come in," said old Tom.', "Quote-Said-Person", "tom"),
        ('"Come in," Tom kindly said.', "Quote-Person-Said", "tom"),
        ('Then Ann said, "Come in."', "Person-Said-Quote", "ann"),
        ('Said Ann, "Come in."', "Said-Person-Quote", "ann"),
        ('"Come in," said Tom. The door creaked. "And sit."', "Added quote", "tom"),
        (OPENING + '"It is not."', "Apparent conversation", "ann"),
        (OPENING + '"It is not," she said.', "Anaphora trigram", "ann"),
        (OPENING + 'The clock struck.\n\n"It is not, Tom."', "Quote alone", "ann"),
        (OPENING + 'Ned shut the gate. "It is wet."', "Backoff", "ned"),
    ],
)
def test_each_category(text, category, speaker):
    assert choose("categories", text) == (category, speaker)


def test_the_baselines():
    text = 'Ned had been out all day. "Come in," said Tom.'
    assert [choose(method, text)[1] for method in ("nearest", "most-recent")] == ["tom", "ned"]


def test_stylometry_knows_a_speaker_by_their_words():
    text = '"Verily the tempest cometh," said Ann.\n\n"Golly, what a lark!" said Tom.\n\n' * 6
    assert choose("stylometry", text + '"Verily it cometh."') == ("Style", "ann")
    assert choose("stylometry", text + '"Golly, a lark!"') == ("Style", "tom")


@pytest.mark.parametrize(
    ("solver", "scores", "chosen"),
    [
        (Solver("absolute", [], "label"), [[0.6, 0.7]], None),
        (Solver("absolute", [], "hybrid"), [[0.6, 0.7]], 1),
        (Solver("absolute", [], "hybrid"), [[0.2, 0.1]], None),
        (Solver("absolute", [], "single", threshold=0.1), [[0.2, 0.1]], 0),
        (Solver("absolute", [], "single", threshold=0.3), [[0.2, 0.1]], None),
        (Solver("absolute", [], "combined", "product"), [[0.9, 0.5], [0.1, 0.4]], 1),
        (Solver("absolute", [], "combined", "max"), [[0.9, 0.5], [0.1, 0.4]], 0),
    ],
)
def test_each_way_of_reconciling_and_not_spoken_by_anyone(solver, scores, chosen):
    assert solver.reconcile(list(map(np.array, scores)))[0] == chosen

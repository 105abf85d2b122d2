"""Annotators and leads act in any order, and gold, blindness and the counts must hold after every step.

The runs are the same each time. QUOTH_SEQUENCE_MINUTES=10 goes on with fresh seeds, which `-s` shows, and
QUOTH_SEQUENCE_SEED repeats one of them. Shrinking a failure takes minutes, so it waits for QUOTH_SEQUENCE_SHRINK=1.
"""

import os
import random
import time
import uuid

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from annotator.agreement import measures
from tests.sequences.leading import Machine

SETTINGS = settings(
    max_examples=5,
    phases=[Phase.generate, Phase.shrink] if os.environ.get("QUOTH_SEQUENCE_SHRINK") else [Phase.generate],
    stateful_step_count=30,
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
)
DEEP_STATES = ("case open", "case agreed", "case decided", "round read", "blind figures", "undo")


@pytest.fixture
def play(db, monkeypatch, caplog):
    caplog.set_level("ERROR", "django.request")  # Most steps are meant to be refused something.
    monkeypatch.setattr(measures, "RESAMPLES", 10)  # The intervals need only stay the same.
    Machine.reached.clear()

    def play(number):
        def machine():
            # Ids decide the order of namesakes, so a run repeats itself only if they do.
            ids = random.Random(0)
            monkeypatch.setattr(uuid, "uuid4", lambda: uuid.UUID(int=ids.getrandbits(128), version=4))
            return Machine()

        print(f"QUOTH_SEQUENCE_SEED={number}", flush=True)
        run_state_machine_as_test(seed(number)(machine), settings=SETTINGS)

    return play


def test_gold_blindness_and_counts_hold_in_any_sequence(play):
    deadline = time.monotonic() + 60 * float(os.environ.get("QUOTH_SEQUENCE_MINUTES", 0))
    play(int(os.environ.get("QUOTH_SEQUENCE_SEED", 0)))
    while time.monotonic() < deadline:
        play(random.SystemRandom().randrange(10**9))
    print("Reached:", ", ".join(f"{what} {count}" for what, count in sorted(Machine.reached.items())))
    missed = [state for state in DEEP_STATES if not Machine.reached[state]]
    assert "QUOTH_SEQUENCE_SEED" in os.environ or not missed, "The runs prove little. Choose another seed."

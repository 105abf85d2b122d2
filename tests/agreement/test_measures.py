import random

import pytest
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score, f1_score

from annotator.agreement.measures import Measure, measure


def ratings(raters, *, sets=False, missing=0):
    chance = random.Random(1)

    def value():
        return tuple(sorted(chance.sample("abcd", chance.randint(1, 3) if sets else 1)))

    truths = [value() for _ in range(200)]
    return [
        {rater: truth if chance.random() < 0.7 else value() for rater in raters if chance.random() >= missing}
        for truth in truths
    ]


def task(units, **options):
    return AnnotationTask(
        [(r, at, frozenset(v)) for at, unit in enumerate(units) for r, v in unit.items()], **options
    )


def test_cohens_kappa_is_scikit_learns():
    units = ratings("AB")
    found = measure(units, "nominal")
    assert found.cohen_kappa == pytest.approx(
        cohen_kappa_score(*([u[r][0] for u in units] for r in "AB")), abs=1e-5
    )
    low, high = found.intervals["cohen_kappa"]
    assert found.cohen_kappa - 0.12 < low < found.cohen_kappa < high < found.cohen_kappa + 0.12


def test_fleiss_kappa_and_observed_agreement_are_nltks():
    units = ratings("ABC")
    found = measure(units, "nominal")
    assert (found.fleiss_kappa, found.observed) == pytest.approx(
        (task(units).pi(), task(units).avg_Ao()), abs=1e-5
    )
    assert found.cohen_kappa is None


def test_alpha_is_nltks_with_missing_answers_and_with_sets():
    units = ratings("ABC", missing=0.2)
    assert measure(units, "nominal").krippendorff_alpha == pytest.approx(task(units).alpha(), abs=1e-5)
    units = ratings("AB", sets=True)
    assert measure(units, "sets").krippendorff_alpha == pytest.approx(
        task(units, distance=masi_distance).alpha(), abs=2e-3
    )


def test_span_f1_is_scikit_learns():
    units = ratings("AB", sets=True)
    marked = ([span in unit[rater] for unit in units for span in "abcd"] for rater in "AB")
    assert measure(units, "spans").f1 == pytest.approx(f1_score(*marked), abs=1e-5)


def test_what_cannot_be_measured_is_undefined():
    assert measure([{"A": ("x",)}, {"B": ("x",)}], "nominal") == Measure()
    same = measure([{"A": ("x",), "B": ("x",)}] * 7, "nominal")
    assert (same.observed, same.cohen_kappa, same.fleiss_kappa, same.krippendorff_alpha) == (
        1,
        None,
        None,
        None,
    )


def test_errors_that_come_in_runs_widen_the_interval():
    units = sorted(ratings("AB"), key=lambda unit: unit["A"] == unit["B"])
    alone, in_runs = (
        measure(units, "nominal", [at // size for at in range(len(units))]).intervals["observed"]
        for size in (1, 10)
    )
    assert in_runs[1] - in_runs[0] > 2.5 * (alone[1] - alone[0])
    assert measure(units, "nominal", [0] * len(units)).intervals == {}

"""Figures in words."""

from collections.abc import Mapping

from django import template

from annotator.agreement.figures import SCALES
from annotator.agreement.measures import Measure

register = template.Library()


@register.filter
def figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


@register.filter
def in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


@register.filter
def pairs(mapping: Mapping[str, object]) -> list[tuple[str, object]]:
    """For keys that users choose: `mapping.items` would find one that is called "items"."""
    return list(mapping.items())


@register.filter
def coefficients(measure: Measure, attribute: str) -> list[tuple[str, str]]:
    """Each with its interval."""
    corrected = SCALES[attribute] in ("nominal", "sets")
    applies = {
        "observed": True,
        "cohen_kappa": corrected,
        "fleiss_kappa": corrected,
        "krippendorff_alpha": corrected,
        "f1": SCALES[attribute] == "spans",
    }
    return [
        (
            figure(getattr(measure, name)) if fits else "–",
            " to ".join(f"{edge:.2f}" for edge in measure.intervals.get(name, ())),
        )
        for name, fits in applies.items()
    ]

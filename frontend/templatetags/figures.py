"""Figures in words."""

from collections.abc import Mapping

from django import template
from django.utils.html import format_html_join

from annotator.agreement.measures import Measure
from annotator.agreement.observations import MEASURED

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
def observed_cells(table: Mapping[str, Measure]) -> str:
    """A filter, because a template takes a second to loop over the chapters of a very long book."""
    cells = ((measure.n, figure(measure.observed) if measure.n else "–") for measure in table.values())
    return format_html_join("", '<td class="number" title="n = {}">{}</td>', cells)


@register.filter
def coefficients(measure: Measure, attribute: str) -> list[tuple[str, str]]:
    """Each with its interval."""
    scale = next(each.scale for each in MEASURED if each.name == attribute)
    corrected = scale in ("nominal", "sets")
    applies = {
        "observed": True,
        # Each kappa suits only some designs, so beside a defined alpha, its absence means that.
        "cohen_kappa": corrected and (measure.cohen_kappa, measure.krippendorff_alpha).count(None) != 1,
        "fleiss_kappa": corrected and (measure.fleiss_kappa, measure.krippendorff_alpha).count(None) != 1,
        "krippendorff_alpha": corrected,
        "f1": scale == "spans",
    }
    return [
        (
            figure(getattr(measure, name)) if fits else "–",
            " to ".join(f"{edge:.2f}" for edge in measure.intervals.get(name, ())),
        )
        for name, fits in applies.items()
    ]

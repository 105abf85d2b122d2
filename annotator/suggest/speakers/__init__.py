"""The attribution methods. Each is a module of this package with one function, `rank`."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module

from annotator.scheme import Candidate, InputError
from annotator.suggest.scene import Scene

# For each wanted quotation of the scene, in order: its possible speakers, the likeliest first, or nobody.
# Of the speakers that the quotations hold, a method may use only those that `answered_speaker` gives.
Rank = Callable[[Scene, range], Iterable[Sequence[Candidate]]]

DEFAULT_METHOD = "default"
METHODS = {
    DEFAULT_METHOD: "Quoth's own model: the most accurate",
    "sieves": "Sieves (Muzny et al. 2017)",
    "categories": "Syntactic categories (Elson and McKeown 2010)",
    "stylometry": "Stylometry (Vishnubhotla et al. 2022)",
    "nearest": "Baseline: the nearest name",
    "most-recent": "Baseline: the most recent name",
}


def find_method(name: str) -> Rank:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
    # Imported on demand, because some methods load scikit-learn.
    rank: Rank = import_module(f"{__name__}.{name.replace('-', '_')}").rank
    return rank
